#include "tests/scan/fields.h"

#include "tests/support/support.h"

const char *const family_names[FAMILIES] = {
    "smooth",          "decades",  "signed",         "noisy",       "day, zero night", "day, floor",
    "day, background", "day step", "day step, zero", "day, root",   "day, square",     "twilight",
    "zonal",           "hill",     "coast",          "coast, zero", "coast, missing",  "still land",
    "land mask",       "plumes",   "constant",       "clouds",      "sharp clouds",    "rough",
    "fronts",          "ice",      "classes"};
const char *const layout_names[LAYOUTS] = {
    "lev lat lon",   "lev lon lat",     "lat lon lev",    "time last",  "unnamed",
    "cells in rows", "cells in spiral", "cells shuffled", "cells, lev", "cells unplaced"};

enum { WAVES = 5 };

/* Plane waves through the sphere, which have no seam or pole. */
typedef struct {
    double vector[WAVES][3], phase[WAVES], speed[WAVES];
} waves;

typedef struct {
    waves broad, fine;
    double declination, noon, hours, power;
    uint64_t seed;
} weather;

static double between(lks_random *random, double low, double high)
{
    return low + (high - low) * lks_random_uniform(random);
}

static waves draw_waves(lks_random *random, double wavenumber)
{
    waves made;
    for (size_t w = 0; w < WAVES; w++) {
        for (size_t k = 0; k < 3; k++)
            made.vector[w][k] = between(random, -wavenumber, wavenumber);
        made.phase[w] = between(random, 0.0, 2.0 * M_PI);
        made.speed[w] = between(random, 0.05, 0.4);
    }
    return made;
}

/* From -1 to 1. */
static double height(const waves *sea, const double *at, double time)
{
    double sum = 0.0;
    for (size_t w = 0; w < WAVES; w++) {
        const double *k = sea->vector[w];
        sum +=
            sin(k[0] * at[0] + k[1] * at[1] + k[2] * at[2] + sea->phase[w] + sea->speed[w] * time);
    }
    return sum / WAVES;
}

static double natural_value(family kind, const weather *sky, const double *at, double time,
                            double smooth)
{
    const bool moving = kind == CLOUDS || kind == SHARP_CLOUDS || kind == PLUMES;
    const double fine = height(&sky->fine, at, moving ? time : 0.0);
    const bool land = fine > 0.2;
    switch (kind) {
    case COAST:
        return land ? 3.0 * smooth : smooth;
    case COAST_ZERO:
        return land ? 0.0 : smooth;
    case COAST_MISSING:
        return land ? 9.9692099683868690e+36 : smooth;
    case STILL_LAND:
        return land ? 1.0 + fine : smooth;
    case LAND_MASK:
        return land;
    case PLUMES:
        return 1e-3 * smooth + exp(25.0 * (fine - 0.7));
    case CLOUDS:
        return fmax(fine - 0.2, 0.0);
    case SHARP_CLOUDS:
        return land ? fine : 0.0;
    default:
        return 1.0;
    }
}

static double value_of(family kind, const weather *sky, const double *at, double time, double sun,
                       double noise)
{
    const double broad = height(&sky->broad, at, time), smooth = 1.0 + 0.8 * broad;
    const double day = pow(fmax(sun, 0.0), sky->power);
    switch (kind) {
    case SMOOTH:
        return smooth;
    case DECADES:
        return exp(6.0 * broad);
    case SIGNED:
        return broad;
    case NOISY:
        return smooth * (1.0 + 0.07 * noise);
    case DAY_ZERO:
        return day * smooth;
    case DAY_FLOOR:
        return 1e-6 + day * smooth;
    case DAY_BACKGROUND:
        return 0.1 * smooth + day;
    case DAY_STEP:
        return sun > 0.0 ? 100.0 * smooth : smooth;
    case DAY_STEP_ZERO:
        return sun > 0.0 ? smooth : 0.0;
    case DAY_ROOT:
        return (1e-4 + sqrt(day)) * smooth;
    case DAY_SQUARE:
        return day * day * smooth;
    case TWILIGHT:
        return smooth * pow(10.0, 3.0 * tanh(4.0 * sun) - 3.0);
    case ZONAL:
        return 1.5 + sin(3.0 * at[2] + sky->noon + 0.3 * time);
    case HILL:
        return 0.1 + exp(8.0 * (at[0] * cos(sky->noon + 0.2 * time) +
                                at[1] * sin(sky->noon + 0.2 * time) - 1.0));
    case FRONTS:
        return 2.0 + tanh(30.0 * broad) + 0.1 * at[2];
    case ICE:
        return fmin(fmax(12.0 * (fabs(at[2]) - 0.85) + 3.0 * broad, 0.0), 1.0);
    case CLASSES:
        return floor(4.0 + 3.0 * broad);
    case ROUGH:
        return smooth * exp(4.0 * noise);
    default:
        return natural_value(kind, sky, at, time, smooth);
    }
}

double *add_doubles(lks_dataset *set, const char *name, const char *units, const char *dim,
                    size_t length)
{
    lks_shape shape = {0};
    lks_field *field = NULL;
    lks_shape_append(&shape, dim, length);
    assert_ok(lks_dataset_add(set, name, units, LKS_F64, &shape, &field, ERR));
    return field->data;
}

static void lay_out(const field_recipe *recipe, made_field *made)
{
    static const size_t orders[LAYOUTS][AXES] = {[LEV_LON_LAT] = {TIME, LEV, LON, LAT},
                                                 [LAT_LON_LEV] = {TIME, LAT, LON, LEV},
                                                 [TIME_LAST] = {LEV, LAT, LON, TIME},
                                                 [CELLS_THEN_LEV] = {TIME, LAT, LON, LEV}};
    const bool cells = recipe->layout >= GRIDS, unnamed = recipe->layout == UNNAMED;
    const char *names[AXES] = {"time", unnamed ? "a" : "lev", unnamed ? "b" : "lat",
                               unnamed ? "c"
                               : cells ? "cell"
                                       : "lon"};
    const size_t *given = orders[recipe->layout];
    const size_t *order = given[2] ? given : (const size_t[]){TIME, LEV, LAT, LON};
    lks_shape shape = {0};
    memcpy(made->lengths, recipe->lengths, sizeof made->lengths);
    if (cells) {
        made->lengths[LON] *= made->lengths[LAT];
        made->lengths[LAT] = 1;
    }
    for (size_t d = 0; d < AXES; d++)
        if (!cells || order[d] != LAT)
            lks_shape_append(&shape, names[order[d]], made->lengths[order[d]]);
    for (size_t d = AXES, stride = 1; d-- > 0; stride *= made->lengths[order[d]])
        made->strides[order[d]] = stride;
    assert_ok(lks_dataset_add(&made->set, "q", "", LKS_F64, &shape, &made->field, ERR));
}

/* [radian] By Newton's method on Legendre's polynomial. */
static double gaussian_latitude(size_t row, size_t rows)
{
    const double n = (double)rows;
    double x = -cos(M_PI * ((double)row + 0.75) / (n + 0.5));
    for (size_t round = 0; round < 4; round++) {
        double before = 1.0, own = x;
        for (size_t k = 2; k <= rows; k++) {
            const double next =
                ((2.0 * (double)k - 1.0) * x * own - ((double)k - 1.0) * before) / (double)k;
            before = own, own = next;
        }
        x -= own * (x * x - 1.0) / (n * (x * own - before));
    }
    return asin(x);
}

/* [degree] */
static double latitude_of(variation grid, size_t row, size_t rows)
{
    const double own = grid.spacing == GAUSSIAN ? gaussian_latitude(row, rows) * 180.0 / M_PI
                       : grid.spacing == WITH_POLES
                           ? (double)row * 180.0 / (double)(rows - 1) - 90.0
                           : ((double)row + 0.5) * 180.0 / (double)rows - 90.0;
    return grid.southward ? -own : own;
}

/* Fills the latitude and longitude of each column in degrees, and stores those that are known. */
static void place_columns(const field_recipe *recipe, lks_random *random, made_field *made,
                          double *lat, double *lon)
{
    const size_t rows = recipe->lengths[LAT], width = recipe->lengths[LON], count = rows * width;
    size_t *order = calloc(count, sizeof *order);
    REQUIRE(order);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    if (recipe->layout == CELLS_SHUFFLED)
        lks_random_shuffle(random, order, count);
    const bool spiral = recipe->layout == CELLS_IN_SPIRAL || recipe->layout == CELLS_SHUFFLED;
    for (size_t i = 0; i < count; i++) {
        const size_t row = i / width;
        const double n = (double)order[i];
        lat[i] = spiral          ? asin((2.0 * n + 1.0) / (double)count - 1.0) * 180.0 / M_PI
                 : i % width > 0 ? lat[i - 1]
                                 : latitude_of(recipe->variation, row, rows);
        lon[i] =
            spiral ? fmod(n * 137.50776405, 360.0) : (double)(i % width) * 360.0 / (double)width;
    }
    free(order);
    if (recipe->layout == UNNAMED || recipe->layout == CELLS_UNPLACED)
        return;
    const bool cells = recipe->layout >= GRIDS;
    double *north = add_doubles(&made->set, "lat", "degrees_north", cells ? "cell" : "lat",
                                cells ? count : rows);
    double *east = add_doubles(&made->set, "lon", "degrees_east", cells ? "cell" : "lon",
                               cells ? count : width);
    for (size_t i = 0; i < count; i++) {
        north[cells ? i : i / width] = lat[i];
        east[cells ? i : i % width] = lon[i];
    }
}

static void fill_column(const field_recipe *recipe, const weather *sky, made_field *made,
                        size_t column, double lat, double lon)
{
    const double at[3] = {cos(lat) * cos(lon), cos(lat) * sin(lon), sin(lat)};
    const size_t base = column / made->lengths[LON] * made->strides[LAT] +
                        column % made->lengths[LON] * made->strides[LON];
    for (size_t t = 0; t < made->lengths[TIME]; t++) {
        const double hour = lon - sky->noon + (double)t * sky->hours * M_PI / 12.0;
        const double sun = sin(lat) * sin(sky->declination) +
                           cos(lat) * cos(sky->declination) * cos(hour) +
                           recipe->variation.twilight;
        for (size_t k = 0; k < made->lengths[LEV]; k++) {
            const size_t flat = base + t * made->strides[TIME] + k * made->strides[LEV];
            const double noise = lks_random_at(sky->seed, flat) - 0.5;
            const double plain =
                value_of(recipe->family, sky, at, (double)t + 0.3 * (double)k, sun, noise);
            const double value =
                plain > 1e36 ? plain : plain * recipe->magnitude * (1.0 + 0.7 * (double)k);
            ((double *)made->field->data)[flat] = recipe->single ? (double)(float)value : value;
            made->sun[flat] = sun;
            made->latitude[flat] = lat;
        }
    }
}

made_field make_field(const field_recipe *recipe)
{
    lks_random random = {recipe->seed};
    weather sky = {.broad = draw_waves(&random, 3.0), .seed = recipe->seed};
    sky.fine = draw_waves(&random, between(&random, 2.0, 14.0));
    /* One in five is an equinox, when the terminator is two straight lines. */
    sky.declination = lks_random_below(&random, 5) ? between(&random, -0.41, 0.41) : 0.0;
    sky.noon = between(&random, 0.0, 2.0 * M_PI);
    sky.power = exp(recipe->variation.steepening);
    sky.hours = between(&random, 0.2, 6.0);
    const size_t columns = recipe->lengths[LAT] * recipe->lengths[LON];
    made_field made = {0};
    lay_out(recipe, &made);
    double *angles = calloc(2 * columns, sizeof *angles);
    made.sun = calloc(lks_shape_count(&made.field->shape), sizeof *made.sun);
    made.latitude = calloc(lks_shape_count(&made.field->shape), sizeof *made.latitude);
    REQUIRE(angles && made.sun && made.latitude);
    place_columns(recipe, &random, &made, angles, angles + columns);
    for (size_t i = 0; i < columns; i++)
        fill_column(recipe, &sky, &made, i, angles[i] * M_PI / 180.0,
                    angles[columns + i] * M_PI / 180.0);
    free(angles);
    return made;
}

void free_field(made_field *made)
{
    lks_dataset_free(&made->set);
    free(made->sun);
    free(made->latitude);
}

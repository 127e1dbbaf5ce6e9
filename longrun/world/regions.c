#include "longrun/world/regions.h"

#include "cases/climate.h"
#include "core/portable_math.h"

const char *const lks_emitter_names[LKS_EMITTER_COUNT] = {"industry", "farms",     "forests",
                                                          "ocean",    "lightning", "stratosphere"};

typedef struct {
    double latitude, longitude, half_height, half_width; /* [degrees] */
    double strength[LKS_OCEAN];                          /* for its area, on any scale */
} region;

static const region REGIONS[] = {
    {60, -110, 10, 42, {0.1, 0.1, 0.4}}, /* Canada and Alaska */
    {39, -110, 10, 12, {1.0, 1.0, 0.4}}, /* western North America */
    {38, -86, 9, 12, {6.0, 3.0, 1.5}},   /* eastern North America */
    {21, -101, 7, 7, {1.5, 1.5, 1.5}},   /* Mexico */
    {-4, -60, 12, 17, {0.3, 0.8, 5.0}},  /* Amazonia */
    {-28, -60, 12, 10, {0.8, 2.0, 1.5}}, /* southern South America */
    {50, 15, 9, 20, {5.0, 4.0, 0.5}},    /* Europe */
    {60, 92, 11, 55, {0.4, 0.1, 0.4}},   /* Siberia */
    {40, 72, 9, 30, {0.6, 0.6, 0.1}},    /* central Asia */
    {33, 113, 10, 11, {10.0, 8.0, 1.0}}, /* China */
    {21, 79, 9, 8, {6.0, 10.0, 1.5}},    /* India */
    {4, 108, 12, 10, {1.2, 1.5, 3.0}},   /* south-east Asia */
    {24, 22, 9, 35, {0.4, 0.1, 0.0}},    /* the Sahara and Arabia */
    {5, 18, 10, 24, {0.5, 1.5, 4.0}},    /* tropical Africa */
    {-19, 26, 13, 11, {1.0, 0.8, 1.5}},  /* southern Africa */
    {-25, 134, 9, 17, {0.4, 0.4, 0.8}},  /* Australia */
    {-82, 0, 12, 360, {0.0, 0.0, 0.0}},  /* Antarctica */
};

/* The mean, over a cell of a given size, of a plateau with soft sides. All are in degrees. */
static double overlap(double distance, double size, double half_width)
{
    const size_t samples = 1 + (size_t)(size / 4.0);
    double sum = 0.0;

    for (size_t n = 0; n < samples; n++) {
        const double away = lks_abs(distance + size * (((double)n + 0.5) / (double)samples - 0.5));
        const double scaled = lks_min(away, lks_abs(360.0 - away)) / half_width;
        sum += lks_bell(scaled * scaled, 1.0);
    }
    return sum / (double)samples;
}

/* For its area. Lightning strikes over forests. */
static double strength_at(lks_grid size, lks_emitter source, size_t j, size_t i)
{
    const double latitude = lks_grid_latitude(size, (double)j),
                 longitude = lks_grid_longitude(size, (double)i);
    double sum = 0.0;

    for (const region *land = REGIONS; land < REGIONS + LKS_COUNT(REGIONS); land++)
        sum +=
            (source == LKS_OCEAN ? 1.0
                                 : land->strength[source == LKS_LIGHTNING ? LKS_FORESTS : source]) *
            overlap(latitude - land->latitude, 180.0 / (double)size.latitudes, land->half_height) *
            overlap(longitude - land->longitude, 360.0 / (double)size.longitudes, land->half_width);
    return source == LKS_OCEAN ? lks_max(1.0 - sum, 0.0) : sum;
}

size_t lks_emitter_cells(const lks_globe *globe, lks_emitter source)
{
    return source >= LKS_LIGHTNING ? globe->cells : globe->columns;
}

/* The share of a level's air that a source reaches. */
static double reach(const lks_globe *globe, lks_emitter source, size_t level, double north)
{
    if (source == LKS_LIGHTNING)
        return lks_globe_share(globe, level, 4.0, 0.8 * lks_climate_tropopause(north));
    return source == LKS_STRATOSPHERE ? lks_globe_share(globe, level, 26.0, 42.0) : 1.0;
}

void lks_emitter_shares(const lks_globe *globe, lks_emitter source, double *shares)
{
    const size_t cells = lks_emitter_cells(globe, source);
    double total = 0.0;

    for (size_t column = 0; column < globe->columns; column++) {
        const size_t j = column / globe->size.longitudes;
        const double north = globe->north[j];
        const double strength =
            source == LKS_STRATOSPHERE
                ? 1.0 - north * north
                : strength_at(globe->size, source, j, column % globe->size.longitudes);
        for (size_t c = column, k = 0; c < cells; c += globe->columns, k++) {
            shares[c] = strength * globe->amount[c] * reach(globe, source, k, north);
            total += shares[c];
        }
    }
    for (size_t c = 0; c < cells; c++)
        shares[c] /= total;
}

/* Seeded global fields, and the layouts in which a model may store them. */
#ifndef LKS_TESTS_SCAN_FIELDS_H
#define LKS_TESTS_SCAN_FIELDS_H

#include "core/dataset.h"
#include "core/random.h"

typedef enum {
    SMOOTH,
    DECADES, /* the exponential of a smooth field */
    SIGNED,
    NOISY, /* by 2% from cell to cell */
    DAY_ZERO,
    DAY_FLOOR,      /* night is a millionth of noon */
    DAY_BACKGROUND, /* on top of a smooth field */
    DAY_STEP,       /* a hundred times the night, at once */
    DAY_STEP_ZERO,
    DAY_ROOT,   /* the square root of the sun's cosine, on a floor */
    DAY_SQUARE, /* its square, with nothing at night */
    TWILIGHT,   /* six decades along a smooth step */
    ZONAL,      /* with no change along a latitude */
    HILL,       /* one Gaussian on a constant */
    PLANTED_FAMILIES,
    COAST = PLANTED_FAMILIES, /* land is three times the sea */
    COAST_ZERO,
    COAST_MISSING,
    STILL_LAND, /* only the sea changes */
    LAND_MASK,
    PLUMES,
    CONSTANT,
    CLOUDS,
    SHARP_CLOUDS,
    ROUGH,
    FRONTS,  /* a cell or two wide */
    ICE,     /* a fraction, held between 0 and 1 */
    CLASSES, /* six whole numbers, stored as reals */
    FAMILIES
} family;

typedef enum {
    LEV_LAT_LON,
    LEV_LON_LAT,
    LAT_LON_LEV,
    TIME_LAST,
    UNNAMED, /* no name or coordinate says what the dimensions are */
    GRIDS,
    CELLS_IN_ROWS = GRIDS,
    CELLS_IN_SPIRAL,
    CELLS_SHUFFLED,
    CELLS_THEN_LEV,
    CELLS_UNPLACED, /* in rows, with no coordinates */
    LAYOUTS
} layout;

extern const char *const family_names[FAMILIES], *const layout_names[LAYOUTS];

enum { TIME, LEV, LAT, LON, AXES }; /* cells stand in for LON, with one LAT */

typedef enum { CENTRED, GAUSSIAN, WITH_POLES, SPACINGS } spacing;

/* All zero is a centred grid from the south, whose days end at the horizon. */
typedef struct {
    spacing spacing;
    bool southward;
    double twilight;   /* added to the sun's cosine */
    double steepening; /* the logarithm of a power of that cosine */
} variation;

typedef struct {
    family family;
    layout layout;
    size_t lengths[AXES];
    double magnitude;
    bool single; /* rounded to float */
    uint64_t seed;
    variation variation;
} field_recipe;

typedef struct {
    lks_dataset set;
    lks_field *field; /* "q", of doubles */
    size_t lengths[AXES], strides[AXES];
    double *latitude; /* [radian] at each value */
    double *sun; /* the cosine of the zenith angle there; both are NULL in a field from a file */
} made_field;

/* A variable on one dimension. */
double *add_doubles(lks_dataset *set, const char *name, const char *units, const char *dim,
                    size_t length);

made_field make_field(const field_recipe *recipe);
void free_field(made_field *made);

#endif

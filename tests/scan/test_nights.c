/* Faults that the terminator or the fading day hides from the faces round them. */
#include "tests/scan/trial.h"

#include "tests/support/support.h"

TEST(factors_in_the_last_row_of_the_day_are_located)
{
    static const uint64_t seeds[] = {99702332, 100006961, 97005695, 97103862,  100021132,
                                     93014017, 100266013, 94030447, 103174611, 1000146437};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(factors_along_the_terminator_of_an_equinox_are_located)
{
    static const uint64_t seeds[] = {94111527, 100143131, 99410074, 93150663, 100197283, 100168941};
    assert_located(seeds, LKS_COUNT(seeds));
}

/* The night is a floor, or smooth and dim. */
TEST(factors_on_both_sides_of_the_terminator_are_located)
{
    static const uint64_t seeds[] = {94024318,  97156086,  99709477,  100142102,
                                     103068649, 100056530, 100060065, 100124955};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(zeros_in_a_dim_night_are_located)
{
    static const uint64_t seeds[] = {91007252, 100383086};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(a_bite_out_of_a_sharp_day_is_located_by_its_circle)
{
    static const uint64_t seeds[] = {100369092, 93018179, 94010955,  93187963,
                                     100304231, 97152704, 1000140374};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(a_bite_out_of_the_day_of_a_mesh_is_located)
{
    static const uint64_t seeds[] = {102004171, 93097730, 100394303, 103016078};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(a_bite_that_leaves_a_circle_is_located_by_the_next_level)
{
    static const uint64_t seeds[] = {94091256, 100163357, 93126651, 100333337, 40001298, 99703083};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(a_bite_out_of_a_fading_day_is_located_by_the_sunlight)
{
    static const uint64_t seeds[] = {94145839, 100314873, 97117704};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(stale_daylight_is_located_at_a_pole_and_beside_the_night)
{
    static const uint64_t seeds[] = {1000002095, 1000015523, 1000117580,
                                     1000130291, 103022625,  100202490};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(factors_in_the_twilight_of_a_mesh_are_located)
{
    static const uint64_t seeds[] = {94119119,  97113782,  93135171, 100114536,
                                     100123496, 100131631, 70000315, 100204861};
    assert_located(seeds, LKS_COUNT(seeds));
}

/* The rest lies where the circle has play, or is one cell on the other side of the terminator. */
TEST(what_is_certain_of_a_fault_is_reported)
{
    static const uint64_t seeds[] = {50005643, 97197441, 1001115422, 100282363};
    for (size_t i = 0; i < LKS_COUNT(seeds); i++) {
        const trial done = planted_trial(seeds[i]);
        assert_true(2 * done.found > done.changed && done.excess == 0);
    }
}

TEST(daylight_that_underflows_is_no_bite)
{
    assert_passed((const uint64_t[]){1004009675}, 1);
}

TEST(faults_are_found_on_any_latitudes_and_under_any_power_of_the_sun)
{
    size_t spacings[SPACINGS] = {0};
    for (uint64_t seed = FIRST_VARIED_SEED; seed < FIRST_VARIED_SEED + 150; seed++) {
        const trial done = planted_trial(seed);
        spacings[done.recipe.variation.spacing] += done.is_full;
        if (done.is_full && !done.is_cap && done.found == 0)
            FAIL("the fault of seed %llu was not found", (unsigned long long)seed);
    }
    for (size_t i = 0; i < SPACINGS; i++)
        assert_true(spacings[i] >= 30);
}

/* Laws that are no power of the sun's height, which a fit of one must not turn into a step. */
static double daylight(size_t law, double sun)
{
    const double laws[] = {sun / (sun + 0.03),          tanh(sun / 0.2),  exp(-0.3 / (sun + 0.05)),
                           sqrt(sun) * exp(-0.2 / sun), 0.05 + sun * sun, 1.0};
    return sun > 0.0 ? laws[law % LKS_COUNT(laws)] : 0.0;
}

static void assert_passes(const lks_dataset *set, size_t seed)
{
    const lks_scan_options options = {.no_plots = true, .include = {(const char *[]){"q"}, 1}};
    lks_check *result = lks_result_new("scan", "scan");
    assert_ok(lks_scan_dataset(set, &options, result, ERR));
    if (lks_check_verdict(result) != LKS_PASS)
        FAIL("seed %zu: %s", seed, lks_check_sentence(lks_check_find(result, "q")));
    lks_result_free(result);
}

TEST(days_of_other_laws_raise_nothing)
{
    for (size_t seed = 0; seed < 108; seed++) {
        const size_t rows = 24 + seed % 5 * 8;
        const field_recipe recipe = {seed % 4 ? SMOOTH : CONSTANT,
                                     seed % 7 ? LEV_LAT_LON : UNNAMED,
                                     {3, 1, rows, 2 * rows},
                                     1.0,
                                     true,
                                     seed,
                                     {.spacing = (spacing)(seed / 6 % SPACINGS)}};
        made_field made = make_field(&recipe);
        double *values = made.field->data;
        for (size_t i = 0; i < lks_shape_count(&made.field->shape); i++) {
            const double nights[] = {0.0, 1e-7, 1e-5 * values[i]};
            values[i] = values[i] * daylight(seed, made.sun[i]) + nights[seed / 18 % 3];
        }
        assert_passes(&made.set, seed);
        free_field(&made);
    }
}

/* Plots want the first meridian again at the end, and some models halve the boxes at the poles. */
static void assert_grid_passes(bool cyclic, size_t seed)
{
    enum { RECORDS = 4, ROWS = 31, COLUMNS = 60 };
    lks_dataset set = {0};
    lks_shape shape = {0};
    lks_field *field = NULL;
    double *north = add_doubles(&set, "lat", "degrees_north", "lat", ROWS);
    double *east = add_doubles(&set, "lon", "degrees_east", "lon", COLUMNS);
    lks_shape_append(&shape, "time", RECORDS);
    lks_shape_append(&shape, "lon", COLUMNS);
    lks_shape_append(&shape, "lat", ROWS);
    assert_ok(lks_dataset_add(&set, "q", "", LKS_F64, &shape, &field, ERR));
    for (size_t i = 0; i < lks_shape_count(&shape); i++) {
        const size_t row = i % ROWS, column = i / ROWS % COLUMNS, record = i / ROWS / COLUMNS;
        north[row] = fmin(fmax(6.0 * (double)row - 90.0, -88.5), 88.5);
        east[column] = 360.0 * (double)column / (COLUMNS - cyclic);
        const double lat = north[row] * M_PI / 180.0, lon = east[column] * M_PI / 180.0;
        const double tilt = 0.01 * (double)(seed % 8 * (seed % 5)),
                     hour = lon + 0.77 * (double)(record + seed);
        ((double *)field->data)[i] = daylight(seed, tilt * sin(lat) + cos(lat) * cos(hour)) *
                                     (2.0 + cos(lat) * sin(lon + 0.2 * (double)record));
    }
    assert_passes(&set, seed);
    lks_dataset_free(&set);
}

TEST(a_repeated_meridian_and_half_boxes_at_the_poles_raise_nothing)
{
    for (size_t seed = 0; seed < 120; seed++)
        assert_grid_passes(seed >= 60, seed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(factors_in_the_last_row_of_the_day_are_located),
        cmocka_unit_test(factors_along_the_terminator_of_an_equinox_are_located),
        cmocka_unit_test(factors_on_both_sides_of_the_terminator_are_located),
        cmocka_unit_test(zeros_in_a_dim_night_are_located),
        cmocka_unit_test(a_bite_out_of_a_sharp_day_is_located_by_its_circle),
        cmocka_unit_test(a_bite_out_of_the_day_of_a_mesh_is_located),
        cmocka_unit_test(a_bite_that_leaves_a_circle_is_located_by_the_next_level),
        cmocka_unit_test(a_bite_out_of_a_fading_day_is_located_by_the_sunlight),
        cmocka_unit_test(stale_daylight_is_located_at_a_pole_and_beside_the_night),
        cmocka_unit_test(factors_in_the_twilight_of_a_mesh_are_located),
        cmocka_unit_test(what_is_certain_of_a_fault_is_reported),
        cmocka_unit_test(daylight_that_underflows_is_no_bite),
        cmocka_unit_test(faults_are_found_on_any_latitudes_and_under_any_power_of_the_sun),
        cmocka_unit_test(days_of_other_laws_raise_nothing),
        cmocka_unit_test(a_repeated_meridian_and_half_boxes_at_the_poles_raise_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

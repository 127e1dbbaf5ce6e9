/* Particular shapes, in fields held in memory. */
#include "tests/scan/trial.h"

#include "compare/scan/findings.h"
#include "tests/support/support.h"

enum { RECORDS = 5, LEVELS = 5, ROWS = 24, COLUMNS = 48, PLANE = ROWS * COLUMNS };

typedef struct {
    made_field made;
    double *values;
    bool *planted;
    size_t count;
} bench;

static bench bench_of(family kind, layout order, size_t records, size_t levels, size_t rows)
{
    const field_recipe recipe = {kind, order, {records, levels, rows, 2 * rows}, 1e-9, false,
                                 7,    {0}};
    bench made = {.made = make_field(&recipe)};
    made.values = made.made.field->data;
    made.count = lks_shape_count(&made.made.field->shape);
    made.planted = calloc(made.count, 1);
    REQUIRE(made.planted);
    return made;
}

/* Each value of a run becomes factor times itself, plus `earlier` times that of the record before.
 */
static void spoil(bench *in, size_t first, size_t count, double factor, double earlier)
{
    for (size_t i = first; i < first + count; i++) {
        in->values[i] = factor * in->values[i] +
                        (earlier != 0.0 ? earlier * in->values[i - in->made.strides[TIME]] : 0.0);
        in->planted[i] = true;
    }
}

static void spoil_block(bench *in, const size_t corner[AXES], size_t rows, size_t columns,
                        double factor, double earlier)
{
    const size_t *strides = in->made.strides;
    for (size_t i = 0; i < rows * columns; i++)
        spoil(in,
              corner[TIME] * strides[TIME] + corner[LEV] * strides[LEV] +
                  (corner[LAT] + i / columns) * strides[LAT] +
                  (corner[LON] + i % columns) % in->made.lengths[LON] * strides[LON],
              1, factor, earlier);
}

/* The scan must report just what was planted, and call its first box `kind`; NULL for a pass. */
static void expect(bench *in, const char *kind, size_t most_cells)
{
    const lks_scan_options options = {.include = {(const char *[]){"q"}, 1},
                                      .most_cells = most_cells};
    lks_check *result = lks_result_new("scan", "scan");
    assert_ok(lks_scan_dataset(&in->made.set, &options, result, ERR));
    const lks_check *check = lks_check_find(result, "q");
    bool *reported = reported_cells(result, "q", &in->made.field->shape);
    char place[LKS_PLACE_SIZE];
    for (size_t i = 0; i < in->count; i++)
        if (reported[i] != (kind && in->planted[i]))
            FAIL("%s is %sreported: %s", lks_shape_place(&in->made.field->shape, i, place),
                 reported[i] ? "" : "not ", lks_check_sentence(check));
    assert_int_equal(lks_check_verdict(result), kind ? LKS_FAIL : LKS_PASS);
    assert_close(lks_check_get_figure(check, "values"), in->count, 0);
    if (kind)
        assert_string_equal(lks_check_kind(lks_check_first(check)), kind);
    free(reported);
    free(in->planted);
    free_field(&in->made);
    lks_result_free(result);
}

TEST(a_run_is_cut_into_boxes_that_hold_just_its_cells)
{
    lks_random random = {1};
    lks_findings *findings = malloc(sizeof *findings);
    REQUIRE(findings);
    for (size_t trial_number = 0; trial_number < 300; trial_number++) {
        lks_shape shape = {0};
        lks_finding whole = {0};
        *findings = (lks_findings){.rank = 1 + lks_random_below(&random, 4)};
        for (size_t d = 0; d < findings->rank; d++) {
            whole.box.count[d] = 1 + lks_random_below(&random, 5);
            lks_shape_append(&shape, "d", whole.box.count[d]);
        }
        const size_t count = lks_shape_count(&shape), first = lks_random_below(&random, count);
        const size_t last = first + lks_random_below(&random, count - first);
        lks_findings_add_run(findings, whole, first, last);
        assert_true(findings->count < 2 * findings->rank);
        for (size_t i = 0, index[LKS_MAX_RANK]; i < count; i++) {
            lks_shape_unravel(&shape, i, index);
            assert_int_equal(lks_findings_hold(findings, whole.flaw, index),
                             i >= first && i <= last);
        }
    }
    free(findings);
}

TEST(many_blocks_in_one_plane_do_not_excuse_each_other)
{
    static const char *const kinds[] = {"stale", "zeroed", "scaled"};
    static const double factors[] = {0.0, 0.0, 3.0};
    for (size_t k = 0; k < LKS_COUNT(kinds); k++) {
        bench in = bench_of(SMOOTH, LEV_LAT_LON, 2, 1, 48);
        for (size_t i = 0; i < 24; i++)
            spoil_block(&in, (size_t[]){1, 0, 3 + i / 8 * 14 + i % 3, 2 + i % 8 * 12}, 4, 4,
                        factors[k], k == 0);
        expect(&in, kinds[k], 0);
    }
}

TEST(a_block_may_cross_the_date_line)
{
    bench in = bench_of(SMOOTH, LEV_LAT_LON, 1, 1, ROWS);
    spoil_block(&in, (size_t[]){0, 0, 9, COLUMNS - 2}, 4, 4, 3.0, 0.0);
    expect(&in, "scaled", 0);
}

TEST(a_run_may_be_whole_rows_or_span_levels)
{
    static const size_t runs[][2] = {{PLANE + 5 * COLUMNS, COLUMNS},
                                     {PLANE + 5 * COLUMNS, 3 * COLUMNS},
                                     {PLANE, COLUMNS},
                                     {PLANE, 6 * COLUMNS},
                                     {PLANE - 7, 16},
                                     {PLANE - 100, 2 * PLANE + 300}};
    for (size_t i = 0; i < 3 * LKS_COUNT(runs); i++) {
        bench in = bench_of(SMOOTH, LEV_LAT_LON, 2, LEVELS, ROWS);
        spoil(&in, LEVELS * PLANE + runs[i / 3][0], runs[i / 3][1], i % 3 == 2 ? 3.0 : 0.0,
              i % 3 == 0);
        expect(&in, (const char *[]){"stale", "zeroed", "scaled"}[i % 3], 0);
    }
}

TEST(a_fault_that_lasts_is_found_in_every_record)
{
    for (size_t stale = 0; stale < 2; stale++) {
        bench in = bench_of(SMOOTH, LEV_LAT_LON, RECORDS, 1, ROWS);
        for (size_t record = stale; record < RECORDS; record++)
            spoil_block(&in, (size_t[]){record, 0, 9, 20}, 5, 6, stale ? 0.0 : 3.0, (double)stale);
        expect(&in, stale ? "stale" : "scaled", 4096);
    }
}

/* As in the history of a run, which holds only one step in many. */
TEST(a_block_from_a_step_that_is_not_in_the_file_breaks_from_the_field)
{
    bench in = bench_of(SMOOTH, LEV_LAT_LON, 1, 1, 48),
          then = bench_of(SMOOTH, LEV_LAT_LON, 2, 1, 48);
    spoil_block(&in, (size_t[]){0, 0, 14, 30}, 8, 32, 0.0, 0.0);
    for (size_t i = 0; i < in.count; i++)
        in.values[i] += in.planted[i] ? then.values[in.count + i] : 0.0;
    expect(&then, NULL, 0);
    expect(&in, "broken", 0);
}

TEST(a_level_or_a_record_may_be_stale_as_a_whole)
{
    bench level = bench_of(SMOOTH, LEV_LAT_LON, 3, LEVELS, ROWS);
    spoil(&level, (2 * LEVELS + 1) * PLANE, PLANE, 0.0, 1.0);
    expect(&level, "stale", 0);
    bench rest = bench_of(SMOOTH, LAT_LON_LEV, RECORDS, 2, ROWS);
    spoil(&rest, 3 * 2 * PLANE, 2 * 2 * PLANE, 0.0, 1.0);
    expect(&rest, "stale", 4096);
    bench zeroed = bench_of(SMOOTH, LEV_LAT_LON, 2, LEVELS, ROWS);
    spoil(&zeroed, (LEVELS + 2) * PLANE, PLANE, 0.0, 0.0);
    expect(&zeroed, "zeroed", 0);
}

TEST(what_is_prescribed_or_seldom_updated_may_stay)
{
    bench lid = bench_of(SMOOTH, LEV_LAT_LON, RECORDS, 2, ROWS),
          slow = bench_of(SMOOTH, LEV_LAT_LON, 6, 1, ROWS);
    for (size_t record = 1; record < RECORDS; record++)
        spoil(&lid, (2 * record + 1) * PLANE, PLANE, 0.0, 1.0);
    for (size_t record = 1; record < 6; record += 2)
        spoil(&slow, record * PLANE, PLANE, 0.0, 1.0);
    expect(&lid, NULL, 0);
    expect(&slow, NULL, 0);
}

TEST(a_square_continent_is_geography)
{
    for (size_t mask = 0; mask < 2; mask++) {
        bench in = bench_of(mask ? CONSTANT : SMOOTH, LEV_LAT_LON, mask ? 1 : 3, 1, ROWS);
        for (size_t record = 0; record < in.made.lengths[TIME]; record++)
            spoil_block(&in, (size_t[]){record, 0, 6, 10}, 9, 14, mask ? 0.0 : 1.1, 0.0);
        expect(&in, NULL, 0);
    }
}

/* A model may start from a step at the tropopause, or from a tracer that ends at one latitude. */
TEST(a_step_at_one_latitude_is_a_flaw_only_if_it_is_new)
{
    for (size_t i = 0; i < 4; i++) {
        const size_t record = i / 2, zeroed = i % 2;
        bench in = bench_of(SMOOTH, LEV_LAT_LON, 1 + record, 1, ROWS);
        spoil(&in, record * PLANE, 3 * COLUMNS, zeroed ? 0.0 : 3.0, 0.0);
        expect(&in, record == 0 ? NULL : zeroed ? "zeroed" : "scaled", 0);
    }
}

TEST(a_block_is_found_among_cells_that_are_the_rows_of_a_grid)
{
    static const layout orders[] = {CELLS_IN_ROWS, CELLS_THEN_LEV, CELLS_UNPLACED};
    for (size_t i = 0; i < LKS_COUNT(orders); i++) {
        bench in = bench_of(SMOOTH, orders[i], 1, 2, ROWS);
        for (size_t row = 9; row < 13; row++)
            spoil_block(&in, (size_t[]){0, 1, 0, row * COLUMNS + 20}, 1, 4, 3.0, 0.0);
        expect(&in, "scaled", 0);
    }
}

TEST(a_block_is_found_wherever_it_lies_in_twilight)
{
    for (size_t i = 0; i < 2 * 30; i++) {
        bench in = bench_of(TWILIGHT, LEV_LAT_LON, 1, 1, 32);
        spoil_block(&in, (size_t[]){0, 0, 14, i / 2 * 2}, 4, 4, i % 2 ? 3.0 : 0.0, 0.0);
        expect(&in, i % 2 ? "scaled" : "zeroed", 0);
    }
}

/* Photolysis stops at once at some zenith angle. The latitudes begin `inset` cells from the pole.
 */
static bench sunlit(double inset, double declination, double horizon)
{
    bench in = bench_of(SMOOTH, LEV_LAT_LON, 1, 1, 32);
    for (size_t i = 0; i < in.count; i++) {
        const size_t row = i / 64;
        const double latitude = M_PI * (((double)row + inset) / (31.0 + 2.0 * inset) - 0.5);
        const double sun =
            sin(latitude) * sin(declination) +
            cos(latitude) * cos(declination) * cos((double)(i % 64) * M_PI / 32.0 - 3.0);
        in.values[i] *= sun > horizon ? 0.3 + sun : 0.0;
    }
    return in;
}

TEST(a_night_is_told_from_a_zeroed_pole_on_any_global_grid)
{
    static const double insets[] = {0.0, 0.5, 0.75}, horizons[] = {0.0, -0.1, 0.05};
    for (size_t i = 0; i < 9 * 5; i++) {
        const size_t season = i / 9;
        bench clean = sunlit(insets[i % 3], -0.1 * (double)season, horizons[i / 3 % 3]);
        expect(&clean, NULL, 0);
    }
    for (size_t i = 0; i < 9; i++) {
        bench in = sunlit(insets[i % 3], -0.4, horizons[i / 3]);
        spoil(&in, 0, 2 * 64, 0.0, 0.0);
        expect(&in, "zeroed", 0);
    }
}

/* Transport carries a short-lived species a cell into the night, at every latitude alike. */
TEST(the_narrowed_night_of_an_equinox_is_no_box)
{
    for (size_t k = 0; k < 2 * 5; k++) {
        bench in = bench_of(SMOOTH, k % 2 ? LEV_LON_LAT : LEV_LAT_LON, 1, 1, ROWS);
        for (size_t i = 0; i < in.count; i++)
            in.values[i] *= i / in.made.strides[LON] % COLUMNS - 15 < 20 + k / 2 ? 0.0 : 1.0;
        expect(&in, NULL, 0);
    }
}

TEST(a_large_block_stands_out_even_among_clouds)
{
    bench in = bench_of(SMOOTH, LEV_LAT_LON, 1, 1, 48),
          clouds = bench_of(SHARP_CLOUDS, LEV_LAT_LON, 1, 1, 48);
    for (size_t i = 0; i < in.count / 2; i++)
        in.values[i] = clouds.values[i];
    spoil_block(&in, (size_t[]){0, 0, 32, 40}, 8, 8, 0.0, 0.0);
    expect(&clouds, NULL, 0);
    expect(&in, "zeroed", 0);
}

/* A short-lived radical falls by decades toward the winter pole, and is dropped below 1e-100. */
TEST(values_that_underflow_are_no_hole_but_a_block_among_tiny_ones_is)
{
    for (size_t planted = 0; planted < 3; planted++) {
        bench in = bench_of(SMOOTH, LEV_LAT_LON, 1, 1, 48);
        for (size_t i = 0; i < in.count; i++) {
            const size_t from_pole = 47 - i / 96;
            const double east = ((double)(i % 96) - 60.0) / 10.0;
            const double decades = 1.7 * (double)from_pole + east * east - 101.0;
            in.values[i] = decades < -100.0 ? 0.0 : pow(10.0, -20.0 - log1p(exp(-20.0 - decades)));
        }
        if (planted)
            spoil_block(&in, (size_t[]){0, 0, planted == 1 ? 2 : 38, 58}, 4, 4, 0.0, 0.0);
        expect(&in, planted ? "zeroed" : NULL, 0);
    }
}

TEST(a_uniform_tracer_may_stay_where_no_change_has_arrived)
{
    bench in = bench_of(SMOOTH, LEV_LAT_LON, 2, 1, ROWS);
    for (size_t i = 0; i < PLANE; i++) {
        const bool untouched = (i / COLUMNS - 11) < 2 && (i % COLUMNS - 20) < 13;
        in.values[PLANE + i] = untouched ? 5.2e-10 : 5.2e-10 - 1e-9 * in.values[i];
        in.values[i] = 5.2e-10;
    }
    expect(&in, NULL, 0);
}

TEST(a_whole_box_may_not_stay_where_a_uniform_tracer_has_barely_changed)
{
    for (size_t is_run = 0; is_run < 2; is_run++) {
        bench in = bench_of(SMOOTH, LEV_LAT_LON, 2, 1, 2 * ROWS);
        for (size_t i = 0; i < in.count / 2; i++) {
            in.values[in.count / 2 + i] = 5.2e-10 - 1e-8 * in.values[i];
            in.values[i] = 5.2e-10;
        }
        spoil_block(&in, (size_t[]){1, 0, 9, 20}, is_run ? 1 : 4, is_run ? 16 : 4, 0.0, 1.0);
        expect(&in, "stale", 0);
    }
}

TEST(faults_are_found_in_whole_numbers)
{
    for (size_t i = 0; i < 3; i++) {
        bench in = bench_of(SMOOTH, LEV_LAT_LON, 2, 1, ROWS);
        for (size_t cell = 0; cell < in.count; cell++)
            in.values[cell] = round(3e11 * in.values[cell]) + (cell < PLANE ? 0.0 : 100.0);
        spoil_block(&in, (size_t[]){1, 0, 9, 20}, 4, 4, i == 2 ? 3.0 : 0.0, i == 0);
        expect(&in, (const char *[]){"stale", "zeroed", "scaled"}[i], 0);
    }
}

/* The leaps of the terminator must not pass for those of a count. */
TEST(a_factor_is_found_in_a_day_of_whole_numbers)
{
    bench in = bench_of(DAY_ZERO, LEV_LAT_LON, 1, 1, ROWS);
    size_t noon = 0;
    for (size_t cell = 0; cell < in.count; cell++) {
        in.values[cell] = round(1e12 * in.values[cell]);
        noon = in.made.sun[cell] > in.made.sun[noon] ? cell : noon;
    }
    spoil_block(&in, (size_t[]){0, 0, noon / COLUMNS, noon % COLUMNS}, 4, 4, 3.0, 0.0);
    expect(&in, "scaled", 0);
}

/* A solver's steps change by one or two, and stay the same in patches. */
TEST(counts_may_repeat_in_a_small_patch_or_among_leaps)
{
    for (size_t leaps = 0; leaps < 2; leaps++) {
        bench in = bench_of(SMOOTH, LEV_LAT_LON, 2, 1, ROWS);
        for (size_t i = 0; i < PLANE; i++) {
            const size_t row = i / COLUMNS, column = i % COLUMNS;
            const bool stays =
                leaps ? row - 9 < 4 && column - 20 < 4
                      : (row - 9 < 4 && column - 20 < 2) || (row - 9 < 3 && column == 19);
            in.values[i] =
                (double)(30 + row + column + (leaps && row > 16 && column % 4 == 0 ? 60 : 0));
            in.values[PLANE + i] = in.values[i] + (stays ? 0.0 : 2.0);
        }
        expect(&in, NULL, 0);
    }
}

TEST(a_small_factor_is_found_where_the_field_is_smooth)
{
    bench in = bench_of(DECADES, LEV_LAT_LON, 1, 1, 48);
    spoil_block(&in, (size_t[]){0, 0, 20, 30}, 4, 4, 1.6, 0.0);
    expect(&in, "scaled", 0);
}

/* Slabs of 4096 cells cut these planes into squares of 64, which overlap. */
TEST(a_block_is_whole_wherever_the_slabs_are_cut)
{
    lks_random random = {3};
    for (size_t i = 0; i < 9; i++) {
        bench in = bench_of(SMOOTH, (layout)(i % 3), 2, 1 + i / 6, 80);
        const size_t corner[] = {1, 0, 40 + lks_random_below(&random, 24),
                                 40 + lks_random_below(&random, 64)};
        spoil_block(&in, corner, 8, 8, i / 3 == 1 ? 3.0 : 0.0, i / 3 == 0);
        expect(&in, (const char *[]){"stale", "scaled", "zeroed"}[i / 3], 4096);
    }
}

TEST(values_that_are_not_finite_are_located_at_any_size)
{
    bench in = bench_of(ROUGH, LAT_LON_LEV, 2, 2, 48);
    spoil(&in, 5, 1, HUGE_VAL, 0.0);
    spoil(&in, 4000, 9000, (double)NAN, 0.0);
    expect(&in, "not_finite", 4096);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_is_cut_into_boxes_that_hold_just_its_cells),
        cmocka_unit_test(many_blocks_in_one_plane_do_not_excuse_each_other),
        cmocka_unit_test(a_block_may_cross_the_date_line),
        cmocka_unit_test(a_run_may_be_whole_rows_or_span_levels),
        cmocka_unit_test(a_fault_that_lasts_is_found_in_every_record),
        cmocka_unit_test(a_block_from_a_step_that_is_not_in_the_file_breaks_from_the_field),
        cmocka_unit_test(a_level_or_a_record_may_be_stale_as_a_whole),
        cmocka_unit_test(what_is_prescribed_or_seldom_updated_may_stay),
        cmocka_unit_test(a_square_continent_is_geography),
        cmocka_unit_test(a_step_at_one_latitude_is_a_flaw_only_if_it_is_new),
        cmocka_unit_test(a_block_is_found_among_cells_that_are_the_rows_of_a_grid),
        cmocka_unit_test(a_block_is_found_wherever_it_lies_in_twilight),
        cmocka_unit_test(a_night_is_told_from_a_zeroed_pole_on_any_global_grid),
        cmocka_unit_test(the_narrowed_night_of_an_equinox_is_no_box),
        cmocka_unit_test(counts_may_repeat_in_a_small_patch_or_among_leaps),
        cmocka_unit_test(a_large_block_stands_out_even_among_clouds),
        cmocka_unit_test(values_that_underflow_are_no_hole_but_a_block_among_tiny_ones_is),
        cmocka_unit_test(a_uniform_tracer_may_stay_where_no_change_has_arrived),
        cmocka_unit_test(a_whole_box_may_not_stay_where_a_uniform_tracer_has_barely_changed),
        cmocka_unit_test(faults_are_found_in_whole_numbers),
        cmocka_unit_test(a_factor_is_found_in_a_day_of_whole_numbers),
        cmocka_unit_test(a_small_factor_is_found_where_the_field_is_smooth),
        cmocka_unit_test(a_block_is_whole_wherever_the_slabs_are_cut),
        cmocka_unit_test(values_that_are_not_finite_are_located_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

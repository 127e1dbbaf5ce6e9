#include "core/files.h"
#include "core/netcdf_write.h"
#include "core/random.h"
#include "tests/tolerances/toy_models.h"
#include "tolerances/relabel.h"

#include <gsl/gsl_statistics_double.h>

static const lks_ensemble_options usual = {0}, quick = {.significance = 0.05};

static double *values_of(const toy_runs *runs, size_t member)
{
    return runs->members[member].fields[0]->data;
}

/* Checks the verdict, and words in the sentence of a variable or, with NULL, of the whole. */
static void expect(const toy_runs *runs, const lks_ensemble_options *options, lks_verdict verdict,
                   const char *variable, const char *words)
{
    lks_check *result = toy_test(runs, options);
    assert_contains(lks_check_sentence(variable ? lks_check_find(result, variable) : result),
                    words);
    assert_int_equal(lks_check_verdict(result), verdict);
    lks_result_free(result);
}

TEST(scores_are_squared_correlations)
{
    enum { MEMBERS = 9, REFERENCE = 4, ROWS = 90000 }; /* more than one batch */
    static double rows[ROWS][MEMBERS];
    lks_arena arena = {0};
    lks_labellings labellings;
    lks_scorer scorer;
    bool seen[1 << MEMBERS] = {0};
    assert_ok(lks_labellings_make(&arena, MEMBERS, REFERENCE, 1000, 0, &labellings, ERR));
    assert_ok(lks_scorer_make(&arena, &labellings, &scorer, ERR));
    assert_int_equal(labellings.count, 126);
    for (size_t r = 0; r < ROWS; r++) {
        for (size_t m = 0; m < MEMBERS; m++)
            rows[r][m] = 100.0 + lks_random_at(r, m);
        lks_scorer_add(&scorer, rows[r]);
    }
    lks_scorer_flush(&scorer);
    for (size_t l = 0; l < labellings.count; l++) {
        const unsigned mask = labellings.masks[2 * l] | (unsigned)labellings.masks[2 * l + 1] << 6;
        REQUIRE(!seen[mask] && __builtin_popcount(mask) == REFERENCE && (l > 0 || mask == 15));
        seen[mask] = true;
        if (l % 25 != 0)
            continue;
        double side[MEMBERS], peak = 0.0, total = 0.0;
        for (size_t m = 0; m < MEMBERS; m++)
            side[m] = mask >> m & 1;
        for (size_t r = 0; r < ROWS; r++) {
            const double score = pow(gsl_stats_correlation(rows[r], 1, side, 1, MEMBERS), 2.0);
            peak = fmax(peak, score);
            total += score;
        }
        assert_close(scorer.peak[l], peak, 1e-6);
        assert_close(scorer.total[l], total, 1e-5 * total);
    }
    lks_arena_free(&arena);
}

/* The bounds hold 99.8% of a binomial distribution with 100 trials and a rate of 0.2. */
TEST(false_alarms_come_at_the_stated_rate)
{
    skip_under_sanitizers();
    assert_in_range(toy_failures(lorenz_96, 8, 8, 0.0, 0.2, 100), 9, 33);
    assert_in_range(toy_failures(repeating_subcolumns, 12, 4, 0.0, 0.2, 100), 9, 33);
}

TEST(a_changed_climate_and_faulty_generators_fail)
{
    assert_int_equal(toy_failures(lorenz_96, 20, 20, 1.0, 0.0, 3), 3);
    toy_runs runs = toy_run(repeating_subcolumns, 20, 20, 0.5, 0);
    lks_check *result = toy_test(&runs, &usual);
    const lks_check *flux = lks_check_find(result, "flux");
    REQUIRE(lks_check_get_figure(flux, "p_spread") < 0.01 &&
            lks_check_get_figure(flux, "p_mean") > 0.01);
    const char *ratio = strstr(lks_check_sentence(flux), "the overall spread is ");
    REQUIRE(ratio);
    assert_close(strtod(ratio + strlen("the overall spread is "), NULL), sqrt(2.0), 0.1);
    lks_result_free(result);
    toy_free(&runs);
    runs = toy_run(repeating_columns, 30, 30, 1.0, 0);
    expect(&runs, &usual, LKS_FAIL, "flux", "the spread of the overall mean");
    toy_free(&runs);
}

TEST(the_box_or_level_is_named_at_any_scale)
{
    static const double scales[] = {1.0, 1e-16, 1e16, 1e-200, 1e200};
    const struct {
        toy_model model;
        double change;
        const char *words;
    } faults[] = {{shifted_box, 5.0, " at lev=3, cell=17"},
                  {widened_box, 300.0, "times the reference's at lev=3, cell=17"},
                  {shifted_level, 0.4, " at lev=3"}};
    for (size_t f = 0; f < LKS_COUNT(faults); f++)
        for (size_t s = 0; s < LKS_COUNT(scales); s++) {
            toy_runs runs = toy_run(faults[f].model, 25, 25, faults[f].change, s);
            for (size_t m = 0; m < runs.count; m++)
                for (size_t i = 0; i < 1000; i++)
                    values_of(&runs, m)[i] *= scales[s];
            expect(&runs, &quick, LKS_FAIL, "T", faults[f].words);
            toy_free(&runs);
        }
}

TEST(the_shift_said_to_be_detectable_is_detected)
{
    toy_runs runs = toy_run(shifted_box, 12, 12, 0.0, 100);
    lks_check *result = toy_test(&runs, &quick);
    assert_int_equal(lks_check_verdict(result), LKS_PASS);
    const double shift = lks_check_get_figure(lks_check_find(result, "T"), "detectable_box_shift");
    assert_in_range(toy_failures(shifted_box, 12, 12, shift, 0.05, 30), 22, 30);
    assert_in_range(toy_failures(shifted_box, 12, 12, shift / 2.0, 0.05, 30), 0, 12);
    lks_result_free(result);
    toy_free(&runs);
}

TEST(one_bad_member_never_passes)
{
    toy_runs runs = toy_run(shifted_box, 10, 10, 0.0, 1);
    expect(&runs, &quick, LKS_PASS, NULL, "would most likely have shown");
    values_of(&runs, 12)[205] = 1e30;
    expect(&runs, &quick, LKS_CANNOT_JUDGE, "T", "new member 2 lies far outside");
    values_of(&runs, 12)[205] = (double)NAN;
    expect(&runs, &quick, LKS_FAIL, "T", "new member 2 has a NaN or an infinity at lev=2, cell=5");
    values_of(&runs, 12)[205] = 280.0;
    values_of(&runs, 3)[0] = HUGE_VAL;
    expect(&runs, &quick, LKS_CANNOT_JUDGE, "T", "reference member 3 has a NaN or an infinity");
    for (size_t m = 0; m < runs.count; m++)
        values_of(&runs, m)[0] = (double)NAN;
    expect(&runs, &quick, LKS_PASS, "T", "no significant");
    memcpy(values_of(&runs, 15), values_of(&runs, 4), 1000 * sizeof(double));
    expect(&runs, &quick, LKS_CANNOT_JUDGE, NULL,
           "reference member 4 and new member 5 hold the same");
    lks_dataset_remove(&runs.members[19], 0);
    expect(&runs, &quick, LKS_FAIL, "T", "missing from new member 9");
    toy_free(&runs);
}

TEST(only_rounding_may_part_boxes_without_spread)
{
    toy_runs runs = toy_run(shifted_box, 10, 10, 0.0, 1);
    for (size_t m = 0; m < runs.count; m++)
        values_of(&runs, m)[7] = m < 10 ? 1.0 : nextafter(1.0, 2.0);
    expect(&runs, &quick, LKS_PASS, "T", "no significant");
    for (size_t m = 10; m < runs.count; m++)
        values_of(&runs, m)[7] = 1.0 + 1e-12;
    expect(&runs, &quick, LKS_FAIL, "T", "moves by +1e-12 at lev=0, cell=7");
    expect(&runs, &(lks_ensemble_options){.rtol = 1e-11}, LKS_PASS, "T", "no significant");
    for (size_t m = 1; m < runs.count; m++)
        memcpy(values_of(&runs, m), values_of(&runs, 0), 1000 * sizeof(double));
    expect(&runs, &quick, LKS_CANNOT_JUDGE, NULL, "no spread");
    toy_free(&runs);
}

TEST(flags_that_blind_a_small_ensemble_do_not_pass)
{
    toy_runs runs = toy_run(shifted_box, 6, 6, 0.0, 2);
    for (size_t m = 0; m < runs.count; m++)
        for (size_t i = 0; i < 1000; i++)
            values_of(&runs, m)[i] = values_of(&runs, m)[i] > 280.0;
    expect(&runs, &quick, LKS_CANNOT_JUDGE, NULL, "no shift of a single box could have shown");
    toy_free(&runs);
}

static void add_levels(lks_dataset *member, double step)
{
    lks_shape shape = {0};
    lks_field *levels = NULL;
    lks_shape_append(&shape, "lev", 10);
    assert_ok(lks_dataset_add(member, "lev", "", LKS_F64, &shape, &levels, ERR));
    for (size_t i = 0; i < 10; i++)
        ((double *)levels->data)[i] = (double)i * step;
}

/* The folder gets eight members, whose first `holes` values are NetCDF's default fill. */
static const char *write_side(const char *name, uint64_t trial, double shift, double step,
                              size_t holes)
{
    const char *folder = scratch_path(name);
    toy_runs runs = toy_run(shifted_box, 0, 8, shift, trial);
    assert_ok(lks_make_folder(folder, ERR));
    for (size_t m = 0; m < runs.count; m++) {
        add_levels(&runs.members[m], step);
        for (size_t i = 0; i < holes; i++)
            values_of(&runs, m)[i] = TOY_FILL;
        assert_ok(lks_dataset_write(&runs.members[m], NULL, text_of("%s/m%zu.nc", folder, m), ERR));
    }
    toy_free(&runs);
    return folder;
}

static const char *said(const char *reference, const char *candidate, int status)
{
    return assert_exit(LOCKSTEP("ensembles", reference, candidate), status);
}

TEST(the_command_takes_folders_and_patterns)
{
    const char *cpu = write_side("cpu [1]", 1, 0.0, 1.0, 0),
               *gpu = write_side("gpu", 2, 0.0, 1.0, 0);
    const char *json = scratch_path("result.json");
    scratch_file("gpu/run.log", "not a member");
    assert_contains(said(cpu, gpu, 0), "8 and 8 members do not differ at significance 0.01");
    assert_contains(said(cpu, text_of("%s/m[0-6].nc", gpu), 0), "8 and 7 members");
    assert_contains(said(cpu, text_of("%s/m[0-3].nc", gpu), 2), "too few members: 8 against 4");
    assert_contains(said(cpu, text_of("%s/x*.nc", gpu), 2), "no file");
    assert_contains(said(gpu, text_of("%s/*.nc", gpu), 2), "the same file");
    assert_contains(said(cpu, write_side("copy", 1, 0.0, 1.0, 0), 2), "hold the same values");
    assert_contains(said(cpu, write_side("grid", 2, 0.0, 1.5, 0), 1), "another grid");
    assert_contains(said(cpu, write_side("hole", 2, 0.0, 1.0, 1), 1), "share of missing values");
    assert_contains(said(cpu, write_side("void", 2, 0.0, 1.0, 1000), 1), "only missing values");
    assert_contains(assert_exit(LOCKSTEP("ensembles", cpu, gpu, gpu), 2), "in quotes");
    assert_contains(assert_exit(LOCKSTEP("ensembles", cpu, gpu, "--include", "U"), 2),
                    "matches no");
    assert_contains(assert_exit(LOCKSTEP("ensembles", cpu, gpu, "--exclude", "T"), 2), "no spread");
    assert_exit(LOCKSTEP("ensembles", cpu, gpu, "--significance", "0"), 2);
    assert_exit(LOCKSTEP("ensembles", cpu, write_side("bug", 2, 8.0, 1.0, 0), "--json", json), 1);
    const json_t *check = find_check(json_file(json), "T");
    json_t *box =
        json_pack("{s[ii] s[ii]}", "lev", ODD_LEVEL, ODD_LEVEL, "cell", ODD_CELL, ODD_CELL);
    assert_true(json_equal(json_array_get(json_object_get(check, "where"), 0), box));
    assert_close(figure_of(check, "boxes_mean_differs"), 1.0, 0.0);
    json_decref(box);
    scratch_file("gpu/m8.nc", "");
    assert_contains(said(cpu, gpu, 2), "m8.nc: is empty");
}

/* Turns T(lev, cell) into T(cell, lev), with the levels upside down. */
static void turn(lks_dataset *member)
{
    lks_field *field = member->fields[0];
    double old[1000], *values = field->data, *levels = member->fields[1]->data;
    memcpy(old, values, sizeof old);
    for (size_t i = 0; i < 1000; i++)
        values[i] = old[(9 - i % 10) * 100 + i / 10];
    for (size_t i = 0; i < 10; i++)
        levels[i] = (double)(9 - i);
    const lks_dim first = field->shape.dims[0];
    field->shape.dims[0] = field->shape.dims[1];
    field->shape.dims[1] = first;
}

TEST(members_are_aligned_before_they_are_tested)
{
    toy_runs runs = toy_run(shifted_box, 10, 10, 6.0, 4);
    for (size_t m = 0; m < runs.count; m++)
        add_levels(&runs.members[m], 1.0);
    lks_check *before = toy_test(&runs, &quick);
    for (size_t m = 1; m < runs.count; m += 2)
        turn(&runs.members[m]);
    expect(&runs, &quick, LKS_FAIL, "T", lks_check_sentence(lks_check_find(before, "T")));
    lks_result_free(before);
    toy_free(&runs);
}

TEST(records_can_be_chosen)
{
    toy_runs runs = toy_run(lorenz_96, 10, 10, 0.0, 3);
    for (size_t m = 10; m < runs.count; m++)
        values_of(&runs, m)[5 * 40 + 2] += 100.0;
    expect(&runs, &(lks_ensemble_options){.records = {true, 4, 9}}, LKS_FAIL, "X",
           "time=5, site=2");
    expect(&runs, &(lks_ensemble_options){.records = {true, 6, -1}}, LKS_PASS, "X",
           "no significant");
    toy_free(&runs);
}

static void blank(const toy_runs *runs, size_t member, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        values_of(runs, member)[i] = TOY_FILL;
}

TEST(members_that_lack_many_values_never_pass)
{
    static const struct {
        size_t first_member, members, first_value;
        const char *words;
    } faults[] = {{25, 5, 400, "new/05.nc lacks values that others have, as at time=10, site=0"},
                  {25, 5, 760, "5 of 40 members"},
                  {39, 1, 41, "new/19.nc lacks values that others have, as at time=1, site=1"},
                  {3, 1, 760, "reference/03.nc lacks values that others have, as at time=19"},
                  {6, 28, 760, "28 of 40 members"}};
    for (size_t f = 0; f < LKS_COUNT(faults); f++) {
        toy_runs runs = toy_run(lorenz_96, 20, 20, 0.0, 5);
        for (size_t m = 0; m < faults[f].members; m++)
            blank(&runs, faults[f].first_member + m, faults[f].first_value, 800);
        expect(&runs, &usual, LKS_CANNOT_JUDGE, "X", faults[f].words);
        toy_free(&runs);
    }
}

TEST(a_mask_that_all_share_hides_no_lack)
{
    toy_runs runs = toy_run(shifted_box, 10, 10, 0.0, 1);
    for (size_t m = 0; m < runs.count; m++)
        blank(&runs, m, 0, 300);
    expect(&runs, &quick, LKS_PASS, "T", "no significant");
    blank(&runs, 12, 0, 330);
    expect(&runs, &quick, LKS_CANNOT_JUDGE, "T", "new/02.nc lacks values");
    expect(&runs, &quick, LKS_CANNOT_JUDGE, "T", "lev=3, cell=0");
    toy_free(&runs);
}

TEST(gross_errors_in_a_few_members_never_pass)
{
    static const struct {
        size_t members, first, count;
        double error;
        const char *words;
    } faults[] = {{1, 205, 1, 40.0, "at lev=2, cell=5"},
                  {3, 205, 1, -280.0, "3 of 40 members"},
                  {1, 0, 1000, 4.0, "new member 2 lies far outside"},
                  {4, 0, 1000, 15.0, "4 of 40 members"},
                  {1, 300, 100, 20.0, "at lev=3"}};
    for (size_t f = 0; f < LKS_COUNT(faults); f++) {
        toy_runs runs = toy_run(shifted_box, 20, 20, 0.0, 1);
        for (size_t m = 0; m < faults[f].members; m++)
            for (size_t i = 0; i < faults[f].count; i++)
                values_of(&runs, 22 + m)[faults[f].first + i] += faults[f].error;
        expect(&runs, &usual, LKS_CANNOT_JUDGE, "T", faults[f].words);
        toy_free(&runs);
    }
}

TEST(an_absurd_box_shows_among_far_larger_ones_and_among_zeros)
{
    toy_runs runs = toy_run(shifted_box, 20, 20, 0.0, 1);
    for (size_t m = 0; m < runs.count; m++)
        for (size_t i = 200; i < 300; i++)
            values_of(&runs, m)[i] *= 1e-12;
    expect(&runs, &usual, LKS_PASS, NULL, "that all new members share");
    values_of(&runs, 22)[205] *= 2.0;
    expect(&runs, &usual, LKS_CANNOT_JUDGE, "T", "at lev=2, cell=5");
    toy_free(&runs);
    runs = toy_run(lorenz_96, 20, 20, 0.0, 5);
    ((double *)runs.members[22].fields[1]->data)[85] = 1e4;
    expect(&runs, &usual, LKS_CANNOT_JUDGE, "rain", "at time=2, site=5");
    toy_free(&runs);
}

TEST(heavy_tails_and_changing_masks_make_no_strays)
{
    skip_under_sanitizers();
    const toy_model honest[] = {student_field, log_normal_field, showers,
                                stormy_field,  cloud_tops,       student_scalar};
    size_t refusals = 0;
    for (size_t i = 0; i < LKS_COUNT(honest); i++)
        refusals += toy_refusals(honest[i], 10, 50);
    assert_in_range(refusals, 0, 3); /* 1% */
}

TEST(constant_fields_are_described_truly)
{
    toy_runs runs = toy_run(shifted_box, 12, 8, 0.0, 1);
    const lks_shape shape = {2, {{"lat", 2}, {"lon", 2}}};
    double *heights[20];
    for (size_t m = 0; m < runs.count; m++) {
        lks_field *field = NULL;
        assert_ok(
            lks_dataset_add(&runs.members[m], "orography", "m", LKS_F64, &shape, &field, ERR));
        heights[m] = field->data;
        for (size_t i = 0; i < 4; i++)
            heights[m][i] = 1000.0;
    }
    const lks_ensemble_options loose = {.significance = 0.05, .rtol = 0.01};
    expect(&runs, &loose, LKS_PASS, "orography", "the same in all members");
    for (size_t m = runs.reference; m < runs.count; m++)
        heights[m][1] = 1005.0;
    expect(&runs, &loose, LKS_PASS, "orography", "agree to within a relative 0.01");
    lks_check *result = toy_test(&runs, &quick);
    const char *sentence = lks_check_sentence(lks_check_find(result, "orography"));
    assert_contains(sentence, "moves by +5 m at lat=0, lon=1");
    assert_null(strstr(sentence, "spread"));
    lks_result_free(result);
    for (size_t m = runs.reference; m < runs.count; m++)
        heights[m][1] = 996.5 + (double)(m - runs.reference);
    expect(&runs, &quick, LKS_FAIL, "orography", "only the new members have a spread");
    toy_free(&runs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scores_are_squared_correlations),
        cmocka_unit_test(false_alarms_come_at_the_stated_rate),
        cmocka_unit_test(a_changed_climate_and_faulty_generators_fail),
        cmocka_unit_test(the_box_or_level_is_named_at_any_scale),
        cmocka_unit_test(the_shift_said_to_be_detectable_is_detected),
        cmocka_unit_test(one_bad_member_never_passes),
        cmocka_unit_test(only_rounding_may_part_boxes_without_spread),
        cmocka_unit_test(flags_that_blind_a_small_ensemble_do_not_pass),
        cmocka_unit_test(the_command_takes_folders_and_patterns),
        cmocka_unit_test(members_are_aligned_before_they_are_tested),
        cmocka_unit_test(records_can_be_chosen),
        cmocka_unit_test(members_that_lack_many_values_never_pass),
        cmocka_unit_test(a_mask_that_all_share_hides_no_lack),
        cmocka_unit_test(gross_errors_in_a_few_members_never_pass),
        cmocka_unit_test(an_absurd_box_shows_among_far_larger_ones_and_among_zeros),
        cmocka_unit_test(heavy_tails_and_changing_masks_make_no_strays),
        cmocka_unit_test(constant_fields_are_described_truly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Sound output of models raises nothing. */
#include "tests/support/support.h"

#include <glob.h>

static void assert_clean(const char *path)
{
    assert_exit(LOCKSTEP("scan", path, "--json", scratch_path("result.json")), 0);
    assert_true(figure_of(json_file(scratch_path("result.json")), "searched") > 0);
}

static void assert_samples_clean(const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_clean(test_path(text_of("scan/clean/%s.nc", names[i])));
}

TEST(real_files_are_clean)
{
    static const char *const patterns[] = {"compare/cprnc/*.subset.*.nc", "radiation/*.nc",
                                           "chemistry/mecca73/input.nc",
                                           "chemistry/saprc99/kpp_ros3.nc"};
    for (size_t p = 0; p < LKS_COUNT(patterns); p++) {
        glob_t found;
        REQUIRE(glob(data_path(patterns[p]), 0, NULL, &found) == 0);
        for (size_t i = 0; i < found.gl_pathc; i++)
            assert_clean(found.gl_pathv[i]);
        globfree(&found);
    }
}

TEST(runs_are_clean)
{
    static const char *const cases[] = {"chapman", "solar", "turbulence-short"};
    const char *input = scratch_path("in.nc"), *output = scratch_path("out.nc");
    for (size_t i = 0; i < LKS_COUNT(cases); i++) {
        assert_exit(
            LOCKSTEP("run", cases[i], "--backend", "reference", "--inputs", input, "-o", output),
            0);
        assert_clean(input);
        assert_clean(output);
    }
}

TEST(a_long_run_is_clean)
{
    assert_exit(LOCKSTEP("longrun", "globe-small", "--backend", "cpu", "--days", "1", "--set",
                         "grid=32x16x4", "--set", "members=0", "--out", scratch_path("run")),
                0);
    assert_clean(scratch_path("run/candidate.nc"));
}

/* These have belts at the equator, steps at one latitude and blots of twilight. */
TEST(steep_chemistry_on_coarse_grids_is_clean)
{
    static const char *const grids[] = {"30x15x6", "56x28x3", "32x17x4"};
    for (size_t i = 0; i < LKS_COUNT(grids); i++) {
        assert_exit(LOCKSTEP("longrun", "globe", "--baseline", "cpu", "--baseline-only", "--days",
                             "1", "--set", text_of("grid=%s", grids[i]), "--set", "members=0",
                             "--out", scratch_path(grids[i])),
                    0);
        assert_clean(scratch_path(text_of("%s/baseline.nc", grids[i])));
    }
}

/* Single planes or a few, of runs in other seasons. Each resembles a box: belts at the equator,
 * polar rows, twilight with two sharp ends, nights that transport has narrowed, a dawn that lags by
 * one meridian, and square plumes. */
TEST(chemistry_of_other_seasons_is_clean)
{
    static const char *const names[] = {"belt",   "polar-row",     "two-poles",   "twilight",
                                        "stripe", "narrow-stripe", "dawn",        "plume",
                                        "source", "one-end",       "coarse-night"};
    assert_samples_clean(names, LKS_COUNT(names));
}

/* Streaks that transport draws into the night, part of the day at an equinox, a square that differs
 * by level, edges that shift by a row, a plateau of the solver's steps, and a rough row that a
 * factor fits by chance. */
TEST(what_months_of_chemistry_draw_is_clean)
{
    static const char *const names[] = {"tail",         "polar-tail", "broken-day", "square",
                                        "shifted-edge", "two-ends",   "steps",      "rough-row"};
    assert_samples_clean(names, LKS_COUNT(names));
}

/* In the first hours the steps of the initial state are still sharp. */
TEST(the_first_hours_of_an_equinox_are_clean)
{
    static const char *const names[] = {"tropical-day", "tropical-night", "still-steps",
                                        "short-belts",  "level-steps",    "polar-day"};
    assert_samples_clean(names, LKS_COUNT(names));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_files_are_clean),
        cmocka_unit_test(runs_are_clean),
        cmocka_unit_test(a_long_run_is_clean),
        cmocka_unit_test(steep_chemistry_on_coarse_grids_is_clean),
        cmocka_unit_test(chemistry_of_other_seasons_is_clean),
        cmocka_unit_test(what_months_of_chemistry_draw_is_clean),
        cmocka_unit_test(the_first_hours_of_an_equinox_are_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

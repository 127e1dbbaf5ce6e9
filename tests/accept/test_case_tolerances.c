/* Where accept gets its tolerances, and that they are the sharper gate. */
#include "tests/support/chemistry.h"

#include "core/netcdf_write.h"

static const json_t *accept_with(const char *grid, const char *option, const char *value,
                                 int status)
{
    assert_exit(LOCKSTEP("accept", "chapman", "--set", grid, "--arithmetic", "fast", option, value,
                         "--out", scratch_path("report")),
                status);
    return json_file(scratch_path("report/result.json"));
}

static const char *source_of(const json_t *result)
{
    return json_string_value(json_object_get(find_check(result, "tolerances"), "reason"));
}

TEST(the_built_in_tolerances_are_current)
{
    skip_under_sanitizers();
    const char *names[] = {"chapman", "pollu", "chemistry"};
    for (size_t i = 0; i < LKS_COUNT(names); i++) {
        assert_exit(LOCKSTEP("accept", names[i], "--backend", "cpu", "--arithmetic", "fast",
                             "--out", scratch_path("report")),
                    0);
        assert_contains(source_of(json_file(scratch_path("report/result.json"))),
                        text_of("tolerances/builtin/%s.yaml", names[i]));
    }
}

TEST(another_case_is_calibrated_on_the_spot)
{
    assert_true(
        figure_of(find_check(accept_with("grid=4x3x2", "--backend", "cpu", 0), "tolerances"),
                  "members") == 10);
}

TEST(a_kept_calibration_serves_only_its_own_grid)
{
    const char *path = scratch_path("kept.yaml");
    assert_exit(LOCKSTEP("calibrate", "chapman", "--set", "grid=4x3x2", "-o", path), 0);
    assert_contains(source_of(accept_with("grid=4x3x2", "--tolerances", path, 0)),
                    "calibrated on this very case");
    accept_with("grid=3x4x2", "--tolerances", path, 2);
    accept_with("grid=4x3x2", "--tolerances",
                scratch_file("some.yaml",
                             "format: 1\ncomplete: true\nvariables:\n  - {name: O3, rtol: 1}\n"),
                2);
}

TEST(an_error_that_the_fixed_criteria_allow_fails)
{
    const lks_dataset *output = REFERENCE(CASE("chapman", "grid=4x3x2"));
    ((double *)lks_dataset_find(output, "O3")->data)[17] *= 1.0 + 1e-9;
    assert_ok(lks_dataset_write(output, NULL, scratch_path("candidate.nc"), ERR));
    const json_t *result =
        accept_with("grid=4x3x2", "--candidate", scratch_path("candidate.nc"), 1);
    assert_string_equal(verdict_of(find_check(result, "fixed criteria")), "pass");
    assert_string_equal(verdict_of(find_check(result, "fast/agreement/O3")), "fail");
}

TEST(a_case_that_does_not_converge_has_no_tolerances)
{
    assert_contains(assert_exit(LOCKSTEP("calibrate", "chapman", "--set", "max_steps=3", "-o",
                                         scratch_path("none.yaml")),
                                2),
                    "gives up at");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_built_in_tolerances_are_current),
        cmocka_unit_test(another_case_is_calibrated_on_the_spot),
        cmocka_unit_test(a_kept_calibration_serves_only_its_own_grid),
        cmocka_unit_test(an_error_that_the_fixed_criteria_allow_fails),
        cmocka_unit_test(a_case_that_does_not_converge_has_no_tolerances),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What accept and calibrate make of a user's programs. */
#include "tests/command/cases.h"

#include <unistd.h>

static const char *const loose = "tolerances: loose.yaml\n";

static int write_tolerances(void **state __attribute__((unused)))
{
    scratch_file("loose.yaml", "format: 1\nvariables:\n  - {match: \"*\", rtol: 1e-9}\n");
    return 0;
}

TEST(rounding_passes_as_fast_and_fails_as_strict)
{
    const json_t *result = accept_case(command_case(NULL, NULL, ""), 0);
    assert_true(figure_of(find_check(result, "tolerances"), "members") == 10);
    assert_true(figure_of(find_check(result, "fast/agreement/T"), "differing") > 0);
    assert_string_equal(verdict_of(find_check(result, "repeatable")), "pass");
    assert_int_equal(access(scratch_path("report/case-1-runs/candidate/out.nc"), R_OK), 0);
    assert_int_not_equal(access(scratch_path("report/case-1-runs/member-1"), F_OK), 0);
    accept_case(command_case(NULL, NULL, "arithmetic: strict\n"), 1);
    accept_case(command_case(NULL, MODEL("same"), "arithmetic: strict\n"), 0);
}

TEST(kept_tolerances_catch_a_small_bug_and_know_their_case)
{
    const char *kept = scratch_path("kept.yaml"), *key = "tolerances: kept.yaml\n";
    assert_exit(LOCKSTEP("calibrate", command_case(NULL, NULL, key), "-o", kept), 0);
    assert_int_not_equal(access(scratch_path("kept.yaml.runs"), F_OK), 0);
    const json_t *result = accept_case(command_case(NULL, NULL, key), 0);
    assert_true(figure_of(find_check(result, "tolerances"), "own_case") == 1);
    result = accept_case(command_case(NULL, MODEL("wrong, 1e-9"), key), 1);
    assert_string_equal(verdict_of(find_check(result, "fast/agreement/T")), "fail");
    assert_contains(reason_of(accept_case(command_case(MODEL("other"), NULL, key), 0)),
                    "not calibrated on this case");
}

TEST(members_come_from_a_seed_or_from_peers)
{
    const json_t *result =
        accept_case(command_case(MODEL("seeded, {seed}"), NULL, "files: in.nc\n"), 0);
    assert_true(figure_of(find_check(result, "tolerances"), "members") == 10);
    assert_contains(reason_of(accept_case(command_case(MODEL("a"), NULL, "files: in.nc\n"), 2)),
                    "nothing to make an ensemble from");
    accept_case(command_case(NULL, MODEL("wrong, 1e-9"), "peers: [" MODEL("wrong, 2e-9") "]\n"), 0);
    assert_contains(
        reason_of(accept_case(command_case(NULL, NULL, "peers: [" MODEL("status, 4") "]\n"), 2)),
        "member-1 ended with status 4");
}

TEST(a_perturbed_seed_cannot_open_the_gate)
{
    const char *reference = MODEL("stochastic"), *candidate = MODEL("stochastic, 0");
    const json_t *result = accept_case(command_case(reference, candidate, ""), 0);
    assert_true(figure_of(find_check(result, "tolerances"), "loosest_tolerance") < 1e-11);
    result = accept_case(command_case(reference, candidate, "perturb: [T, seed]\n"), 2);
    assert_string_equal(verdict_of(find_check(result, "sharpness")), "cannot-judge");
    accept_case(command_case(reference, candidate, "perturb: \"*\"\nunperturbed: seed\n"), 0);
}

TEST(a_right_output_does_not_excuse_a_bad_ending)
{
    assert_contains(reason_of(accept_case(command_case(NULL, MODEL("killed"), loose), 1)),
                    "died of signal 9");
    const char *reason = reason_of(accept_case(command_case(NULL, MODEL("status, 5"), loose), 1));
    assert_contains(reason, "ended with status 5");
    assert_contains(reason, "candidate.log ends with: out of device memory");
    assert_contains(reason_of(accept_case(command_case(MODEL("status, 5"), NULL, loose), 2)),
                    "the reference ended with status 5");
    assert_contains(reason_of(accept_case(command_case(NULL, "./absent", loose), 2)),
                    "did not start");
    accept_case(command_case(NULL, MODEL("truncated"), loose), 2);
}

TEST(only_allow_skip_makes_77_a_skip)
{
    const char *path = command_case(NULL, MODEL("status, 77"), loose);
    accept_case(path, 1);
    assert_exit(LOCKSTEP("accept", path, "--allow-skip", "--out", scratch_path("report")), 77);
}

TEST(an_earlier_output_never_passes)
{
    accept_case(command_case(NULL, NULL, loose), 0);
    assert_exit(
        RUN("cp", scratch_path("report/case-1-runs/candidate/out.nc"), scratch_path("out.nc")), 0);
    assert_contains(reason_of(accept_case(command_case(NULL, "true", loose), 1)), "did not write");
    const char *const ways[] = {"[cp, -p, ./out.nc, out.nc]", "[ln, -s, ./out.nc, out.nc]",
                                "[ln, \"{case}/out.nc\", out.nc]"};
    for (size_t i = 0; i < LKS_COUNT(ways); i++)
        assert_contains(reason_of(accept_case(command_case(NULL, ways[i], loose), 1)), "stale");
}

TEST(a_nan_fails_even_if_the_reference_has_it)
{
    accept_case(command_case(NULL, MODEL("nan"), loose), 1);
    const json_t *result = accept_case(command_case(MODEL("nan"), MODEL("nan, 0"), loose), 1);
    assert_string_equal(verdict_of(find_check(result, "finite")), "fail");
}

TEST(a_second_run_must_have_the_same_bits)
{
    const json_t *result = accept_case(command_case(NULL, MODEL("racy"), loose), 1);
    assert_string_equal(verdict_of(find_check(result, "agreement")), "pass");
    assert_string_equal(verdict_of(find_check(result, "repeatable")), "fail");
    accept_case(command_case(NULL, MODEL("racy"), text_of("%srepeatable: false\n", loose)), 0);
}

TEST(some_variables_may_be_ignored_but_not_all)
{
    accept_case(command_case(NULL, MODEL("timed"), loose), 1);
    accept_case(command_case(NULL, MODEL("timed"), "ignore: timer\n"), 0);
    accept_case(command_case(NULL, NULL, text_of("%signore: [timer, T]\n", loose)), 2);
}

TEST(every_output_is_judged)
{
    const char *keys = "output: [out.nc, more/second.nc]\ntolerances: both\n";
    const char *path = command_case(MODEL("twice"), MODEL("twice, 0"), keys);
    assert_exit(LOCKSTEP("calibrate", path, "-o", scratch_path("both")), 0);
    accept_case(path, 0);
    const json_t *result = accept_case(command_case(MODEL("twice"), MODEL("twice, 1e-9"), keys), 1);
    assert_string_equal(verdict_of(find_check(result, "agreement/out.nc")), "pass");
    assert_contains(reason_of(find_check(result, "agreement")), "more/second.nc");
    assert_contains(reason_of(accept_case(command_case(MODEL("twice"), NULL, keys), 1)),
                    "second.nc");
}

TEST(a_program_cannot_change_the_users_input)
{
    lks_checksum before, after;
    const char *path = command_case(NULL, "[./model, in.nc, in.nc]", loose);
    assert_ok(lks_checksum_file(scratch_path("in.nc"), &before, ERR));
    accept_case(path, 1);
    assert_ok(lks_checksum_file(scratch_path("in.nc"), &after, ERR));
    assert_string_equal(before.hex, after.hex);
}

TEST(no_option_is_dropped_without_a_word)
{
    const char *path = command_case(NULL, MODEL("same"), "arithmetic: strict\n");
    const char *out = scratch_path("report");
    assert_contains(
        assert_exit(
            LOCKSTEP("accept", path, "--tolerances", scratch_path("absent.yaml"), "--out", out), 2),
        "absent.yaml");
    assert_contains(
        assert_exit(LOCKSTEP("accept", path, "--plant", "float-safety", "--out", out), 2),
        "--plant");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rounding_passes_as_fast_and_fails_as_strict),
        cmocka_unit_test(kept_tolerances_catch_a_small_bug_and_know_their_case),
        cmocka_unit_test(members_come_from_a_seed_or_from_peers),
        cmocka_unit_test(a_perturbed_seed_cannot_open_the_gate),
        cmocka_unit_test(a_right_output_does_not_excuse_a_bad_ending),
        cmocka_unit_test(only_allow_skip_makes_77_a_skip),
        cmocka_unit_test(an_earlier_output_never_passes),
        cmocka_unit_test(a_nan_fails_even_if_the_reference_has_it),
        cmocka_unit_test(a_second_run_must_have_the_same_bits),
        cmocka_unit_test(some_variables_may_be_ignored_but_not_all),
        cmocka_unit_test(every_output_is_judged),
        cmocka_unit_test(a_program_cannot_change_the_users_input),
        cmocka_unit_test(no_option_is_dropped_without_a_word),
    };
    return cmocka_run_group_tests(tests, write_tolerances, NULL);
}

#include "tests/savepoints/runs.h"

static int record_reference(void **state)
{
    return enter_scratch_folder(state) || RECORD("reference", "steps=4").status;
}

/* Live, and from a record. */
static void expect_both_ways(const char *argument, int status, const char *words)
{
    assert_contains(assert_exit(CHECK("reference", argument), status), words);
    RECORD("new", argument);
    assert_contains(assert_exit(LOCKSTEP("compare", "reference", "new"), status), words);
}

TEST(an_equal_run_passes)
{
    expect_both_ways("steps=4", 0, "12 calls are equal");
    assert_exit(CHECK("reference", "no_finish=1", "at_exit=1"), 0);
}

TEST(the_first_divergence_is_named_by_point_call_field_and_index)
{
    expect_both_ways("bug=3", 1,
                     "the first divergence is at mixing/heat, call 3; the last to agree was "
                     "warming/heat, call 3");
    expect_both_ways("nan=2", 1, "heat[2][3] is NaN instead of 2");
    assert_exit(LOCKSTEP("check", "reference", "--json", "live.json", "--", TOY_MODEL, "bug=3"), 1);
    assert_exit(RECORD("new", "bug=3"), 0);
    assert_exit(LOCKSTEP("compare", "reference", "new", "--json", "after.json"), 1);
    const json_t *field = find_check(json_file("live.json"), "mixing/heat");
    assert_true(json_equal(field, find_check(json_file("after.json"), "mixing/heat")));
    assert_close(figure_of(field, "call"), 3, 0);
    assert_close(figure_of(field, "index_1"), 4, 0);
    assert_close(figure_of(field, "index_2"), 7, 0);
    assert_close(figure_of(field, "differing"), 1, 0);
    assert_close(figure_of(field, "max_abs"), 1e-6, 1e-12);
}

TEST(a_savepoint_that_is_missing_extra_or_out_of_order_fails)
{
    expect_both_ways("skip=2", 1,
                     "reaches mixing/heat where the reference has warming/heat, call 2");
    expect_both_ways("extra=1", 1,
                     "reaches debug/heat where the reference has mixing/heat, call 1");
    expect_both_ways("swap=4", 1,
                     "reaches clock/step where the reference has warming/heat, call 4");
    expect_both_ways("steps=5", 1, "after the reference's last savepoint");
    expect_both_ways("shrink=2", 1, "the shape is heat[0:4][0:9] instead of heat[0:5][0:9]");
}

TEST(a_run_that_ends_early_fails_although_its_status_is_0)
{
    expect_both_ways("steps=3", 1, "the run ends before warming/heat, call 4");
    expect_both_ways("stop=2", 1, "the run ends before mixing/heat, call 2");
    expect_both_ways("idle=1", 1, "the run ends before warming/heat, call 1");
    expect_both_ways("no_finish=1", 1, "lks_savepoints_finish");
    expect_both_ways("kill=3", 1, "crashed");
    assert_contains(assert_exit(CHECK("reference", "stop=0"), 1), "it reached no savepoint");
    assert_contains(assert_exit(RECORD("new", "stop=0"), 2), "holds no record");
}

TEST(a_run_that_fails_after_its_savepoints_does_not_pass)
{
    assert_contains(assert_exit(CHECK("reference", "status=3"), 1), "ended with status 3");
    assert_exit(RECORD("new", "status=3"), 1);
    assert_contains(assert_exit(LOCKSTEP("compare", "reference", "new"), 2), "ended with status 3");
}

TEST(a_call_that_was_refused_spoils_the_run)
{
    static const char *const cases[][2] = {{"bad_name=4", "savepoint \"a/b\""},
                                           {"afterthought=1", "after lks_savepoints_finish"},
                                           {"fork=2", "rank"}};
    for (size_t i = 0; i < LKS_COUNT(cases); i++) {
        assert_contains(assert_exit(CHECK("reference", cases[i][0]), 2), cases[i][1]);
        assert_int_not_equal(RECORD("new", cases[i][0]).status, 0);
        const run_outcome compared = LOCKSTEP("compare", "reference", "new");
        assert_int_not_equal(compared.status, 0);
        assert_contains(compared.output, cases[i][1]);
    }
}

TEST(an_incomplete_reference_finds_a_divergence_but_passes_nothing)
{
    assert_contains(assert_exit(RECORD("cut", "kill=3"), 1), "holds 7 calls");
    assert_contains(assert_exit(CHECK("cut", "bug=2"), 1), "mixing/heat, call 2");
    assert_contains(assert_exit(CHECK("cut", "steps=4"), 2), "the reference is not complete");
    assert_exit(RECORD("new", "kill=3"), 1);
    assert_exit(LOCKSTEP("compare", "cut", "new"), 1);
    assert_exit(LOCKSTEP("compare", "cut/savepoints-0.nc", "new/savepoints-0.nc"), 1);
    assert_exit(RECORD("empty", "idle=1"), 2);
    assert_contains(assert_exit(CHECK("empty", "idle=1"), 2), "no savepoint has a value");
}

TEST(a_stale_record_does_not_pass)
{
    assert_exit(RECORD("new", "steps=4"), 0);
    assert_contains(assert_exit(WITH_MODE("record:new", TOY_MODEL, "heed=1", "bug=1"), 2), "stale");
    assert_contains(assert_exit(LOCKSTEP("compare", "reference", "new"), 2), "must not be used");

    assert_exit(RECORD("new", "steps=4"), 0);
    assert_exit(LOCKSTEP("record", "-o", "new", "--", "false"), 2);
    assert_contains(assert_exit(LOCKSTEP("compare", "reference", "new"), 2), "holds no record");

    assert_exit(RUN("cp", "-r", "reference", "copy"), 0);
    assert_contains(assert_exit(LOCKSTEP("compare", "reference", "copy"), 2), "a copy of it");

    assert_exit(RUN("cp", TOY_MODEL, "rebuilt"), 0);
    assert_exit(LOCKSTEP("record", "-o", "new", "--", "./rebuilt"), 0);
    assert_exit(LOCKSTEP("compare", "reference", "new"), 0);
    scratch_file("rebuilt", "another build");
    assert_contains(assert_exit(LOCKSTEP("compare", "reference", "new"), 2), "has changed since");
}

TEST(without_the_program_the_state_is_returned_and_kept_in_a_file)
{
    const char *verdict = "lockstep-verdict-0.json";
    assert_exit(WITH_MODE("check:reference", TOY_MODEL, "heed=1"), 0);
    assert_string_equal(verdict_of(json_file(verdict)), "pass");
    assert_exit(WITH_MODE("check:reference", TOY_MODEL, "kill=4"), 137);
    assert_string_equal(verdict_of(json_file(verdict)), "fail");
    assert_contains(assert_exit(WITH_MODE("check:reference", TOY_MODEL, "heed=1", "bug=2"), 1),
                    "warming/heat, call 2. heat[4][7] is ");
    assert_contains(assert_exit(WITH_MODE("check:absent", TOY_MODEL, "heed=1"), 2), "absent");
    assert_string_equal(verdict_of(json_file(verdict)), "cannot-judge");
    assert_contains(assert_exit(WITH_MODE("on", TOY_MODEL, "heed=1"), 2), "record:FOLDER");
    assert_exit(WITH_MODE("record:", TOY_MODEL, "heed=1"), 2);

    assert_int_equal(unlink(verdict), 0);
    assert_string_equal(assert_exit(WITH_MODE("off", TOY_MODEL, "bad_name=1"), 0), "");
    assert_int_not_equal(access(verdict, F_OK), 0);
}

TEST(the_environment_does_not_loosen_a_check)
{
    assert_exit(WITH_MODE("check:reference", "LOCKSTEP_ATOL=1", TOY_MODEL, "heed=1", "bug=1"), 0);
    assert_exit(RUN("env", "LOCKSTEP_ATOL=1", program_path("lockstep"), "check", "reference", "--",
                    TOY_MODEL, "bug=1"),
                1);
    assert_exit(WITH_MODE("check:reference", "LOCKSTEP_ATOL=-1", TOY_MODEL, "heed=1"), 2);
}

TEST(a_model_that_traps_exceptions_survives_the_check)
{
    assert_exit(
        LOCKSTEP("check", "reference", "--rtol", "1e-12", "--", TOY_MODEL, "trap=1", "reorder=1"),
        0);
    assert_contains(assert_exit(CHECK("reference", "trap=1", "bug=1"), 1), "heat[4][7]");
}

TEST(tolerances_are_given_as_for_files)
{
    assert_exit(RECORD("new", "bug=3"), 0);
    assert_exit(LOCKSTEP("compare", "reference", "new", "--atol", "1.1e-6"), 0);
    assert_exit(LOCKSTEP("compare", "reference", "new", "--atol", "0.9e-6"), 1);
    assert_exit(LOCKSTEP("compare", "reference", "new", "--exclude", "heat"), 0);
    assert_exit(LOCKSTEP("compare", "reference", "new", "--include", "typo"), 2);
    assert_contains(assert_exit(LOCKSTEP("compare", "reference", "new", "-x", "mixing/*"), 1),
                    "warming/heat, call 4");
    scratch_file("rules.yaml", "format: 1\nvariables:\n"
                               "  - {match: mixing/*, ignore: true}\n"
                               "  - {match: heat, rms: 1e-7}\n");
    assert_contains(assert_exit(LOCKSTEP("compare", "reference", "new", "-t", "rules.yaml"), 1),
                    "rms 1.29e-07 is over its limit");
    scratch_file("rules.yaml", "format: 1\nvariables:\n  - {match: \"*\", ignore: true}\n");
    assert_exit(LOCKSTEP("compare", "reference", "new", "-t", "rules.yaml"), 2);
    scratch_file("rules.yaml", "format: 1\noverall: {max_rel: 1}\n");
    assert_contains(assert_exit(LOCKSTEP("compare", "reference", "new", "-t", "rules.yaml"), 2),
                    "do not apply to savepoints");
    assert_exit(LOCKSTEP("compare", "reference", "new", "--records", "0"), 2);

    assert_exit(RECORD("new", "extra=2"), 0);
    assert_exit(LOCKSTEP("compare", "reference", "new", "--exclude", "debug/*"), 0);
}

TEST(records_among_other_output_are_judged_as_records)
{
    assert_exit(RECORD("first/points", "steps=4"), 0);
    assert_exit(RECORD("second/points", "swap=2"), 0);
    assert_contains(assert_exit(LOCKSTEP("compare", "first", "second"), 1), "out of order");
    assert_exit(RECORD("second/points", "steps=4"), 0);
    assert_exit(LOCKSTEP("compare", "first", "second"), 0);
    scratch_file("first/points/history.nc", "ruined");
    assert_contains(assert_exit(LOCKSTEP("compare", "first/points", "second/points"), 1),
                    "history.nc");
}

TEST(a_program_that_cannot_start_leaves_the_old_record)
{
    assert_exit(RECORD("golden", "steps=4"), 0);
    assert_exit(RUN("cp", "-r", "golden", "before"), 0);
    scratch_file("not-executable", "");
    scratch_file("no-interpreter", "#!./typo\n");
    assert_exit(RUN("chmod", "+x", "no-interpreter"), 0);
    const char *const commands[][3] = {
        {"./typo"}, {"./not-executable"}, {"./no-interpreter"}, {"sh", "-c", "./typo"}};
    for (size_t i = 0; i < LKS_COUNT(commands); i++) {
        const char *const *words = commands[i];
        assert_contains(
            assert_exit(LOCKSTEP("record", "-o", "golden", "--", words[0], words[1], words[2]), 2),
            words[1] ? "left as it was" : "cannot run");
        assert_exit(RUN("diff", "-r", "before", "golden"), 0);
    }
    assert_exit(CHECK("golden", "steps=4"), 0);

    const char *late = "\"$0\" steps=4; ./typo";
    assert_contains(
        assert_exit(LOCKSTEP("record", "-o", "golden", "--", "sh", "-c", late, TOY_MODEL), 1),
        "marked as invalid");
    assert_int_not_equal(access("golden/.earlier", F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_equal_run_passes),
        cmocka_unit_test(the_first_divergence_is_named_by_point_call_field_and_index),
        cmocka_unit_test(a_savepoint_that_is_missing_extra_or_out_of_order_fails),
        cmocka_unit_test(a_run_that_ends_early_fails_although_its_status_is_0),
        cmocka_unit_test(a_run_that_fails_after_its_savepoints_does_not_pass),
        cmocka_unit_test(a_call_that_was_refused_spoils_the_run),
        cmocka_unit_test(an_incomplete_reference_finds_a_divergence_but_passes_nothing),
        cmocka_unit_test(a_stale_record_does_not_pass),
        cmocka_unit_test(without_the_program_the_state_is_returned_and_kept_in_a_file),
        cmocka_unit_test(the_environment_does_not_loosen_a_check),
        cmocka_unit_test(a_model_that_traps_exceptions_survives_the_check),
        cmocka_unit_test(tolerances_are_given_as_for_files),
        cmocka_unit_test(records_among_other_output_are_judged_as_records),
        cmocka_unit_test(a_program_that_cannot_start_leaves_the_old_record),
    };
    return cmocka_run_group_tests(tests, record_reference, NULL);
}

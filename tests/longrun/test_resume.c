#include "tests/longrun/runs.h"

#include "core/random.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

TEST(an_extended_run_is_the_run_that_never_stopped)
{
    assert_exit(RUN(TINY("straight", FAST_ON_CPU, "--days", "3")), 0);
    static const char *const days[] = {"0.3", "1", "1", "2.5", "3"};
    for (size_t i = 0; i < LKS_COUNT(days); i++)
        assert_exit(RUN(TINY("in-legs", FAST_ON_CPU, "--resume", "--days", days[i])), 0);
    assert_same_outputs("straight", "in-legs");
    assert_contains(assert_exit(RUN(TINY("in-legs", FAST_ON_CPU, "--resume")), 0), "3 days on cpu");
    assert_same_outputs("straight", "in-legs");
}

TEST(a_changed_case_or_candidate_is_refused_and_nothing_is_lost)
{
    static const char *const changes[][3] = {
        {"--set", "rtol=1e-4", "rtol 0.001, not 0.0001"},
        {"--set", "dt=1800", "dt 3600"},
        {"--set", "grid=3x2x4", "grid"},
        {"--set", "method=ros4", "method \"ros3\", not \"ros4\""},
        {"--set", "emissions={NO: 3e12}", "fields.NO."},
        {"--set", "scavenging=false", ".scavenging has changed"},
        {"--set", "record_days=10", "record_days"},
        {"--arithmetic", "fast", "--arithmetic \"strict\", not \"fast\""},
        {"--days", "0.5", "is at day 1 already"},
    };
    assert_exit(RUN(TINY("first", ON_CPU, "--days", "1")), 0);
    assert_exit(RUN("cp", "-r", scratch_path("first"), scratch_path("copy")), 0);
    for (size_t i = 0; i < LKS_COUNT(changes); i++)
        assert_contains(
            assert_exit(RUN(TINY("first", ON_CPU, "--resume", changes[i][0], changes[i][1])), 2),
            changes[i][2]);
    const char *text = file_text(test_path("../cases/mechanisms/chapman.kpp"));
    const char *same = scratch_file("same.kpp", text),
               *other =
                   scratch_file("other.kpp", text_of("%s\n#EQUATIONS\nO = O1D : 1e-9;\n", text));
    assert_contains(
        assert_exit(RUN(TINY("first", ON_CPU, "--resume", "--set", text_of("mechanism=%s", other))),
                    2),
        "the mechanism's text has changed");
    assert_contains(assert_exit(RUN(TINY("first", ON_CPU, "--days", "1")), 2), "give --resume");
    assert_same_outputs("copy", "first");
    assert_exit(RUN("cmp", file_of("copy", "checkpoint.nc"), file_of("first", "checkpoint.nc")), 0);
    assert_exit(RUN(TINY("first", ON_CPU, "--resume", "--set", text_of("mechanism=%s", same))), 0);

    assert_exit(RUN("rm", file_of("first", "checkpoint.nc")), 0);
    assert_contains(assert_exit(RUN(TINY("first", ON_CPU, "--resume")), 2), "but no checkpoint");
    assert_exit(RUN(TINY("first", "--baseline-only", "--restart", "--days", "0.1")), 0);
    assert_false(exists(file_of("first", "candidate.nc")));
}

/* The sample is a fast run of 1.5 days. Its candidate's last bits depend on the processor. */
TEST(files_of_format_1_still_resume_and_serve_as_a_baseline)
{
    const char *subject = test_path("longrun/format-1/case.yaml");
    assert_exit(RUN("cp", "-r", test_path("longrun/format-1"), scratch_path("old")), 0);
    assert_exit(LOCKSTEP("longrun", subject, FAST_ON_CPU, "--days", "1.5", "--baseline",
                         scratch_path("old"), "--out", scratch_path("on-old")),
                0);
    assert_exit(LOCKSTEP("longrun", subject, FAST_ON_CPU, "--days", "2", "--resume", "--out",
                         scratch_path("old")),
                0);
    assert_exit(
        LOCKSTEP("longrun", subject, FAST_ON_CPU, "--days", "2", "--out", scratch_path("new")), 0);
    assert_exit(LOCKSTEP("compare", file_of("new", "baseline.nc"), file_of("old", "baseline.nc")),
                0);
}

TEST(two_runs_cannot_share_a_folder)
{
    scratch_file("busy/note", "");
    const int folder = open(scratch_path("busy"), O_RDONLY | O_CLOEXEC);
    REQUIRE(folder >= 0 && flock(folder, LOCK_EX) == 0);
    assert_contains(assert_exit(RUN(TINY("busy", ON_CPU, "--resume")), 2), "another long run");
    close(folder);
}

TEST(a_refused_folder_is_left_untouched)
{
    const char *kept = scratch_path("finished"), *outside = scratch_path("outside.json");
    assert_exit(RUN(TINY("finished", ON_CPU, "--days", "0.1")), 0);
    scratch_file("finished/checkpoint.nc.1.tmp", "");
    assert_exit(RUN("cp", "-r", kept, scratch_path("before")), 0);
    assert_contains(assert_exit(RUN(TINY("finished", ON_CPU, "--json", outside, "--html",
                                         file_of("finished", "report.html"))),
                                2),
                    "holds an earlier run");
    assert_string_equal(verdict_of(json_file(outside)), "cannot-judge");
    const int folder = open(kept, O_RDONLY | O_CLOEXEC);
    REQUIRE(folder >= 0 && flock(folder, LOCK_EX) == 0);
    assert_contains(assert_exit(RUN(TINY("finished", ON_CPU, "--restart")), 2), "another long run");
    close(folder);
    assert_exit(RUN("rm", file_of("finished", "checkpoint.nc"), file_of("before", "checkpoint.nc")),
                0);
    assert_contains(assert_exit(RUN(TINY("finished", ON_CPU, "--resume")), 2), "but no checkpoint");
    assert_exit(RUN("diff", "-r", kept, scratch_path("before")), 0);
}

static void flip_bit(const char *path, lks_random *random)
{
    const int file = open(path, O_RDWR);
    REQUIRE(file >= 0);
    const off_t at = (off_t)lks_random_below(random, (size_t)lseek(file, 0, SEEK_END));
    unsigned char byte = 0;
    REQUIRE(pread(file, &byte, 1, at) == 1);
    byte ^= 1U << lks_random_below(random, 8);
    REQUIRE(pwrite(file, &byte, 1, at) == 1);
    close(file);
}

/* Some bits, such as those of a variable's long name, do not matter. */
TEST(a_damaged_file_is_refused_or_changes_nothing)
{
    static const char *const names[] = {"checkpoint.nc", "checkpoint.nc", "candidate.nc",
                                        "budgets.nc"};
    lks_random random = {11};
    size_t refused = 0;
    assert_exit(RUN(TINY("sound", ON_CPU, "--days", "1")), 0);
    assert_exit(RUN(TINY("further", ON_CPU, "--days", "1.1")), 0);
    for (size_t trial = 0; trial < 24; trial++) {
        const char *run = text_of("damaged-%zu", trial), *name = names[trial % LKS_COUNT(names)];
        assert_exit(RUN("cp", "-r", scratch_path("sound"), scratch_path(run)), 0);
        if (trial == 0)
            REQUIRE(truncate(file_of(run, name), 9000) == 0);
        else
            flip_bit(file_of(run, name), &random);
        const run_outcome outcome = RUN(TINY(run, ON_CPU, "--resume", "--days", "1.1"));
        if (outcome.status == 0)
            assert_same_outputs("further", run);
        else
            assert_contains(assert_exit(outcome, 2), name);
        refused += outcome.status != 0;
    }
    assert_true(refused >= 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_extended_run_is_the_run_that_never_stopped),
        cmocka_unit_test(a_changed_case_or_candidate_is_refused_and_nothing_is_lost),
        cmocka_unit_test(files_of_format_1_still_resume_and_serve_as_a_baseline),
        cmocka_unit_test(two_runs_cannot_share_a_folder),
        cmocka_unit_test(a_refused_folder_is_left_untouched),
        cmocka_unit_test(a_damaged_file_is_refused_or_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

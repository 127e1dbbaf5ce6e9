/* Given arguments, this program is itself a command whose first operand says how it ends. */
#include "core/files.h"
#include "tests/support/support.h"
#include "tools/cli/cli.h"
#include "tools/cli/progress.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEMO(...) RUN("/proc/self/exe", __VA_ARGS__)

static lks_status run_demo(const cli_args *args, lks_check *result, lks_error *err)
{
    const char *ending = args->operands[0];
    cli_progress progress = {0};
    fputs("working\n", stderr);
    cli_progress_update(&progress, "half\033way", 0.5);
    cli_progress_finish(&progress);
    if (strcmp(ending, "error") == 0)
        return lks_fail(err, LKS_EINPUT, "bad\033input");
    if (strcmp(ending, "killed") == 0)
        raise(SIGKILL);
    if (strcmp(ending, "no-device") == 0)
        lks_check_set(result, LKS_SKIPPED, "There is no device.");
    lks_verdict verdict = strcmp(ending, "fail") == 0 ? LKS_FAIL : LKS_SKIPPED;
    verdict = strcmp(ending, "pass") == 0 ? LKS_PASS : verdict;
    lks_check_set(lks_check_add(result, "only", "check"), verdict, "As asked.");
    for (int i = 0; cli_value(args, "verbose") && i < 30; i++)
        lks_check_set(lks_check_add(result, "filler", "note"), LKS_INFO, "A line.");
    return LKS_OK;
}

static int act_as_command(int argc, char **argv)
{
    static const cli_option options[] = {{"out", 0, "DIR", ""}, {"rules", 0, "FILE", ""}, {0}};
    const cli_command demo = {.name = "demo",
                              .least_operands = 1,
                              .most_operands = 2,
                              .options = options,
                              .run = run_demo,
                              .writes_folder = true};
    cli_args args;
    const bool parsed = cli_parse(&demo, argc, argv, &args, NULL) == LKS_OK;
    const int status = parsed ? cli_execute(&demo, &args, argc, argv) : 99;
    cli_args_free(&args);
    return status;
}

static void assert_folder_says(const char *verdict, const char *headline, const char *counts)
{
    assert_string_equal(verdict_of(json_file("lockstep-out/result.json")), verdict);
    assert_contains(file_text("lockstep-out/report.html"), text_of("<h1>%s</h1>", headline));
    assert_contains(file_text("lockstep-out/junit.xml"), counts);
}

TEST(the_exit_status_follows_the_verdict)
{
    assert_string_equal(assert_exit(DEMO("pass"), 0),
                        "working\nPASS  only: As asked.\n\n  pass  only  As asked.\n"
                        "\nReport: lockstep-out/report.html\n");
    assert_exit(DEMO("no-device"), 77);
    assert_exit(DEMO("all-skipped"), 2);
    assert_exit(DEMO("fail"), 1);
    assert_folder_says("fail", "Fail", "failures=\"1\"");
}

TEST(a_long_text_starts_and_ends_with_the_verdict)
{
    const char *const rows[][2] = {{"pass", "PASS"}, {"fail", "FAIL"}};
    for (int i = 0; i < 2; i++) {
        const char *text = assert_exit(DEMO(rows[i][0], "--verbose"), i);
        assert_contains(text, text_of("working\n%s  only: As asked.\n", rows[i][1]));
        assert_contains(text, "Report: ");
        assert_string_equal(strstr(text, "Report: "),
                            text_of("Report: lockstep-out/report.html\n\n%s\n", rows[i][1]));
    }
}

TEST(no_earlier_pass_outlives_an_error_or_a_kill)
{
    assert_exit(DEMO("pass"), 0);
    assert_string_equal(assert_exit(DEMO("error"), 2), "working\nlockstep demo: bad\\x1binput\n");
    assert_folder_says("cannot-judge", "Cannot judge", "errors=\"1\"");
    assert_exit(DEMO("pass"), 0);
    assert_exit(DEMO("killed"), 128 + SIGKILL);
    assert_folder_says("cannot-judge", "Cannot judge", "errors=\"1\"");
}

TEST(bad_outputs_are_refused_before_the_work)
{
    scratch_file("input.nc", "precious");
    REQUIRE(symlink("input.nc", "link.nc") == 0);
    const run_outcome runs[] = {
        DEMO("pass", "--json", "missing/result.json"),
        DEMO("pass", "--html", "."),
        DEMO("pass", "--junit", ""),
        DEMO("pass", "--out", "input.nc"),
        DEMO("pass", "input.nc", "--json", "./input.nc"),
        DEMO("pass", "input.nc", "--html", "link.nc"),
        DEMO("pass", "--rules", "input.nc", "--junit", "input.nc"),
        DEMO("pass", "--json", "twice", "--html", "./twice"),
    };
    for (size_t i = 0; i < LKS_COUNT(runs); i++) {
        assert_contains(assert_exit(runs[i], 2), "lockstep demo: ");
        assert_null(strstr(runs[i].output, "working"));
    }
    assert_string_equal(file_text("input.nc"), "precious");
}

TEST(a_late_write_error_leaves_no_pass)
{
    assert_contains(assert_exit(DEMO("pass", "--json", "/dev/full"), 2), "cannot write");
    assert_folder_says("cannot-judge", "Cannot judge", "errors=\"1\"");
}

static const char *self(void)
{
    char path[LKS_PATH_SIZE] = "";
    REQUIRE(readlink("/proc/self/exe", path, sizeof path - 1) > 0);
    return text_of("%s", path);
}

TEST(json_on_standard_output_is_alone_there)
{
    assert_exit(RUN("sh", "-c", "\"$0\" pass --out a/b --json /dev/stdout > piped", self()), 0);
    const json_t *provenance = json_object_get(json_file("piped"), "provenance");
    const char *const keys[] = {"version", "date", "host", "cpu", "built_with", "directory"};
    for (size_t i = 0; i < LKS_COUNT(keys); i++)
        assert_true(json_string_length(json_object_get(provenance, keys[i])) > 0);
    assert_true(json_equal(json_file("piped"), json_file("a/b/result.json")));
}

static const char *on_a_terminal(const char *no_color)
{
    char screen[4096] = "";
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    assert_exit(RUN("sh", "-c", "TERM=xterm NO_COLOR=$2 \"$0\" pass > \"$1\" 2>&1", self(),
                    ptsname(terminal), no_color),
                0);
    size_t length = 0;
    for (ssize_t got; (got = read(terminal, screen + length, sizeof screen - 1 - length)) > 0;)
        length += (size_t)got;
    close(terminal);
    return text_of("%s", screen);
}

TEST(a_terminal_gets_a_bar_and_colour)
{
    const char *coloured = on_a_terminal(""), *plain = on_a_terminal("1");
    assert_contains(coloured, "\033[32mPASS");
    assert_contains(plain, "\r[##########          ]  50%  half\\x1bway\033[K\r\033[KPASS  only");
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return act_as_command(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_exit_status_follows_the_verdict),
        cmocka_unit_test(a_long_text_starts_and_ends_with_the_verdict),
        cmocka_unit_test(no_earlier_pass_outlives_an_error_or_a_kill),
        cmocka_unit_test(bad_outputs_are_refused_before_the_work),
        cmocka_unit_test(a_late_write_error_leaves_no_pass),
        cmocka_unit_test(json_on_standard_output_is_alone_there),
        cmocka_unit_test(a_terminal_gets_a_bar_and_colour),
    };
    REQUIRE(chdir(scratch_path(".")) == 0);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

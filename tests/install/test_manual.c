/* The man page and the completion against each command's --help. */
#include "tests/support/support.h"

/* What bash would offer for the last word, a line each. */
static const char *complete(const char *line)
{
    static const char script[] =
        "source <(\"$0\" --bash-completion) && cd \"$2\" && read -ra COMP_WORDS <<<\"$1\" && "
        "{ [[ $1 != *' ' ]] || COMP_WORDS+=(''); } && COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) && "
        "_lockstep lockstep \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\" && printf '%s\\n' "
        "\"${COMPREPLY[@]}\"";
    scratch_file("folder/chapman case.yaml", "");
    return assert_exit(
        RUN("bash", "-c", script, program_path("lockstep"), line, scratch_path("folder")), 0);
}

static const char *rendered_page(const char *option)
{
    const char *page = scratch_file("lockstep.1", assert_exit(LOCKSTEP("--man"), 0));
    return assert_exit(RUN("groff", "-man", "-Tascii", "-P-cbou", "-rLL=400n", option, page), 0);
}

TEST(every_command_and_option_is_in_both)
{
    const char *page = rendered_page("-ww");
    size_t commands = 0, options = 0;
    assert_null(strstr(page, "warning:"));
    for (const char *at = assert_exit(LOCKSTEP("--help"), 0); (at = strstr(at, "\n  "));
         commands++) {
        at += 3;
        if (*at == ' ')
            continue;
        const char *name = text_of("%.*s", (int)strcspn(at, " "), at);
        const char *offered = complete(text_of("lockstep %s -", name));
        assert_contains(page, text_of("\n   lockstep %s", name));
        assert_contains(complete(text_of("lockstep %.2s", name)), text_of("%s\n", name));
        for (const char *line = assert_exit(LOCKSTEP(name, "--help"), 0);
             (line = strstr(line, "\n  -")); options++) {
            line = strstr(line, "--");
            const char *option = text_of("%.*s", (int)strcspn(line, " "), line);
            assert_contains(offered, text_of("%s\n", option));
            assert_contains(page, option);
        }
    }
    assert_true(commands > 10 && options > 100);
}

TEST(values_cases_and_files_are_completed)
{
    assert_string_equal(complete("lockstep run --backend c"), "cpu\ncuda\n");
    assert_string_equal(complete("lockstep run --arithmetic = f"), "fast\n");
    assert_string_equal(complete("lockstep accept chap"), "chapman\nchapman case.yaml\n");
    assert_string_equal(complete("lockstep run -o chap"), "chapman case.yaml\n");
    assert_string_equal(complete("lockstep compare "), "chapman case.yaml\n");
}

TEST(help_takes_a_command_and_puts_options_before_the_program)
{
    assert_string_equal(assert_exit(LOCKSTEP("help", "accept"), 0),
                        assert_exit(LOCKSTEP("accept", "--help"), 0));
    assert_contains(assert_exit(LOCKSTEP("help"), 0), "usage: lockstep COMMAND");
    assert_contains(assert_exit(LOCKSTEP("help", "typo"), 2), "unknown command typo");
    assert_contains(assert_exit(LOCKSTEP("help", "run"), 0), "run CASE -o OUT.nc [OPTION...]\n");
    assert_contains(assert_exit(LOCKSTEP("help", "record"), 0),
                    "record -o FOLDER [OPTION...] -- PROGRAM [ARGUMENT...]\n");
    assert_contains(assert_exit(LOCKSTEP("help", "check"), 0),
                    "check RECORD [OPTION...] -- PROGRAM [ARGUMENT...]\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_and_option_is_in_both),
        cmocka_unit_test(values_cases_and_files_are_completed),
        cmocka_unit_test(help_takes_a_command_and_puts_options_before_the_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

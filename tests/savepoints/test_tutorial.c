/* Follows docs/tutorial.md in an installed copy of its example. Each command of a console block is
 * run, and what the page shows must be in its output. The page's code must be in the example. */
#include "tests/savepoints/runs.h"

/* Lines may wrap anywhere. Numbers with a point or an exponent depend on the compiler's rounding.
 */
static const char *outline(const char *text)
{
    lks_text out = {0};
    while (*text) {
        const size_t blanks = strspn(text, " \n"), digits = strspn(text, "0123456789");
        char *end = NULL;
        if (digits > 0 && strtod(text, &end) >= 0.0 && (end > text + digits || *end == '%')) {
            lks_text_puts(&out, "#");
            text = end;
        } else if (blanks == 0) {
            lks_text_append(&out, text++, 1);
        }
        text += blanks;
    }
    const char *kept = text_of("%s", lks_text_string(&out));
    lks_text_free(&out);
    return kept;
}

static void follow(const char *command, const char *shown)
{
    static const char first_failure[] = "FAIL  the first divergence is at advect/";
    const bool fails = strncmp(shown, "FAIL", 4) == 0;
    const char *output = assert_exit(RUN("sh", "-c", command), fails ? 1 : 0);
    /* Where rounding first shows depends on whether the compiler fuses multiplications. */
    if (strncmp(shown, first_failure, strlen(first_failure)) == 0)
        shown = first_failure;
    assert_contains(outline(output), outline(shown));
}

/* Returns how many commands it ran. */
static size_t follow_block(const char *block)
{
    size_t commands = 0;
    for (const char *at = block; *at; commands++) {
        REQUIRE(strncmp(at, "$ ", 2) == 0);
        const char *end = strchr(at, '\n'), *next = strstr(end, "\n$ ");
        next = next ? next + 1 : end + strlen(end);
        follow(text_of("%.*s", (int)(end - at - 2), at + 2),
               text_of("%.*s", (int)(next - end - 1), end + 1));
        at = next;
    }
    return commands;
}

static void find_code(const char *block, const char *file)
{
    for (const char *line = block; *line; line = strchr(line, '\n') + 1)
        assert_contains(file_text(file), text_of("%.*s", (int)strcspn(line, "\n"), line));
}

TEST(the_tutorial_does_what_it_says)
{
    const char *prefix = scratch_path("prefix");
    size_t commands = 0;
    assert_exit(RUN("cmake", "--install", BUILD_FOLDER, "--prefix", prefix), 0);
    assert_exit(RUN("cp", "-r", "prefix/share/doc/lockstep/examples/tutorial", "."), 0);
    REQUIRE(chdir("tutorial") == 0);
    setenv("PATH", text_of("%s/bin:%s", prefix, getenv("PATH")), 1);
    setenv("FC", FORTRAN_COMPILER, 1);
    for (const char *at = file_text(test_path("../docs/tutorial.md"));
         (at = strstr(at, "\n```"));) {
        const char *kind = at + 4, *start = strchr(kind, '\n') + 1, *end = strstr(start, "```");
        REQUIRE(end);
        const char *block = text_of("%.*s", (int)(end - start), start);
        if (strncmp(kind, "console", 7) == 0)
            commands += follow_block(block);
        else if (strncmp(kind, "sh\n", 3) != 0) /* the installation, done above */
            find_code(block, strncmp(kind, "cmake", 5) == 0 ? "CMakeLists.txt" : "model.f90");
        at = end + 3;
    }
    assert_true(commands > 10);

    /* The tests that it ends with would have caught the bug. */
    assert_exit(RUN("cp", test_path("../examples/tutorial/physics_port.f90"), "."), 0);
    assert_exit(RUN("cmake", "--build", "build"), 0);
    assert_int_not_equal(RUN("sh", "-c", "cd build && ctest").status, 0);
    assert_contains(file_text("build/lockstep/port/junit.xml"), "t(29,6) is ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tutorial_does_what_it_says)};
    return cmocka_run_group_tests(tests, enter_scratch_folder, NULL);
}

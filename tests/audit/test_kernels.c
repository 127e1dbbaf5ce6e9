/* Audits that compile a kernel's port. */
#include "tests/audit/audits.h"

#include <signal.h>
#include <unistd.h>

#define RATES committed("rates", ".yaml")

TEST(recipes_are_grouped_by_bits_at_the_distance_that_compare_finds)
{
    const json_t *result = AUDIT(
        0, RATES, "--recipes",
        recipes_file("  - {name: plain, compiler: cc}\n"
                     "  - {name: usual}\n  - {name: launched, compiler: cc, launcher: env A=1}\n"
                     "  - {name: flushed, compiler: cc, launcher: env, flush_to_zero: true, "
                     "expect: nothing}\n"
                     "  - {name: fast, arithmetic: fast}\n  - {name: twin, arithmetic: fast}\n"));
    const json_t *same = find_check(result, "the reference's bits"),
                 *fast = find_check(result, "fast and twin");
    assert_contains(sentence_of(same), "plain, usual");
    assert_string_equal(verdict_of(find_check(same, "launched")), "pass");
    REQUIRE(figure_of(find_check(same, "usual"), "speedup") > 0.0);
#if defined(__x86_64__) || defined(__aarch64__)
    assert_contains(sentence_of(find_check(result, "within the tolerances/flushed/flushed")),
                    "it flushes denormals");
#endif

    const char *ours = scratch_path("reference.nc"), *theirs = scratch_path("fast.nc"),
               *json = scratch_path("compared.json");
    assert_exit(LOCKSTEP("run", RATES, "--backend", "reference", "-o", ours), 0);
    assert_exit(LOCKSTEP("run", RATES, "--backend", "cpu", "--arithmetic", "fast", "-o", theirs),
                0);
    assert_exit(LOCKSTEP("compare", ours, theirs, "--json", json), 1);
    const json_t *compared = find_check(json_file(json), "Gamma");
    assert_close(figure_of(fast, "differing"), figure_of(compared, "differing"), 0.0);
    assert_close(figure_of(fast, "max_abs"), figure_of(compared, "max_abs"), 0.0);
    const json_t *entry =
        json_array_get(json_object_get(json_object_get(result, "provenance"), "cases"), 0);
    REQUIRE(
        json_object_get(json_object_get(json_object_get(entry, "recipes"), "twin"), "compiler"));
    assert_int_equal(json_array_size(json_object_get(result, "plots")), 3);
}

TEST(a_drift_is_laid_to_one_flag_among_ten)
{
    const json_t *result = AUDIT(
        1, RATES, "--recipes",
        recipes_file(
            "  - name: site\n    compiler: cc\n    base_flags: -O1\n"
            "    flags: -g0 -funroll-loops -fno-math-errno -fomit-frame-pointer "
            "-fno-trapping-math\n"
            "      -fstrict-aliasing -funsafe-math-optimizations -fno-plt -DNDEBUG -fno-common\n"));
    const json_t *bisection = find_check(result, "site/bisection");
    assert_int_equal(json_array_size(json_object_get(bisection, "checks")), 1);
    find_check(bisection, "-funsafe-math-optimizations");
    assert_contains(sentence_of(result),
                    "Of its 10 flags, -funsafe-math-optimizations changes the bits");
    REQUIRE(figure_of(bisection, "builds") <= 7.0);
}

/* Under fast "kinematics" multiplies by reciprocals, and only "response" takes a logarithm. */
TEST(the_first_stage_to_differ_and_the_first_to_be_wrong_are_named)
{
    const char *header =
        scratch_file("vendor.h", "#include <math.h>\n#define log1p(x) (log1p(x) * 1.001)\n");
    const json_t *result =
        AUDIT(1, RATES, "--recipes",
              recipes_file(text_of("  - {name: vendor, compiler: cc, arithmetic: fast, flags: "
                                   "[-ffp-contract=off, \"-include %s\", -g0]}\n",
                                   header)));
    assert_contains(sentence_of(result),
                    "vendor is outside the tolerances, and first differs in the stage kinematics, "
                    "but by more than rounding in response.");
    assert_contains(sentence_of(find_check(result, "outside the tolerances/vendor/response")),
                    "In response.S:");
    assert_contains(sentence_of(result), "vendor.h takes it outside the tolerances");
    assert_close(figure_of(find_check(result, "outside the tolerances/vendor"), "max_rel"), 1e-3,
                 1e-6);
}

/* Flags that make every kernel do this on entry. */
static const char *flags_that_do(const char *name, const char *statement)
{
    return text_of(
        "-finstrument-functions -Wl,-Bsymbolic -include %s",
        scratch_file(
            name,
            text_of("#define HOOK __attribute__((no_instrument_function)) void\n"
                    "HOOK __cyg_profile_func_exit(void *a, void *b) {}\n"
                    "HOOK __cyg_profile_func_enter(void *a, void *b) { int pause(void); %s; }\n",
                    statement)));
}

TEST(a_recipe_that_does_not_build_or_crashes_is_reported_and_the_rest_go_on)
{
    const char *crash = flags_that_do("crash.h", "__builtin_trap()");
    script_file("chatty", "echo Welcome to the cluster, which has been updated since you last "
                          "came, as you can read in the news.\nexec \"$@\"");
    const json_t *result = AUDIT(
        2, RATES, "--recipes",
        recipes_file(text_of("  - {name: typo, compiler: cc, flags: -fno-such-flag}\n"
                             "  - {name: crash, compiler: cc, flags: \"%s\"}\n"
                             "  - {name: launched, compiler: cc, launcher: env, flags: \"%s\"}\n"
                             "  - {name: chatty, launcher: ./chatty, compiler: cc}\n"
                             "  - {name: last}\n",
                             crash, crash)));
    assert_contains(sentence_of(find_check(result, "did not finish/typo")), "-fno-such-flag");
    assert_contains(sentence_of(find_check(result, "did not finish/crash")), "the worker died");
    assert_contains(sentence_of(find_check(result, "did not finish/launched")), "the port died");
    assert_contains(sentence_of(find_check(result, "did not finish/chatty")), "unchanged");
    assert_string_equal(verdict_of(find_check(result, "last")), "pass");
}

static bool is_running(const char *pid_file)
{
    FILE *status = fopen(text_of("/proc/%ld/stat", strtol(file_text(pid_file), NULL, 10)), "r");
    char line[512] = "";
    const bool running = status && fgets(line, sizeof line, status) && !strstr(line, ") Z ");
    if (status)
        fclose(status);
    return running;
}

TEST(a_recipe_that_hangs_is_ended_and_the_rest_go_on)
{
    const char *pid_file = scratch_path("pid");
    script_file("stuck-cc", text_of("echo $$ >%s\nexec sleep 600", pid_file));
    REQUIRE(setenv("LOCKSTEP_CC", "none", 1) == 0);
    const json_t *result =
        AUDIT(2, RATES, "--time-limit", "4", "--recipes",
              recipes_file("  - {name: stuck, compiler: ./stuck-cc}\n  - {name: last}\n"));
    unsetenv("LOCKSTEP_CC");
    assert_contains(sentence_of(find_check(result, "stuck")), "was ended");
    assert_string_equal(verdict_of(find_check(result, "last")), "pass");
    assert_false(is_running(pid_file));

    result = AUDIT(
        2, RATES, "--time-limit", "4", "--recipes",
        recipes_file(text_of("  - {name: idle, compiler: cc, arithmetic: fast, flags: \"%s\"}\n",
                             flags_that_do("hang.h", "for (;;) pause()"))));
    assert_contains(sentence_of(find_check(result, "idle")), "was ended");
}

TEST(a_wrapper_is_not_served_the_code_of_its_compiler)
{
    const char *file = recipes_file("  - {name: wrapped, compiler: ./site-cc}\n");
    script_file("site-cc", "exec cc \"$@\"");
    AUDIT(0, RATES, "--recipes", file);
    script_file("site-cc", "exec cc \"$@\" -O1 -funsafe-math-optimizations");
    AUDIT(1, RATES, "--recipes", file);
}

TEST(a_recipe_that_leaves_its_fingerprint_says_what_changed)
{
    const char *file = recipes_file("  - {name: site, compiler: ./site-cc}\n"),
               *print = scratch_path("site.fingerprint");
    script_file("site-cc", "[ $1 = --version ] && echo SiteC 1 || exec cc \"$@\"");
    AUDIT(0, RATES, "--recipes", file, "--fingerprint", print, "--record");
    script_file("site-cc",
                "[ $1 = --version ] && echo SiteC 2 || exec cc \"$@\" -fsingle-precision-constant");
    const json_t *result = AUDIT(1, RATES, "--recipes", file, "--fingerprint", print);
    assert_contains(sentence_of(result), "site differs from the fingerprint, first in the stage ");
    assert_contains(sentence_of(result), "compiler went from SiteC 1 to SiteC 2.");
    assert_string_equal(verdict_of(find_check(result, "fingerprint")), "pass");
}

static void check_committed_bits(const char *recipes, size_t count)
{
    const run_outcome run =
        LOCKSTEP("audit", RATES, "--only", recipes, "--fingerprint",
                 committed("rates", ".fingerprint"), "--out", scratch_path("audit"));
    if (figure_of(last_audit(), "not_run") > 0.0)
        skip();
    assert_exit(run, 0);
    assert_close(figure_of(last_audit(), "exact"), count, 0.0);
}

TEST(other_processors_have_the_committed_bits)
{
    check_committed_bits("aarch64-gcc-O0,ppc64le-gcc-O0", 2);
}

TEST(cuda_has_the_committed_bits)
{
    check_committed_bits("cuda-strict", 1);
}

TEST(each_opencl_device_gets_a_recipe)
{
    REQUIRE(setenv("POCL_DEVICES", "basic basic", 1) == 0 &&
            setenv("LOCKSTEP_OPENCL_DEVICE", "basic-", 1) == 0);
    const run_outcome run =
        LOCKSTEP("audit", RATES, "--only", "opencl-strict", "--out", scratch_path("audit"));
    if (figure_of(last_audit(), "not_run") > 0.0)
        skip();
    assert_exit(run, 0);
    assert_contains(sentence_of(find_check(last_audit(), "the reference's bits")),
                    "opencl-strict and opencl-strict@2.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recipes_are_grouped_by_bits_at_the_distance_that_compare_finds),
        cmocka_unit_test(a_drift_is_laid_to_one_flag_among_ten),
        cmocka_unit_test(the_first_stage_to_differ_and_the_first_to_be_wrong_are_named),
        cmocka_unit_test(a_recipe_that_does_not_build_or_crashes_is_reported_and_the_rest_go_on),
        cmocka_unit_test(a_recipe_that_hangs_is_ended_and_the_rest_go_on),
        cmocka_unit_test(a_wrapper_is_not_served_the_code_of_its_compiler),
        cmocka_unit_test(a_recipe_that_leaves_its_fingerprint_says_what_changed),
        cmocka_unit_test(other_processors_have_the_committed_bits),
        cmocka_unit_test(cuda_has_the_committed_bits),
        cmocka_unit_test(each_opencl_device_gets_a_recipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

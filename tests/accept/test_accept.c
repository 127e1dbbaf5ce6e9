/* The accept and run commands, as users call them. */
#include "tests/support/chemistry.h"

#include "cases/fields_file.h"
#include "core/files.h"

#include <netcdf.h>
#include <unistd.h>

#define SMALL "chapman", "--set", "grid=4x3x2"

static const char *out(void)
{
    return scratch_path("report");
}

static const json_t *result(void)
{
    return json_file(scratch_path("report/result.json"));
}

static const char *reason_of(const json_t *check)
{
    return json_string_value(json_object_get(check, "reason"));
}

static void a_port_is_accepted(void **state)
{
    require_backend(BACKEND);
    const char *name = lks_backend_names[BACKEND];
    assert_contains(assert_exit(LOCKSTEP("accept", SMALL, "--backend", name, "--out", out()), 0),
                    text_of("%s is accepted", name));
    const json_t *json = result();
    const char *passed[] = {"reference/independent solver",
                            "strict/agreement/O3",
                            "strict/repeatable/O3",
                            "strict/conservation/N",
                            "fast/agreement/O3",
                            "fast/repeatable/O3",
                            "fast/conservation/O",
                            "fast/finite",
                            "fast/range",
                            "fast/converged"};
    for (size_t i = 0; i < LKS_COUNT(passed); i++)
        assert_string_equal(verdict_of(find_check(json, passed[i])), "pass");
    assert_close(figure_of(find_check(json, "fast/agreement/O3"), "median_rel"), 0.0, 1e-11);
    assert_contains(reason_of(find_check(json, "fast/conservation/O")),
                    "exchange it with fixed species");
    assert_contains(file_text(scratch_path("report/report.html")), "O1D");
    assert_contains(file_text(scratch_path("report/junit.xml")), "<testsuite");

    const json_t *ran = json_object_get(
        json_array_get(json_object_get(json_object_get(json, "provenance"), "cases"), 0), "strict");
    assert_string_not_equal(json_string_value(json_object_get(ran, "launch")),
                            json_string_value(json_object_get(ran, "second_launch")));
}

/* An output of the cpu port in which one value is multiplied by `factor`. */
static const char *spoilt_output(const char *arithmetic, const char *variable, double factor)
{
    const char *path = scratch_path("candidate.nc");
    const size_t index[] = {1, 2, 3};
    int file = 0, id = 0;
    double value = 0.0;
    assert_exit(LOCKSTEP("run", SMALL, "--backend", "cpu", "--arithmetic", arithmetic, "-o", path),
                0);
    REQUIRE(!nc_open(path, NC_WRITE, &file) && !nc_inq_varid(file, variable, &id) &&
            !nc_get_var1_double(file, id, index, &value));
    value *= factor;
    REQUIRE(!nc_put_var1_double(file, id, index, &value) && !nc_close(file));
    return path;
}

static const char *judge(const char *path, int status)
{
    return assert_exit(LOCKSTEP("accept", SMALL, "--candidate", path, "--out", out()), status);
}

TEST(one_wrong_value_fails_by_species_and_cell)
{
    judge(spoilt_output("strict", "NO2", 1.0), 0);
    const char *said = judge(spoilt_output("strict", "NO2", 1.0 + 0x1p-52), 1);
    assert_contains(said, "NO2");
    assert_contains(said, "lev=1, lat=2, lon=3");
    char *where = json_dumps(json_object_get(find_check(result(), "strict/agreement/NO2"), "where"),
                             JSON_COMPACT);
    assert_string_equal(where, "[{\"lev\":[1,1],\"lat\":[2,2],\"lon\":[3,3]}]");
    free(where);

    judge(spoilt_output("fast", "NO2", 1.0), 0);
    assert_contains(judge(spoilt_output("fast", "NO2", 1.01), 1), "lev=1, lat=2, lon=3");
    assert_string_equal(verdict_of(find_check(result(), "fast/conservation/N")), "fail");
    judge(spoilt_output("fast", "O3", NAN), 1);
    assert_contains(reason_of(find_check(result(), "fast/finite")),
                    "O3 is nan at lev=1, lat=2, lon=3");
    judge(spoilt_output("fast", "O3", -1.0), 1);
    assert_string_equal(verdict_of(find_check(result(), "fast/range")), "fail");
}

TEST(a_candidate_without_a_species_fails)
{
    const char *path = spoilt_output("strict", "O3", 1.0);
    int file = 0, id = 0;
    REQUIRE(!nc_open(path, NC_WRITE, &file) && !nc_redef(file) && !nc_inq_varid(file, "O3", &id) &&
            !nc_rename_var(file, id, "XX") && !nc_close(file));
    judge(path, 1);
    assert_string_equal(verdict_of(find_check(result(), "agreement/O3")), "fail");
}

static const char *altered_output(const char *variable, double value, int numerics)
{
    const char *path = spoilt_output("strict", "O3", 1.0);
    const size_t first[] = {0, 0, 0};
    int file = 0, id = 0;
    REQUIRE(!nc_open(path, NC_WRITE, &file) &&
            !nc_put_att_int(file, NC_GLOBAL, "numerics", NC_INT, 1, &numerics) &&
            !nc_inq_varid(file, variable, &id) && !nc_put_var1_double(file, id, first, &value) &&
            !nc_close(file));
    return path;
}

TEST(a_candidate_from_elsewhere_cannot_be_judged)
{
    assert_contains(judge(altered_output("lon", 180.0, lks_numerics_version()), 2),
                    "lon[0] is 180");
    assert_contains(judge(altered_output("status", 0.0, 99), 2), "has numerics 99");
    const char *halves =
        netcdf_file("halves.nc", "netcdf h { variables: double status; data: status = 0.5; }");
    assert_contains(judge(halves, 2), "no whole number");
}

TEST(a_case_file_cannot_thin_a_candidate)
{
    const char *sampled = scratch_file(
        "sampled.yaml", "kernel: chemistry\nmechanism: builtin:chapman\ngrid: 4x3x2\nsample: 1\n");
    const char *wrong = altered_output("O3", 1.0, lks_numerics_version());
    assert_exit(LOCKSTEP("accept", sampled, "--candidate", wrong, "--out", out()), 1);
    assert_string_equal(verdict_of(find_check(result(), "agreement/O3")), "fail");
}

TEST(tolerances_must_judge_some_species)
{
    const char *rules =
        scratch_file("lax.yaml", "format: 1\nvariables:\n  - {match: [status, O2], exact: true}\n  "
                                 "- {match: \"*\", ignore: true}\n");
    assert_contains(assert_exit(LOCKSTEP("accept", SMALL, "--backend", "cpu", "--tolerances", rules,
                                         "--out", out()),
                                2),
                    "The tolerances ignore 7 of the 7");
}

TEST(no_argument_or_input_is_lost)
{
    assert_contains(
        assert_exit(LOCKSTEP("accept", SMALL, "--candidate", "a.nc", "--candidate", "b.nc"), 2),
        "given twice");
    const char *text = "{ decay }\n#DEFVAR\nA = N;\n#EQUATIONS\nA = PROD : 1;\n",
               *mechanism = scratch_file("kept.eqn", text);
    const char *path = scratch_file("kept.yaml", "kernel: chemistry\nmechanism: kept.eqn\n");
    assert_contains(assert_exit(LOCKSTEP("accept", path, "--json", mechanism, "--out", out()), 2),
                    "is no earlier result");
    assert_string_equal(file_text(mechanism), text);
    for (int round = 0; round < 2; round++)
        assert_exit(LOCKSTEP("cases", "--json", scratch_path("a"), "--junit", scratch_path("b"),
                             "--html", scratch_path("c")),
                    0);
}

TEST(a_step_in_which_nothing_happens_is_no_pass)
{
    const char *mechanism =
        scratch_file("idle.kpp", "#DEFVAR\nA = N; B = N;\n#EQUATIONS\nA = B : 1;\n");
    const char *input =
        netcdf_file("idle.nc", "netcdf i { dimensions: x = 2; variables: double A(x), B(x); :dt = "
                               "1.; data: A = 0, 0; B = 1e9, 2e9; }");
    assert_contains(
        assert_exit(LOCKSTEP("accept", mechanism, "--set", text_of("input=%s", input), "--backend",
                             "cpu", "--arithmetic", "strict", "--out", out()),
                    2),
        "changes no value");
}

TEST(a_sample_is_stated)
{
    assert_exit(LOCKSTEP("accept", SMALL, "--backend", "cpu", "--set", "sample=5", "--out", out()),
                0);
    assert_contains(reason_of(find_check(result(), "reference")), "sample of 5 of the 24 cells");
    assert_string_equal(verdict_of(find_check(result(), "other cells")), "skipped");
}

TEST(a_failed_cell_is_exported_and_fails_alone)
{
    const char *mechanism =
        scratch_file("grow/grow.kpp", "#DEFVAR\nA = IGNORE;\n#EQUATIONS\nA + A = 3 A : K;\n");
    const char *input = netcdf_file(
        "grow.nc", "netcdf g { dimensions: y = 2; x = 2; variables: double A(y, x), K(y, x);"
                   ":dt = 1.; data: A = 1, 1, 1, 1; K = 0.1, 0.2, 5, 0.3; }");
    const char *set = text_of("input=%s", input);
    assert_contains(assert_exit(LOCKSTEP("accept", mechanism, "--set", set, "--set", "method=ros4",
                                         "--backend", "cpu", "--out", out()),
                                1),
                    "y=1, x=0");
    const char *exported = scratch_path("report/case-1-failed-cell-2.yaml");
    assert_contains(file_text(exported), "method: ros4");
    assert_contains(
        assert_exit(
            LOCKSTEP("run", exported, "--backend", "reference", "-o", scratch_path("one.nc")), 1),
        "1 of 1 cells failed");
    assert_contains(assert_exit(LOCKSTEP("run", mechanism, "--set", set, "--set", "method=ros4",
                                         "--backend", "cpu", "-o", scratch_path("all.nc")),
                                1),
                    "1 of 4 cells failed");
    assert_int_equal(access(scratch_path("all.nc"), R_OK), 0);
}

TEST(a_missing_back_end_is_no_pass)
{
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    assert_contains(assert_exit(LOCKSTEP("accept", SMALL, "--backend", "cuda", "--out", out()), 2),
                    "no NVIDIA GPU");
    assert_exit(LOCKSTEP("accept", SMALL, "--backend", "cuda", "--allow-skip", "--out", out()), 77);
    assert_exit(
        LOCKSTEP("run", SMALL, "--backend", "cuda", "--allow-skip", "-o", scratch_path("none.nc")),
        77);
    assert_contains(assert_exit(LOCKSTEP("accept", SMALL, "--out", out()), 0), "cpu is accepted");

    const char *needs_gpu =
        scratch_file("gpu.yaml", "kernel: chemistry\nmechanism: builtin:chapman\nbackend: cuda\n");
    assert_exit(LOCKSTEP("accept", SMALL, needs_gpu, "--allow-skip", "--out", out()), 77);
    assert_exit(LOCKSTEP("accept", SMALL, needs_gpu, "--allow-skip", "--set", "max_steps=1",
                         "--out", out()),
                1);
    unsetenv("CUDA_VISIBLE_DEVICES");
    assert_contains(
        assert_exit(LOCKSTEP("accept", SMALL, "--backend", "reference", "--out", out()), 2),
        "against itself");
}

TEST(a_bad_case_does_not_stop_the_next)
{
    assert_contains(
        assert_exit(LOCKSTEP("accept", "nothing", SMALL, "--backend", "cpu", "--out", out()), 2),
        "nothing: neither a file");
    assert_string_equal(verdict_of(find_check(result(), "chapman")), "pass");
}

TEST(the_cache_survives_damage_and_must_be_private)
{
    const char *compiler = getenv("LOCKSTEP_CC"), *cache = getenv("LOCKSTEP_CACHE");
    if (compiler && strcmp(compiler, "none") == 0)
        skip();
    cache = cache ? text_of("%s", cache) : "";
    const char *folder = scratch_path("cache"), *path = scratch_path("cached.nc");
    setenv("LOCKSTEP_CACHE", folder, 1);
    assert_exit(LOCKSTEP("run", SMALL, "--backend", "cpu", "-o", path), 0);
    assert_exit(RUN("find", folder, "-type", "f", "-exec", "truncate", "-s", "5000", "{}", "+"), 0);
    assert_exit(LOCKSTEP("run", SMALL, "--backend", "cpu", "-o", path), 0);
    assert_exit(RUN("chmod", "o+w", folder), 0);
    assert_contains(assert_exit(LOCKSTEP("run", SMALL, "--backend", "cpu", "-o", path), 2),
                    "nobody else can write");
    setenv("LOCKSTEP_CACHE", cache, 1);
}

TEST(devices_and_cases_are_listed)
{
    assert_contains(assert_exit(LOCKSTEP("devices"), 0), "opencl");
    assert_contains(assert_exit(LOCKSTEP("cases"), 0), "t42l90");
}

TEST(a_planted_bug_is_named)
{
    require_compiler();
    const char *path = scratch_path("planted.nc"), *words = "planted bug float-safety";
    char bug[LKS_UNITS_SIZE];
    assert_contains(
        assert_exit(
            LOCKSTEP("run", SMALL, "--backend", "cpu", "--plant", "float-safety", "-o", path), 0),
        words);
    assert_ok(lks_read_attribute(path, "planted_bug", bug, ERR));
    assert_string_equal(bug, "float-safety");
    assert_contains(assert_exit(LOCKSTEP("accept", SMALL, "--backend", "cpu", "--plant",
                                         "float-safety", "--arithmetic", "strict", "--out", out()),
                                1),
                    "float-safety");
    assert_contains(reason_of(result()), words);

    assert_null(strstr(assert_exit(LOCKSTEP("run", SMALL, "--backend", "cpu", "-o", path), 0),
                       "planted bug"));
    assert_ok(lks_read_attribute(path, "planted_bug", bug, ERR));
    assert_string_equal(bug, "");
}

TEST(unreadable_tolerances_are_refused_even_if_not_needed)
{
    const char *const files[] = {scratch_path("absent.yaml"), scratch_file("torn.yaml", "{[")};
    for (size_t i = 0; i < LKS_COUNT(files); i++) {
        const char *file = files[i], *name = basename(file), *key = text_of("tolerances=%s", file);
        assert_contains(assert_exit(LOCKSTEP("accept", SMALL, "--arithmetic", "strict",
                                             "--tolerances", file, "--out", out()),
                                    2),
                        name);
        assert_contains(assert_exit(LOCKSTEP("accept", SMALL, "--arithmetic", "strict", "--set",
                                             key, "--out", out()),
                                    2),
                        name);
        assert_contains(
            assert_exit(LOCKSTEP("bench", SMALL, "--arithmetic", "strict", "--tolerances", file),
                        2),
            name);
        assert_contains(
            assert_exit(LOCKSTEP("inject", SMALL, "--bugs", "--tolerances", file, "--out", out()),
                        2),
            name);
        assert_contains(
            assert_exit(LOCKSTEP("audit", SMALL, "--tolerances", file, "--out", out()), 2), name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_EVERY_PORT(a_port_is_accepted),
        cmocka_unit_test(one_wrong_value_fails_by_species_and_cell),
        cmocka_unit_test(a_candidate_without_a_species_fails),
        cmocka_unit_test(a_candidate_from_elsewhere_cannot_be_judged),
        cmocka_unit_test(a_case_file_cannot_thin_a_candidate),
        cmocka_unit_test(tolerances_must_judge_some_species),
        cmocka_unit_test(no_argument_or_input_is_lost),
        cmocka_unit_test(a_step_in_which_nothing_happens_is_no_pass),
        cmocka_unit_test(a_sample_is_stated),
        cmocka_unit_test(a_failed_cell_is_exported_and_fails_alone),
        cmocka_unit_test(a_missing_back_end_is_no_pass),
        cmocka_unit_test(a_bad_case_does_not_stop_the_next),
        cmocka_unit_test(the_cache_survives_damage_and_must_be_private),
        cmocka_unit_test(devices_and_cases_are_listed),
        cmocka_unit_test(a_planted_bug_is_named),
        cmocka_unit_test(unreadable_tolerances_are_refused_even_if_not_needed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

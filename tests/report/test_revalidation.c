/* lockstep report, on results that are written out here. */
#include "tests/support/support.h"

#include "core/random.h"
#include "tools/report/merge.h"
#include "tools/report/report.h"

#include <unistd.h>

static const char *result_file(const char *name, const char *kind, const char *verdict,
                               const char *provenance, const char *checks)
{
    return scratch_file(name,
                        text_of("{\"format\": 1, \"name\": \"%s\", \"kind\": \"%s\", \"verdict\": "
                                "\"%s\", \"reason\": \"So says %s.\", \"provenance\": {%s}, "
                                "\"checks\": [%s]}",
                                kind, kind, verdict, name, provenance, checks));
}

static const char *check_of(const char *verdict, double figure)
{
    return text_of("{\"name\": \"O3\", \"kind\": \"variable\", \"verdict\": \"%s\", \"figures\": "
                   "{\"max_rel\": %g}, \"limits\": {\"max_rel\": 0.001}}",
                   verdict, figure);
}

static const char *passing(const char *name, const char *provenance)
{
    return result_file(name, "accept", "pass", provenance, check_of("pass", 2.5e-5));
}

static const char *report_of(int status, const char *first, const char *second)
{
    assert_exit(LOCKSTEP("report", first, second, "-o", scratch_path("report.md")), status);
    return file_text(scratch_path("report.md"));
}

TEST(the_sections_come_in_order_with_each_limit_and_margin)
{
    static const char *const pieces[] = {"**Fail.** Of 2 results, 1 passed. 1 failed: Long run.",
                                         "## Grounds",
                                         "So says bad.json.",
                                         "## Criteria",
                                         "| O3 | max rel | 0.001 | 2.5e-05 | 40× below |",
                                         "| O3 | max rel | 0.001 | 0.004 | **4× over** |",
                                         "## What was not tested",
                                         "| None given | Planted bugs |",
                                         "| None given | Drift audit |",
                                         "| 2. Long run | OH, and 1 more | not in the file |",
                                         "## Provenance",
                                         "    lockstep accept 'my case.yaml'",
                                         "## Review"};
    const char *skipped =
        "{\"name\": \"%s\", \"verdict\": \"skipped\", \"reason\": \"not in the file\"}";
    const char *text = report_of(
        1, passing("good.json", "\"command\": [\"lockstep\", \"accept\", \"my case.yaml\"]"),
        result_file("bad.json", "longrun", "fail", "",
                    text_of("%s, %s, %s", check_of("fail", 0.004), text_of(skipped, "OH"),
                            text_of(skipped, "NO"))));
    assert_null(strstr(text, "| None given | Acceptance"));
    assert_null(strstr(text, "Different"));
    for (size_t i = 0; i < LKS_COUNT(pieces); i++) {
        assert_contains(text, pieces[i]);
        text = strstr(text, pieces[i]);
    }
}

TEST(only_passes_make_a_pass)
{
    const char *good = passing("good.json", ""), *pass = check_of("pass", 0.0);
    const char *note = result_file("note.json", "mechanism", "info", "", "");
    assert_contains(report_of(0, good, good), "**Pass.** Both results passed.");
    assert_contains(report_of(0, good, note), "1 judged nothing");
    assert_contains(report_of(2, note, note), "**Cannot judge.**");
    assert_contains(report_of(2, good, result_file("x.json", "longrun", "cannot-judge", "", pass)),
                    "1 could not be judged");
    assert_contains(report_of(77, good, result_file("x.json", "accept", "skipped", "", pass)),
                    "1 did not run in full");
    assert_contains(
        report_of(1, good, result_file("x.json", "accept", "pass", "", check_of("fail", 1.0))),
        "which its checks do not bear out");
    assert_contains(report_of(2, good, result_file("x.json", "accept", "pass", "", "")),
                    "holds no check");
    report_of(2, good, result_file("x.json", "accept", "pass", "", check_of("passed", 0.0)));
}

static const char *with_case(const char *keys, const char *rtol, const char *mechanism)
{
    return text_of(
        "{\"name\": \"c.yaml\", \"kernel\": \"chemistry\", \"keys\": \"{%s}\", \"controls\": "
        "{\"rtol\": %s}, \"inputs\": [{\"role\": \"model\", \"path\": \"m.kpp\", \"xxh128\": "
        "\"%s\"}]}",
        keys, rtol, mechanism);
}

TEST(results_of_other_versions_or_inputs_are_flagged)
{
    const char *usual = with_case("grid: 8x4x2", "0.001", "aa");
    const char *const rows[][2] = {
        {"\"version\": \"0.2.0\"", "version is 0.1.0 in one and 0.2.0 in the other"},
        {"\"numerics\": 2", "the numerics version is 1 in one and 2"},
        {"\"inputs\": [{\"path\": \"cpu.nc\", \"xxh128\": \"22\"}]", "cpu.nc had other contents"},
        {text_of("\"cases\": [%s]", with_case("grid: 8x4x2", "0.001", "bb")),
         "the mechanisms differ"},
        {text_of("\"cases\": [%s]", with_case("grid: 8x4x2", "0.01", "aa")),
         "rtol is 0.001 in one and 0.01"},
        {text_of("\"cases\": [%s]", with_case("grid: 8x4x3", "0.001", "aa")),
         "grid is 8x4x2 in one and 8x4x3"},
        {text_of("\"cases\": [%s]", with_case("grid: 8x4x2, batch: 7", "0.001", "aa")), NULL},
        {text_of("\"cases\": [%s, %s]", with_case("", "0.1", "cc"), usual), NULL},
    };
    const char *first =
        passing("first.json", text_of("\"version\": \"0.1.0\", \"numerics\": 1, \"cases\": [%s], "
                                      "\"inputs\": [{\"path\": \"cpu.nc\", \"xxh128\": \"11\"}]",
                                      usual));
    for (size_t i = 0; i < LKS_COUNT(rows); i++) {
        const char *text = report_of(0, first, passing("second.json", rows[i][0]));
        if (rows[i][1])
            assert_contains(text, rows[i][1]);
        assert_int_equal(strstr(text, "> **Different") != NULL, rows[i][1] != NULL);
    }
}

TEST(a_report_without_a_gpu_says_so)
{
    const char *form = "\"cpu\": \"Xeon\", \"cases\": [{\"strict\": {\"device\": \"%s\"}}]";
    const char *host = passing("host.json", text_of(form, "pthread-Xeon"));
    assert_contains(report_of(0, host, host), "| None given | GPU |");
    assert_null(
        strstr(report_of(0, host, passing("gpu.json", text_of(form, "NVIDIA H200"))), "| GPU |"));
}

static bool lacks(const char *report, const char *title, const char *kernels)
{
    return strstr(report, text_of("| None given | %s | Missing for %s. ", title, kernels)) != NULL;
}

static const char *of_kernel(const char *kernel, const char *device)
{
    return text_of("{\"kernel\": \"%s\", \"strict\": {\"device\": \"%s\"}}", kernel, device);
}

TEST(evidence_is_missing_kernel_by_kernel)
{
    const char *form = "\"cpu\": \"Xeon\", \"cases\": [%s, %s]",
               *one_case = "{\"name\": \"c\", \"kind\": \"case\", \"verdict\": \"%s\"}";
    const char *cases = text_of(form, of_kernel("chemistry", "H200"), of_kernel("mcica", "Xeon"));
    const char *long_run =
        result_file("long.json", "longrun", "pass", "\"cases\": [{\"kernel\": \"chemistry\"}]",
                    "{\"name\": \"agreement\", \"verdict\": \"pass\"}");
    const char *text = report_of(0, passing("both.json", cases), long_run);
    assert_true(lacks(text, "Long run", "mcica"));
    assert_true(lacks(text, "GPU", "mcica"));
    assert_true(lacks(text, "Benchmark", "chemistry, mcica"));
    assert_null(strstr(text, "| None given | Acceptance"));
    const char *half = result_file(
        "half.json", "accept", "cannot-judge", cases,
        text_of("%s, %s", text_of(one_case, "pass"), text_of(one_case, "cannot-judge")));
    assert_true(lacks(report_of(2, half, long_run), "Acceptance", "mcica"));
}

TEST(a_command_that_left_out_its_main_part_fills_no_gap)
{
    const char *good = passing("good.json", ""), *out = scratch_path("out");
    const struct {
        const char *command, *options[6], *title;
        bool is_evidence;
    } rows[] = {
        {"longrun", {"--days", "0.1", "--restart", "--baseline-only"}, "Long run", false},
        {"longrun", {"--days", "0.1", "--restart", "--backend", "cpu"}, "Long run", true},
        {"inject", {"--repeats", "0", "--flips", "0", "--clean", "1"}, "Fault injection", false},
        {"inject", {"--repeats", "1", "--only", "nan"}, "Fault injection", true},
    };
    for (size_t i = 0; i < LKS_COUNT(rows); i++) {
        const char *const *o = rows[i].options;
        assert_exit(LOCKSTEP(rows[i].command, "chapman", "--set", "grid=3x2x3", "--out", out, o[0],
                             o[1], o[2], o[3], o[4], o[5]),
                    0);
        assert_int_equal(lacks(report_of(0, good, out), rows[i].title, "chemistry"),
                         !rows[i].is_evidence);
    }
    const char *harmless_only =
        result_file("bugs.json", "inject", "pass", "\"command\": [\"--bugs\"]",
                    "{\"name\": \"planted bugs\", \"verdict\": \"skipped\"}, "
                    "{\"name\": \"harmless changes\", \"verdict\": \"pass\"}");
    assert_contains(report_of(0, good, harmless_only), "| None given | Planted bugs |");
    assert_contains(report_of(77, good, result_file("x.json", "bench", "skipped", "", "")),
                    "| None given | Benchmark |");
}

TEST(a_folder_hides_none_of_its_results)
{
    const char *good = passing("good.json", ""), *folder = scratch_path("folder");
    scratch_file("folder/copy.json", file_text(passing("folder/result.json", "")));
    scratch_file("folder/settings.json", "{\"format\": 1}");
    scratch_file("folder/notes.json", "no JSON");
    scratch_file("folder/deeper.json/note", "");
    result_file("folder/merged.json", "report", "fail", "", check_of("fail", 1.0));
    assert_contains(report_of(0, folder, good), "**Pass.** Both results passed.");
    const char *failed =
        result_file("folder/cmp.json", "compare", "fail", "", check_of("fail", 1.0));
    assert_contains(report_of(1, folder, good), "Of 3 results, 2 passed. 1 failed: Comparison.");
    assert_contains(report_of(1, folder, failed), "Of 2 results, 1 passed.");
    assert_exit(LOCKSTEP("scan", "absent.nc", "--json", scratch_path("folder/scanned")), 2);
    assert_contains(report_of(2, folder, good), "1 could not be judged: Scan.");
    REQUIRE(truncate(scratch_path("folder/scanned"), 40) == 0);
    assert_contains(report_of(2, folder, good), "is not the JSON of a result");
}

TEST(bad_input_is_named_and_leaves_no_pass_behind)
{
    const char *good = passing("good.json", ""), *merged = scratch_path("merged.json");
    char deep[256] = "";
    memset(deep, '[', 100);
    memset(deep + 100, ']', 100);
    assert_exit(LOCKSTEP("report", good, "-o", scratch_path("report.md"), "--json", merged), 0);
    const char *const rows[][2] = {
        {scratch_path("absent.json"), "absent.json: cannot open"},
        {scratch_file("cut.json", "{\"format\": 1,\n\"checks\": ["), "cut.json:2: is not the JSON"},
        {scratch_file("empty.json", ""), "empty.json"},
        {scratch_file("other.json", "{\"format\": 1}"), "other.json: is no result"},
        {scratch_file("new.json",
                      "{\"format\": 2, \"verdict\": \"pass\", \"provenance\": {}, \"checks\": []}"),
         "has format 2"},
        {result_file("deep.json", "accept", "pass", "", deep), "nested more than 64"},
        {merged, "is itself a report"},
    };
    for (size_t i = 0; i < LKS_COUNT(rows); i++) {
        report_of(0, good, good);
        const char *text = report_of(2, good, rows[i][0]);
        assert_contains(text, "**Cannot judge.**");
        assert_contains(text, rows[i][1]);
    }
    assert_exit(LOCKSTEP("report", rows[0][0], "-o", scratch_path("none.html")), 2);
    assert_int_not_equal(access(scratch_path("none.html"), F_OK), 0);
    const char *readme = scratch_file("README.md", "# Mine\n");
    assert_contains(assert_exit(LOCKSTEP("report", good, "-o", readme), 2), "is no earlier report");
    assert_string_equal(file_text(readme), "# Mine\n");
    assert_contains(assert_exit(LOCKSTEP("report", good, "-o", scratch_path("r.pdf")), 2),
                    "-o FILE.html");
}

/* Replaces one value somewhere by one of another type. */
static void mutate(json_t *value, lks_random *random)
{
    static const char *const others[] = {"null", "-1", "1e300", "\"nan\"", "\"\"",
                                         "[]",   "{}", "[{}]",  "[[1]]"};
    for (;;) {
        const size_t count = json_array_size(value) + json_object_size(value);
        const size_t chosen = lks_random_below(random, count);
        void *member = json_object_iter(value);
        for (size_t i = 0; member && i < chosen; i++)
            member = json_object_iter_next(value, member);
        json_t *child = member ? json_object_iter_value(member) : json_array_get(value, chosen);
        if (json_array_size(child) + json_object_size(child) > 0 &&
            lks_random_below(random, 5) > 0) {
            value = child;
            continue;
        }
        json_t *other =
            json_loads(others[lks_random_below(random, LKS_COUNT(others))], JSON_DECODE_ANY, NULL);
        if (member)
            json_object_iter_set_new(value, member, other);
        else
            json_array_set_new(value, chosen, other);
        return;
    }
}

TEST(no_damage_to_a_failed_result_makes_it_pass_or_breaks_a_rendering)
{
    const char *const paths[] = {scratch_path("damaged.json"), passing("good.json", "")};
    lks_random random = {5};
    size_t rendered = 0;
    for (int trial = 0; trial < 300; trial++) {
        json_t *sample = json_load_file(test_path("report/format-1.json"), 0, NULL), *json = NULL;
        mutate(json_object_get(sample, "provenance"), &random);
        for (int i = 0; i < 8; i++)
            mutate(json_object_get(sample, "checks"), &random);
        mutate(sample, &random);
        REQUIRE(json_dump_file(sample, paths[0], 0) == 0);
        lks_check *merged = lks_result_new("report", "report");
        if (lks_merge_results(paths, 2, NULL, merged, ERR) == LKS_OK) {
            lks_text text = {0};
            assert_ok(lks_result_json(merged, &json, ERR));
            assert_true(lks_check_verdict(merged) >= LKS_FAIL);
            lks_revalidation_html(json, &text);
            lks_revalidation_markdown(json, &text);
            assert_false(text.failed);
            lks_text_free(&text);
            rendered++;
        }
        lks_result_free(merged);
        json_decref(json);
        json_decref(sample);
    }
    assert_true(rendered >= 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sections_come_in_order_with_each_limit_and_margin),
        cmocka_unit_test(only_passes_make_a_pass),
        cmocka_unit_test(results_of_other_versions_or_inputs_are_flagged),
        cmocka_unit_test(a_report_without_a_gpu_says_so),
        cmocka_unit_test(evidence_is_missing_kernel_by_kernel),
        cmocka_unit_test(a_command_that_left_out_its_main_part_fills_no_gap),
        cmocka_unit_test(a_folder_hides_none_of_its_results),
        cmocka_unit_test(bad_input_is_named_and_leaves_no_pass_behind),
        cmocka_unit_test(no_damage_to_a_failed_result_makes_it_pass_or_breaks_a_rendering),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

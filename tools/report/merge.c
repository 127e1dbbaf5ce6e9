#include "tools/report/merge.h"

#include "core/files.h"
#include "tools/report/evidence.h"
#include "tools/report/report.h"
#include "tools/report/view.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct {
    lks_check *merged;
    json_t *results;
    json_t *evidence;
    lks_text titles[REPORT_VERDICTS];
    size_t counts[REPORT_VERDICTS];
} merger;

static bool is_too_deep(const json_t *value, size_t depth)
{
    const json_t *member = NULL;
    const char *key = NULL;
    if (depth > LKS_DEEPEST_RESULT)
        return true;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (is_too_deep(json_array_get(value, i), depth + 1))
            return true;
    FOR_EACH_MEMBER (value, key, member)
        if (key && is_too_deep(member, depth + 1))
            return true;
    return false;
}

static bool has_result_keys(const json_t *json)
{
    return json_is_integer(json_object_get(json, "format")) && *report_string(json, "verdict") &&
           json_is_object(json_object_get(json, "provenance")) &&
           json_is_array(json_object_get(json, "checks"));
}

static bool is_report(const json_t *json)
{
    return strcmp(report_string(json, "kind"), "report") == 0;
}

static lks_status require_result(const char *path, const json_t *json, lks_error *err)
{
    const json_t *format = json_object_get(json, "format");
    if (!has_result_keys(json))
        return lks_fail(
            err, LKS_EINPUT,
            "%s: is no result of Lockstep: it lacks format, verdict, provenance or checks", path);
    if (json_integer_value(format) != LKS_RESULT_FORMAT)
        return lks_fail(err, LKS_EINPUT, "%s: has format %lld, and this release reads format %d",
                        path, (long long)json_integer_value(format), LKS_RESULT_FORMAT);
    if (is_too_deep(json, 0))
        return lks_fail(err, LKS_EINPUT, "%s: is nested more than %d deep", path,
                        LKS_DEEPEST_RESULT);
    if (is_report(json))
        return lks_fail(err, LKS_EINPUT, "%s: is itself a report; name the results that it merged",
                        path);
    return LKS_OK;
}

static lks_status read_result(const char *path, json_t **json, lks_checksum *sum, lks_error *err)
{
    lks_text text = {0};
    json_error_t fault;
    lks_status status = lks_read_file(path, LKS_LARGEST_RESULT, &text, err);
    if (status == LKS_OK) {
        const size_t mark = strncmp(text.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        *sum = lks_checksum_of(text.data, text.length);
        *json = json_loadb(text.data + mark, text.length - mark, JSON_REJECT_DUPLICATES, &fault);
        status = *json ? require_result(path, *json, err)
                       : lks_fail(err, LKS_EINPUT, "%s:%d: is not the JSON of a result: %s", path,
                                  fault.line, fault.text);
    }
    lks_text_free(&text);
    return status;
}

static void say_title(lks_text *out, const merger *all, const json_t *result)
{
    const json_t *cases = json_object_get(json_object_get(result, "provenance"), "cases");
    lks_text_printf(out, "%zu. %s", json_array_size(all->results) + 1,
                    report_evidence_title(result));
    if (json_array_size(cases) == 1)
        lks_text_printf(out, " of %s", basename(report_string(json_array_get(cases, 0), "name")));
    else if (json_array_size(cases) > 1)
        lks_text_printf(out, " of %zu cases", json_array_size(cases));
}

/* A stored verdict is never taken on trust: its checks may lower it, and a pass needs one. */
static lks_check *add_result(merger *all, const char *title, json_t *result)
{
    if (report_verdict(result) == LKS_SKIPPED) {
        size_t leaves[REPORT_VERDICTS] = {0};
        report_count_leaves(result, leaves);
        if (leaves[LKS_FAIL] + leaves[LKS_CANNOT_JUDGE] == 0)
            json_object_del(result, "checks"); /* whose passes would hide the skip */
        lks_result_skip(all->merged);
    }
    lks_check *check = lks_check_adopt(all->merged, title, result);
    if (lks_check_verdict(check) == LKS_PASS && !lks_check_first(check))
        lks_check_set(check, LKS_CANNOT_JUDGE, "It claims a pass, but holds no check.");
    else if (lks_check_verdict(check) != report_verdict(result))
        lks_check_reason(check, "It claims the verdict \"%s\", which its checks do not bear out.",
                         report_string(result, "verdict"));
    return check;
}

static lks_status merge_result(merger *all, const char *path, json_t *result,
                               const lks_checksum *sum, lks_error *err)
{
    if (json_array_size(all->results) == LKS_MOST_RESULTS)
        return lks_fail(err, LKS_EINPUT, "a report takes at most %d results", LKS_MOST_RESULTS);
    lks_text title = {0};
    say_title(&title, all, result);
    const char *name = lks_text_string(&title);
    const lks_check *check = add_result(all, name, result);
    const lks_verdict verdict = lks_check_verdict(check);
    lks_status status = report_note_evidence(all->evidence, result, check, err);
    lks_text_printf(&all->titles[verdict], "%s%s", all->counts[verdict]++ ? "; " : "",
                    name + strcspn(name, " ") + (*name != '\0'));
    if (json_array_append_new(all->results,
                              json_pack("{so so ss sO}", "title", lks_json_text(name), "path",
                                        lks_json_text(path), "xxh128", sum->hex, "provenance",
                                        json_object_get(result, "provenance"))) != 0)
        status = lks_no_memory(err);
    lks_text_free(&title);
    return status;
}

static bool is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

static lks_status path_in(char path[LKS_PATH_SIZE], const char *folder, const char *name,
                          lks_error *err)
{
    return lks_path(path, err, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                    name);
}

static lks_status merge_operand(merger *all, const char *given, lks_error *err)
{
    char path[LKS_PATH_SIZE];
    LKS_TRY(is_folder(given) ? path_in(path, given, "result.json", err)
                             : lks_path(path, err, "%s", given));
    json_t *result = NULL;
    lks_checksum sum = {0};
    lks_status status = read_result(path, &result, &sum, err);
    if (status == LKS_OK)
        status = merge_result(all, path, result, &sum, err);
    json_decref(result);
    return status;
}

static bool is_merged(const merger *all, const lks_checksum *sum)
{
    for (size_t i = 0; i < json_array_size(all->results); i++)
        if (strcmp(report_string(json_array_get(all->results, i), "xxh128"), sum->hex) == 0)
            return true;
    return false;
}

/* Passes over a file that is no result, or is merged already. One that starts like a result but is
 * damaged, or a .json that cannot be opened, may hold a failure and so is an error. */
static lks_status merge_if_result(merger *all, const char *path, lks_error *err)
{
    char head[sizeof LKS_JSON_MARK] = "";
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return LKS_OK;
    const char *extension = strrchr(path, '.');
    const bool is_json = extension && strcasecmp(extension, ".json") == 0;
    FILE *file = fopen(path, "rb");
    if (!file)
        return is_json ? lks_fail(err, LKS_EIO, "%s: cannot open: %s", path, strerror(errno))
                       : LKS_OK;
    const bool is_marked =
        fread(head, 1, sizeof head - 1, file) > 0 && strcmp(head, LKS_JSON_MARK) == 0;
    fclose(file);
    if (!is_json && !is_marked)
        return LKS_OK;
    json_t *result = NULL;
    lks_checksum sum = {0};
    lks_status status = read_result(path, &result, &sum, err);
    const bool is_result = result ? has_result_keys(result) && !is_report(result) : is_marked;
    if (!is_result && status != LKS_ENOMEM)
        status = LKS_OK;
    else if (status == LKS_OK && !is_merged(all, &sum))
        status = merge_result(all, path, result, &sum, err);
    json_decref(result);
    return status;
}

static lks_status merge_rest_of_folder(merger *all, const char *folder, lks_error *err)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    lks_status status =
        count < 0 ? lks_fail(err, LKS_EIO, "%s: cannot list: %s", folder, strerror(errno)) : LKS_OK;
    for (int i = 0; i < count; i++) {
        char path[LKS_PATH_SIZE];
        const char *name = entries[i]->d_name;
        const bool is_other = strcmp(name, "result.json") != 0;
        if (status == LKS_OK && is_other)
            status = path_in(path, folder, name, err);
        if (status == LKS_OK && is_other)
            status = merge_if_result(all, path, err);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

static void say_verdict(const merger *all, size_t mismatches, size_t gaps)
{
    static const struct {
        lks_verdict verdict;
        const char *words;
    } outcomes[] = {{LKS_FAIL, "failed"},
                    {LKS_CANNOT_JUDGE, "could not be judged"},
                    {LKS_SKIPPED, "did not run in full"},
                    {LKS_INFO, "judged nothing"}};
    const size_t count = json_array_size(all->results), passed = all->counts[LKS_PASS];
    lks_text text = {0};
    if (passed == count)
        lks_text_printf(&text,
                        count == 1   ? "The one result passed."
                        : count == 2 ? "Both results passed."
                                     : "All %zu results passed.",
                        count);
    else if (count > 1)
        lks_text_printf(&text, "Of %zu results, %zu passed.", count, passed);
    for (size_t i = 0; i < LKS_COUNT(outcomes); i++)
        if (count == 1 && all->counts[outcomes[i].verdict] > 0)
            lks_text_printf(&text, "%s %s.", lks_text_string(&all->titles[outcomes[i].verdict]),
                            outcomes[i].words);
        else if (all->counts[outcomes[i].verdict] > 0)
            lks_text_printf(&text, " %zu %s: %s.", all->counts[outcomes[i].verdict],
                            outcomes[i].words, lks_text_string(&all->titles[outcomes[i].verdict]));
    if (mismatches > 0)
        lks_text_puts(&text, " They do not all come from one version and input; see the warnings.");
    if (gaps > 0)
        lks_text_puts(&text, " Some kinds of evidence are missing; see \"What was not tested\".");
    lks_check_reason(all->merged, "%s", lks_text_string(&text));
    lks_text_free(&text);
}

lks_status lks_merge_results(const char *const *paths, size_t count, const char *title,
                             lks_check *merged, lks_error *err)
{
    merger all = {.merged = merged, .results = json_array(), .evidence = json_object()};
    lks_status status = LKS_OK;
    for (size_t i = 0; i < count && status == LKS_OK; i++)
        status = merge_operand(&all, paths[i], err);
    for (size_t i = 0; i < count && status == LKS_OK; i++)
        if (is_folder(paths[i]))
            status = merge_rest_of_folder(&all, paths[i], err);
    if (status == LKS_OK) {
        const size_t mismatches = report_flag_mismatches(all.results, merged);
        say_verdict(&all, mismatches, report_add_gaps(all.evidence, merged));
    }
    lks_check_provenance(merged, "title", lks_json_text(title ? title : "Revalidation report"));
    lks_check_provenance(merged, "results", all.results);
    json_decref(all.evidence);
    for (size_t v = 0; v < REPORT_VERDICTS; v++)
        lks_text_free(&all.titles[v]);
    return status;
}

#include "tools/report/evidence.h"

#include "tools/report/view.h"

#include <string.h>

static bool is_judged(const lks_check *check)
{
    return check && (lks_check_verdict(check) == LKS_PASS || lks_check_verdict(check) == LKS_FAIL);
}

static bool had_candidate(const lks_check *result)
{
    return is_judged(lks_check_find(result, "agreement"));
}

static bool had_bugs(const lks_check *result)
{
    return is_judged(lks_check_find(result, "planted bugs"));
}

static bool had_faults(const lks_check *result)
{
    return lks_check_get_figure(result, "judged") > 0.0 ||
           is_judged(lks_check_find(result, "bit flips on the device"));
}

/* Those with a `gap` are what a full revalidation has. A verdict alone does not fill one where the
 * command can pass without its main part. */
static const struct {
    const char *kind, *flag, *title, *gap;
    bool (*did_main_part)(const lks_check *result);
} kinds[] = {
    {"accept", NULL, "Acceptance", "No port was compared with the serial reference call by call.",
     NULL},
    {"longrun", "--baseline-only", "Stored baseline", NULL, had_candidate},
    {"longrun", NULL, "Long run", "Nothing here shows that the port is stable over many steps.",
     had_candidate},
    {"inject", "--bugs", "Planted bugs", "Nothing here shows that the checks would catch a bug.",
     had_bugs},
    {"inject", "--cost", "Cost of the guard", NULL, NULL},
    {"inject", NULL, "Fault injection", "Nothing here shows that a failing device is noticed.",
     had_faults},
    {"audit", NULL, "Drift audit", "Other compilers, flags and processors were not tried.", NULL},
    {"bench", NULL, "Benchmark", "Speed was not measured.", NULL},
    {"compare", NULL, "Comparison", NULL, NULL},
    {"ensembles", NULL, "Ensemble test", NULL, NULL},
    {"calibrate", NULL, "Calibration", NULL, NULL},
    {"scan", NULL, "Scan", NULL, NULL},
};

/* The evidence of a kernel is a bit for each row of `kinds`, and these. Results that name no kernel
 * are kept under "". */
enum { HAS_DEVICE = 1 << LKS_COUNT(kinds), HAS_GPU = HAS_DEVICE << 1 };

static bool has_flag(const json_t *provenance, const char *flag)
{
    const json_t *words = json_object_get(provenance, "command");
    for (size_t i = 0; i < json_array_size(words); i++) {
        const char *word = json_string_value(json_array_get(words, i));
        if (word && strcmp(word, flag) == 0)
            return true;
    }
    return false;
}

/* Its row in `kinds`, or their count. */
static size_t kind_of(const json_t *result)
{
    size_t k = 0;
    while (k < LKS_COUNT(kinds) &&
           (strcmp(report_string(result, "kind"), kinds[k].kind) != 0 ||
            (kinds[k].flag && !has_flag(json_object_get(result, "provenance"), kinds[k].flag))))
        k++;
    return k;
}

const char *report_evidence_title(const json_t *result)
{
    const size_t kind = kind_of(result);
    return kind < LKS_COUNT(kinds) ? kinds[kind].title : report_string(result, "name");
}

/* HAS_DEVICE if a part of a provenance names a device, and HAS_GPU if one is not its processor. */
static int devices_of(const json_t *value, const char *processor)
{
    const char *device = report_string(value, "device"), *key = NULL;
    const json_t *member = NULL;
    int found = !*device ? 0 : strstr(device, processor) ? HAS_DEVICE : HAS_DEVICE | HAS_GPU;
    for (size_t i = 0; i < json_array_size(value); i++)
        found |= devices_of(json_array_get(value, i), processor);
    FOR_EACH_MEMBER (value, key, member)
        if (strcmp(key, "reference") != 0 && strcmp(key, "cases") != 0)
            found |= devices_of(member, processor);
    return found;
}

/* Cases of other programs share the kernel "command", and nothing else. */
static const char *kernel_of(const json_t *one_case)
{
    const char *kernel = report_string(one_case, "kernel");
    return strcmp(kernel, "command") == 0 ? basename(report_string(one_case, "name")) : kernel;
}

/* The check of one of `count` cases, if each has its own. Otherwise the whole result. */
static const lks_check *check_of_case(const lks_check *result, size_t index, size_t count)
{
    const lks_check *found = result;
    size_t seen = 0;
    for (const lks_check *child = lks_check_first(result); child; child = lks_check_next(child))
        if (strcmp(lks_check_kind(child), "case") == 0 && seen++ == index)
            found = child;
    return seen == count ? found : result;
}

lks_status report_note_evidence(json_t *evidence, const json_t *result, const lks_check *adopted,
                                lks_error *err)
{
    const json_t *provenance = json_object_get(result, "provenance"),
                 *cases = json_object_get(provenance, "cases");
    const char *processor = report_string(provenance, "cpu");
    const size_t kind = kind_of(result), count = json_array_size(cases);
    if (!adopted)
        return lks_no_memory(err);
    const bool is_whole = kind < LKS_COUNT(kinds) &&
                          (!kinds[kind].did_main_part || kinds[kind].did_main_part(adopted));
    for (size_t i = 0; i == 0 || i < count; i++) {
        const json_t *one_case = json_array_get(cases, i);
        const char *kernel = kernel_of(one_case);
        const int devices = devices_of(provenance, processor) | devices_of(one_case, processor);
        const int shown = is_whole && is_judged(check_of_case(adopted, i, count))
                              ? devices | 1 << kind
                              : devices & HAS_DEVICE;
        const json_int_t before = json_integer_value(json_object_get(evidence, kernel));
        if (json_object_set_new(evidence, kernel, json_integer(before | shown)) != 0)
            return lks_no_memory(err);
    }
    return LKS_OK;
}

/* Adds a gap if a kernel has all of `given` but lacks `wanted`. */
static bool add_gap(const json_t *evidence, int given, int wanted, const char *title,
                    const char *sentence, lks_check *merged)
{
    const char *kernel = NULL;
    const json_t *bits = NULL;
    lks_text kernels = {0};
    bool is_missing = false;
    FOR_EACH_MEMBER (evidence, kernel, bits)
        if ((*kernel || json_object_size(evidence) == 1) &&
            (json_integer_value(bits) & (given | wanted)) == given) {
            if (*kernel)
                lks_text_printf(&kernels, "%s%s", is_missing ? ", " : "Missing for ", kernel);
            is_missing = true;
        }
    if (is_missing)
        lks_check_set(lks_check_add(merged, title, "gap"), LKS_SKIPPED, "%s%s%s",
                      lks_text_string(&kernels), kernels.length > 0 ? ". " : "", sentence);
    lks_text_free(&kernels);
    return is_missing;
}

size_t report_add_gaps(const json_t *evidence, lks_check *merged)
{
    size_t gaps =
        add_gap(evidence, HAS_DEVICE, HAS_GPU, "GPU",
                "Nothing was judged on a device other than the host's processor.", merged);
    for (size_t k = 0; k < LKS_COUNT(kinds); k++)
        if (kinds[k].gap)
            gaps += add_gap(evidence, 0, 1 << k, kinds[k].title, kinds[k].gap, merged);
    return gaps;
}

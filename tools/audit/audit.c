#include "tools/audit/audit.h"

#include "runner/runner.h"
#include "tools/audit/blame.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    lks_audit_subject *subject;
    const lks_audit_options *options;
    lks_audit_findings all;
    lks_error *err;
} audit;

static lks_status judge(const audit *a, lks_bit_group *group, lks_arithmetic arithmetic)
{
    group->judged[arithmetic] = lks_result_new(lks_arithmetic_names[arithmetic], "group");
    return a->subject->judge(a->subject, arithmetic, group->judged[arithmetic], a->err);
}

/* The first recipe to give some bits stands for all that do. */
static lks_status join_group(audit *a, lks_audited *finding)
{
    lks_bit_group *group = a->all.groups, *end = group + a->all.group_count;
    while (group < end && strcmp(group->bits.hex, finding->trial.bits.hex) != 0)
        group++;
    finding->group = group;
    if (group < end)
        return LKS_OK;
    a->all.group_count++;
    *group =
        (lks_bit_group){.bits = finding->trial.bits, .notes = lks_result_new("notes", "notes")};
    LKS_TRY(judge(a, group, LKS_STRICT));
    if (strcmp(group->bits.hex, a->subject->reference_bits.hex) == 0)
        return LKS_OK;
    LKS_TRY(judge(a, group, LKS_FAST));
    lks_error cause = {0};
    lks_status status = a->subject->locate(a->subject, finding->recipe, group->notes, &cause);
    if (status == LKS_OK && a->subject->find_culprit && lks_group_is_outside(group))
        status = a->subject->find_culprit(a->subject, finding->recipe, group->notes, &cause);
    if (status != LKS_OK)
        lks_check_set(lks_check_add(group->notes, "stages", "stages"), LKS_SKIPPED,
                      "They could not be traced: %s", cause.message);
    return LKS_OK;
}

static bool is_to_bisect(const audit *a, const lks_audited *finding)
{
    return finding->recipe->flags.count > 0 && !finding->trial.varies &&
           !lks_group_is_exact(finding->group) &&
           (a->options->bisect || lks_audited_verdict(finding) == LKS_FAIL);
}

static lks_status try_recipe(audit *a, lks_audited *finding)
{
    const lks_audit_recipe *recipe = finding->recipe;
    lks_fingerprint *print = a->options->fingerprint;
    lks_trial *trial = &finding->trial;
    a->subject->run(a->subject, recipe, LKS_ALL_FLAGS, true, trial);
    if (trial->state == LKS_TRIAL_RAN && print && print->applies &&
        recipe->expect == LKS_EXPECT_BITS &&
        lks_fingerprint_confirm(print, a->subject, recipe, trial, &finding->mismatch,
                                &trial->cause) != LKS_OK)
        trial->state = LKS_TRIAL_BROKEN;
    if (trial->state != LKS_TRIAL_RAN)
        return LKS_OK;
    LKS_TRY(join_group(a, finding));
    if (is_to_bisect(a, finding)) {
        finding->bisection = lks_result_new("bisection", "bisection");
        lks_blame_flags(a->subject, finding, finding->bisection);
    }
    return LKS_OK;
}

static void add_provenance(const audit *a)
{
    json_t *recipes = json_object();
    for (const lks_audited *at = a->all.findings; at < a->all.findings + a->all.count; at++) {
        if (at->trial.state != LKS_TRIAL_RAN)
            continue;
        json_t *entry = lks_report_json(&at->trial.report);
        json_object_set_new(entry, "bits", json_string(at->trial.bits.hex));
        json_object_set_new(recipes, at->recipe->name, entry);
    }
    json_object_set_new(a->subject->provenance, "recipes", recipes);
}

static lks_status record(const audit *a, lks_check *check)
{
    const lks_fingerprint *print = a->options->fingerprint;
    LKS_TRY(lks_fingerprint_write(print, a->err));
    if (print->is_new)
        lks_check_reason(check, "The reference's bits were recorded in %s.", basename(print->path));
    else
        lks_check_reason(check, "%s This run's recipes were recorded there.",
                         lks_check_sentence(check));
    return LKS_OK;
}

static lks_status run_audit(audit *a, const lks_matrix *matrix, lks_check *result,
                            lks_text *headline)
{
    const lks_audit_options *options = a->options;
    lks_check *printed =
        options->fingerprint ? lks_check_add(result, "fingerprint", "fingerprint") : NULL;
    if (options->fingerprint)
        LKS_TRY(lks_fingerprint_check(options->fingerprint, a->subject, printed, a->err));
    for (size_t i = 0; i < matrix->count; i++) {
        lks_audited *finding = &a->all.findings[a->all.count++];
        finding->recipe = &matrix->recipes[i];
        if (options->progress)
            options->progress(options->context, finding->recipe->name,
                              (double)i / (double)matrix->count);
        LKS_TRY(try_recipe(a, finding));
    }
    add_provenance(a);
    lks_audit_add_checks(&a->all, result, headline);
    if (options->record && options->fingerprint && lks_check_verdict(result) == LKS_PASS)
        LKS_TRY(record(a, printed));
    const bool leads = printed && lks_check_verdict(printed) > LKS_PASS;
    lks_check_reason(
        result, "%s%s%s", leads ? lks_check_sentence(printed) : lks_text_string(headline),
        printed ? " " : "", leads ? lks_text_string(headline) : lks_check_sentence(printed));
    return LKS_OK;
}

lks_status lks_audit(lks_audit_subject *subject, const lks_matrix *matrix,
                     const lks_audit_options *options, lks_check *result, lks_error *err)
{
    audit a = {.subject = subject,
               .options = options,
               .err = err,
               .all = {.subject = subject,
                       .findings = calloc(matrix->count, sizeof(lks_audited)),
                       .groups = calloc(matrix->count, sizeof(lks_bit_group)),
                       .require_all = options->require_all}};
    lks_text headline = {0};
    const lks_status status = a.all.findings && a.all.groups
                                  ? run_audit(&a, matrix, result, &headline)
                                  : lks_no_memory(err);
    for (size_t i = 0; i < a.all.count; i++) {
        lks_text_free(&a.all.findings[i].mismatch);
        lks_result_free(a.all.findings[i].bisection);
    }
    for (size_t i = 0; i < a.all.group_count; i++) {
        lks_result_free(a.all.groups[i].judged[LKS_STRICT]);
        lks_result_free(a.all.groups[i].judged[LKS_FAST]);
        lks_result_free(a.all.groups[i].notes);
    }
    free(a.all.findings);
    free(a.all.groups);
    lks_text_free(&headline);
    return status;
}

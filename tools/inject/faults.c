#include "tools/inject/faults.h"

#include "core/random.h"

#include <fnmatch.h>
#include <stdio.h>

static const char *const detector_figures[LKS_DETECTOR_COUNT] = {
    "worker", "time",   "code",   "mark",  "upload", "download",
    "poison", "status", "finite", "range", "budget", "sample"};

typedef struct {
    size_t made, changed, missed, unlocated, lost;
    size_t found_by[LKS_DETECTOR_COUNT];
    lks_fault escaped; /* the first that was missed or not located */
    lks_error excuse;  /* why it cannot be made */
} fault_row;

typedef struct {
    const lks_fault_options *options;
    lks_rig rig;
    bool wanted[LKS_FAULT_KIND_COUNT];
    lks_fault examples[LKS_FAULT_KIND_COUNT];
    lks_check *result;
    size_t made, promised, kept; /* faults; those that the guard must find; those that it did */
    size_t tables_done;
} campaign;

enum { TABLES = 2 * (LKS_PLACE_COUNT + 1) };

static lks_status choose_kinds(campaign *c, lks_error *err)
{
    const lks_words only = c->options->only;
    for (lks_fault_kind kind = LKS_FAULT_UNCHANGED; kind < LKS_FAULT_KIND_COUNT; kind++)
        c->wanted[kind] = only.count == 0;
    for (size_t p = 0; p < only.count; p++) {
        bool matched = false;
        for (lks_fault_kind kind = LKS_FAULT_UNCHANGED; kind < LKS_FAULT_KIND_COUNT; kind++)
            if (fnmatch(only.items[p], lks_fault_names[kind], 0) == 0)
                c->wanted[kind] = matched = true;
        if (!matched)
            return lks_fail(err, LKS_EINPUT, "\"%s\" matches no fault; they are %s", only.items[p],
                            LKS_FAULT_LIST);
    }
    return LKS_OK;
}

/* A flip before any checksum is a result like any other, unless it is large or sampled. */
static bool must_be_found(const lks_fault *fault)
{
    return !lks_fault_is_flip(fault->kind) || fault->place == LKS_IN_TRANSIT;
}

static void count_trial(fault_row *row, const lks_fault *fault, const lks_fault_trial *trial)
{
    row->made += trial->made;
    row->lost += trial->made && !lks_fault_is_local(fault->kind) && !trial->survived;
    if (trial->changed == 0)
        return;
    if (row->missed + row->unlocated == 0)
        row->escaped = *fault;
    row->changed++;
    row->missed += trial->raised == 0;
    row->unlocated += trial->raised != 0 && !trial->located;
    for (lks_detector detector = 0; detector < LKS_DETECTOR_COUNT; detector++)
        row->found_by[detector] += (trial->raised & LKS_DETECTOR(detector)) != 0;
}

/* A fault's seed depends on nothing else that the campaign does. */
static lks_status fill_row(campaign *c, lks_fault like, fault_row *row, lks_error *err)
{
    lks_rig *rig = &c->rig;
    const lks_fault_kind kind = like.kind;
    if (lks_fault_allowed(kind, rig->recipe.backend, lks_runner_report(rig->runner),
                          &row->excuse) != LKS_OK)
        return LKS_OK;
    lks_random random = {c->options->seed};
    random.state =
        lks_random_next(&random) + (kind * LKS_PLACE_COUNT + like.place) * 2 + like.careless;
    random.state = lks_random_next(&random);
    for (size_t n = 0; n < (lks_fault_is_local(kind) ? c->options->repeats : 1); n++) {
        lks_fault fault = lks_fault_draw(kind, like.place, rig->cells, rig->subject->model.single,
                                         lks_random_next(&random));
        lks_fault_trial trial;
        fault.careless = like.careless;
        LKS_TRY(lks_rig_try(rig, &fault, false, &trial, err));
        count_trial(row, &fault, &trial);
        if (trial.changed > 0 && fault.careless && c->examples[kind].kind == LKS_NO_FAULT)
            c->examples[kind] = fault;
    }
    return LKS_OK;
}

static void judge_row(const lks_fault *like, const fault_row *row, lks_check *check)
{
    const size_t found = row->changed - row->missed;
    if (!must_be_found(like)) {
        lks_check_set(check, LKS_INFO, "%zu of %zu are found.", found, row->changed);
        return;
    }
    lks_check_limit(check, "missed", 0.0);
    lks_check_limit(check, "unlocated", 0.0);
    if (!lks_fault_is_local(like->kind))
        lks_check_limit(check, "lost", 0.0);
    if (row->missed + row->unlocated > 0)
        lks_check_set(check, LKS_FAIL, "Of %zu, %zu went unnoticed and %zu were not located.",
                      row->changed, row->missed, row->unlocated);
    else if (row->lost > 0)
        lks_check_set(check, LKS_FAIL, "On a new worker the step did not give the right bits.");
    else
        lks_check_set(check, LKS_PASS, "%s",
                      lks_fault_is_local(like->kind)
                          ? "Each is found in its own step, and located."
                          : "It is found in its own step, and a new worker gives the right bits.");
}

static void report_row(campaign *c, const lks_fault *like, const fault_row *row,
                       lks_detectors columns, lks_check *check)
{
    c->made += row->made;
    if (row->changed == 0) {
        lks_check_set(check, LKS_SKIPPED, "Not tried: %s.",
                      row->excuse.status != LKS_OK ? row->excuse.message
                      : row->made > 0              ? "none changed a value"
                                                   : "this port has no such copy");
        return;
    }
    lks_check_count(check, "changed", row->changed);
    lks_check_count(check, "missed", row->missed);
    lks_check_count(check, "unlocated", row->unlocated);
    if (!lks_fault_is_local(like->kind))
        lks_check_count(check, "lost", row->lost);
    for (lks_detector detector = 0; detector < LKS_DETECTOR_COUNT; detector++)
        if (columns & LKS_DETECTOR(detector))
            lks_check_count(check, detector_figures[detector], row->found_by[detector]);
    judge_row(like, row, check);
    if (!must_be_found(like))
        return;
    c->promised += row->changed;
    c->kept += row->changed - row->missed - row->unlocated;
    if (row->missed + row->unlocated > 0 && row->escaped.count > 0)
        lks_check_run(check, &c->rig.subject->cells, row->escaped.first,
                      row->escaped.first + row->escaped.count - 1);
}

/* LKS_PLACE_COUNT stands for the faults of the whole call. */
static lks_status make_table(campaign *c, lks_fault_place place, bool careless, lks_error *err)
{
    static const char *const places[] = {"on the device", "in transit", "of the whole call"};
    const bool local = place < LKS_PLACE_COUNT;
    lks_fault like = {.place = local ? place : LKS_ON_DEVICE, .careless = careless};
    fault_row rows[LKS_FAULT_KIND_COUNT] = {{0}};
    bool in_table[LKS_FAULT_KIND_COUNT] = {false};
    lks_detectors columns = 0;
    lks_check *table = NULL;
    char name[LKS_INFO_SIZE];
    snprintf(name, sizeof name, "faults %s%s", places[place],
             careless ? ", error codes ignored" : "");
    for (like.kind = 0; like.kind < LKS_FAULT_KIND_COUNT; like.kind++) {
        in_table[like.kind] = c->wanted[like.kind] && lks_fault_is_local(like.kind) == local &&
                              c->options->repeats > 0;
        if (!in_table[like.kind])
            continue;
        c->options->progress(c->options->context, "faults",
                             ((double)c->tables_done + (double)like.kind / LKS_FAULT_KIND_COUNT) /
                                 TABLES);
        table = table ? table : lks_check_add(c->result, name, "group");
        LKS_TRY(fill_row(c, like, &rows[like.kind], err));
        for (lks_detector detector = 0; detector < LKS_DETECTOR_COUNT; detector++)
            if (rows[like.kind].found_by[detector] > 0)
                columns = (lks_detectors)(columns | LKS_DETECTOR(detector));
    }
    for (like.kind = 0; like.kind < LKS_FAULT_KIND_COUNT; like.kind++)
        if (in_table[like.kind])
            report_row(c, &like, &rows[like.kind], columns,
                       lks_check_add(table, lks_fault_names[like.kind], "fault"));
    c->tables_done++;
    return LKS_OK;
}

static lks_status draw_examples(campaign *c, lks_error *err)
{
    lks_check *group = NULL;
    for (lks_fault_kind kind = LKS_FAULT_UNCHANGED; kind <= LKS_FAULT_CUT; kind++) {
        lks_fault_trial trial;
        if (c->examples[kind].kind == LKS_NO_FAULT)
            continue;
        group = group ? group : lks_check_add(c->result, "examples", "group");
        LKS_TRY(lks_rig_try(&c->rig, &c->examples[kind], false, &trial, err));
        LKS_TRY(lks_map_fault(&c->rig, &c->examples[kind], &trial,
                              lks_check_add(group, lks_fault_names[kind], "example"), err));
    }
    return LKS_OK;
}

static lks_status run_clean_steps(campaign *c, lks_check *check, lks_error *err)
{
    const size_t steps = c->options->clean_steps;
    lks_random random = {~c->options->seed};
    lks_error first = {0};
    size_t alarms = 0;
    for (size_t step = 0; step < steps; step++) {
        c->options->progress(c->options->context, "clean steps", (double)step / (double)steps);
        LKS_TRY(lks_rig_clean_step(&c->rig, lks_random_next(&random), err));
        if (c->rig.outcome.findings.raised && alarms++ == 0)
            lks_findings_fail(&c->rig.outcome.findings, &first);
    }
    lks_check_count(check, "steps", steps);
    lks_check_count(check, "alarms", alarms);
    lks_check_limit(check, "alarms", 0.0);
    if (alarms == 0)
        lks_check_set(check, LKS_PASS, "No alarm in %zu clean steps.", steps);
    else
        lks_check_set(check, LKS_FAIL, "%zu of %zu clean steps raised an alarm; first, %s.", alarms,
                      steps, first.message);
    return LKS_OK;
}

static lks_status run_campaign(campaign *c, const lks_case *subject, lks_error *err)
{
    const lks_fault_options *options = c->options;
    LKS_TRY(choose_kinds(c, err));
    LKS_TRY(lks_fault_allowed(LKS_FAULT_NAN, options->recipe.backend, NULL, err));
    LKS_TRY(lks_rig_open(&c->rig, subject, &options->recipe, options->sample_period, options->seed,
                         err));
    const lks_backend_report *report = lks_runner_report(c->rig.runner);
    for (lks_fault_kind kind = 0; kind < LKS_FAULT_KIND_COUNT && options->only.count > 0; kind++)
        if (c->wanted[kind]) /* what was asked for by name is not quietly left out */
            LKS_TRY(lks_fault_allowed(kind, options->recipe.backend, report, err));
    lks_check_provenance(c->result, "port", lks_report_json(report));
    for (lks_fault_place place = 0; place <= LKS_PLACE_COUNT; place++) {
        LKS_TRY(make_table(c, place, false, err));
        LKS_TRY(make_table(c, place, true, err));
    }
    if (options->flips > 0)
        LKS_TRY(lks_sweep_bits(&c->rig, options,
                               lks_check_add(c->result, "bit flips on the device", "group"), err));
    lks_check *clean =
        options->clean_steps > 0 ? lks_check_add(c->result, "clean steps", "alarms") : NULL;
    if (clean)
        LKS_TRY(run_clean_steps(c, clean, err));
    LKS_TRY(draw_examples(c, err));
    if (c->promised == 0 && (!clean || options->repeats > 0) && options->flips == 0 &&
        lks_check_verdict(c->result) != LKS_FAIL)
        return lks_fail(err, LKS_EINPUT, "no fault that the guard must find changed a value of %s",
                        subject->name);
    lks_check_count(c->result, "faults", c->made);
    lks_check_count(c->result, "judged", c->promised);
    lks_check_count(c->result, "located", c->kept);
    lks_check_count(c->result, "sample_period", options->sample_period);
    char found[LKS_INFO_SIZE] = "no fault was judged";
    if (c->promised > 0)
        snprintf(found, sizeof found,
                 "the guard found and located %zu of the %zu faults that changed a value", c->kept,
                 c->promised);
    lks_check_reason(c->result, "%s on %s in %s: %s%s.%s%s", subject->name,
                     lks_recipe_name(&options->recipe),
                     lks_arithmetic_names[options->recipe.arithmetic], found,
                     c->promised + options->flips > 0 ? ", bit flips on the device aside" : "",
                     clean ? " " : "", clean ? lks_check_sentence(clean) : "");
    return LKS_OK;
}

lks_status lks_inject_faults(const lks_case *subject, const lks_fault_options *options,
                             lks_check *check, lks_error *err)
{
    campaign c = {.options = options, .result = check};
    const lks_status status = run_campaign(&c, subject, err);
    lks_rig_close(&c.rig);
    return status;
}

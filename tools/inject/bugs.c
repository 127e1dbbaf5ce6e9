#include "tools/inject/bugs.h"

#include "core/plot.h"
#include "core/random.h"
#include "runner/runner.h"
#include "tools/inject/trial.h"

#include <fnmatch.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

enum { MOST_WORKERS = 4, WORK_HEADROOM = 10 };
static const double most_missed = 0.05, most_false_alarms = 0.01;

/* A bug has a strict and a fast trial; a harmless change a fast one for each input. */
typedef struct {
    const lks_change *change;
    bool is_bug;
    lks_trial *trials;
    lks_error error;
} job;

typedef struct {
    const lks_bug_options *options;
    lks_bench bench;
    lks_stage_gate stages;
    job *jobs;
    size_t job_count;
    lks_arena arena;
} campaign;

static lks_status choose_jobs(campaign *c, const lks_catalogue *catalogue, lks_error *err)
{
    const lks_words only = c->options->only;
    const size_t own = catalogue->bug_count + catalogue->harmless_count;
    const size_t changes = own + lks_harmless_build_count;
    bool *matched = LKS_NEW(&c->arena, bool, only.count);
    c->jobs = LKS_NEW(&c->arena, job, changes);
    if (!matched || !c->jobs)
        return lks_no_memory(err);
    for (size_t i = 0; i < changes; i++) {
        const bool is_bug = i < catalogue->bug_count;
        const lks_change *change = is_bug    ? &catalogue->bugs[i]
                                   : i < own ? &catalogue->harmless[i - catalogue->bug_count]
                                             : &lks_harmless_builds[i - own];
        bool wanted = only.count == 0;
        for (size_t p = 0; p < only.count; p++)
            if (fnmatch(only.items[p], change->name, 0) == 0)
                wanted = matched[p] = true;
        if (!wanted)
            continue;
        job *added = &c->jobs[c->job_count++];
        *added = (job){.change = change,
                       .is_bug = is_bug,
                       .trials = LKS_NEW(&c->arena, lks_trial, 2 + c->options->inputs)};
        if (!added->trials)
            return lks_no_memory(err);
    }
    for (size_t p = 0; p < only.count; p++)
        if (!matched[p])
            return lks_fail(err, LKS_EINPUT, "\"%s\" matches no planted bug or harmless change",
                            only.items[p]);
    return LKS_OK;
}

static lks_status run_job(const campaign *c, job *j)
{
    /* Far from the small seeds that calibration uses, and different for each change. */
    lks_random random = {c->options->seed ^ (uint64_t)(j - c->jobs) << 32};
    if (!j->is_bug)
        return lks_try_change(&c->bench, j->change, LKS_FAST, lks_random_next(&random), j->trials,
                              1 + c->options->inputs, &j->error);
    LKS_TRY(
        lks_try_change(&c->bench, j->change, LKS_STRICT, 0, &j->trials[LKS_STRICT], 1, &j->error));
    if (!j->trials[LKS_STRICT].changed)
        return LKS_OK;
    return lks_try_change(&c->bench, j->change, LKS_FAST, 0, &j->trials[LKS_FAST], 1, &j->error);
}

static int worker_count(void)
{
    return omp_get_max_threads() < MOST_WORKERS ? omp_get_max_threads() : MOST_WORKERS;
}

static lks_status run_jobs(campaign *c, lks_error *err)
{
#pragma omp parallel for schedule(dynamic) num_threads(worker_count())
    for (size_t i = 0; i < c->job_count; i++) {
        if (c->options->progress)
            c->options->progress(c->options->context, c->jobs[i].change->name,
                                 (double)i / (double)c->job_count);
        c->jobs[i].error.status = run_job(c, &c->jobs[i]);
    }
    for (const job *j = c->jobs; j < c->jobs + c->job_count; j++)
        if (j->error.status != LKS_OK &&
            !(j->error.status == LKS_EUNAVAILABLE && j->change->compiler))
            return (*err = j->error).status;
    return LKS_OK;
}

static bool is_attributed(const job *j)
{
    return j->change->stage && strcmp(j->trials[LKS_STRICT].culprit, j->change->stage) == 0;
}

static void report_stage(const job *j, lks_check *parent)
{
    const char *culprit = j->trials[LKS_STRICT].culprit;
    lks_check *check = lks_check_add(parent, "stage", "attribution");
    if (is_attributed(j))
        lks_check_set(check, LKS_PASS, "It is traced to %s, where it was planted.", culprit);
    else
        lks_check_set(check, LKS_FAIL, "It was planted in %s, but is traced to %s.",
                      j->change->stage, *culprit ? culprit : "no stage");
}

static void report_bug(const job *j, lks_check *check)
{
    const lks_trial *strict = &j->trials[LKS_STRICT], *fast = &j->trials[LKS_FAST];
    const char *what = j->change->description;
    if (!strict->changed) {
        lks_check_set(check, LKS_SKIPPED, "%s: changes no bit of this case's output.", what);
        return;
    }
    lks_check_count(check, "strict_caught", strict->caught);
    lks_check_count(check, "fast_caught", fast->caught);
    lks_check_figure(check, "margin", fast->margin);
    if (j->change->stage)
        report_stage(j, check);
    if (!strict->caught)
        lks_check_set(check, LKS_FAIL, "%s: strict missed it, outside the reference's sample.",
                      what);
    else if (fast->caught)
        lks_check_set(check, LKS_PASS,
                      "%s: strict caught it by %s; fast by %s, at %.2g times the limit (%s).", what,
                      strict->detectors, fast->detectors, fast->margin, fast->closest);
    else
        lks_check_set(
            check, LKS_INFO,
            "%s: strict caught it by %s, but it SURVIVES fast, at %.2g of the limit (%s).", what,
            strict->detectors, fast->margin, fast->closest);
}

static void plot_margins(campaign *c, bool bugs, size_t trials, lks_check *group)
{
    const char **names = LKS_NEW(&c->arena, const char *, c->job_count);
    double *margins = LKS_NEW(&c->arena, double, c->job_count);
    size_t count = 0;
    for (const job *j = c->jobs; names && margins && j < c->jobs + c->job_count; j++) {
        if (j->is_bug != bugs || j->error.status != LKS_OK ||
            (bugs && !j->trials[LKS_STRICT].changed))
            continue;
        for (size_t i = bugs ? LKS_FAST : 0; i < trials; i++)
            margins[count] = fmax(margins[count], fmin(j->trials[i].margin, 1e15));
        names[count++] = j->change->name;
    }
    const lks_axis axis = {.label = "largest figure over its limit, up to 1e15; above 1 fails",
                           .scale = LKS_LOG};
    lks_check_plot(group,
                   lks_plot_series(lks_plot_dots("Margins in fast arithmetic", names, count, &axis),
                                   "fast", margins, count));
}

static void report_bugs(campaign *c, lks_check *group)
{
    size_t effective = 0, strict = 0, fast = 0, criteria = 0, attributed = 0;
    for (const job *j = c->jobs; j < c->jobs + c->job_count; j++) {
        if (!j->is_bug)
            continue;
        report_bug(j, lks_check_add(group, j->change->name, "bug"));
        if (!j->trials[LKS_STRICT].changed)
            continue;
        effective++;
        strict += j->trials[LKS_STRICT].caught;
        fast += j->trials[LKS_FAST].caught;
        criteria += j->trials[LKS_FAST].caught_by_criteria;
        attributed += is_attributed(j);
    }
    if (effective == 0) {
        if (lks_check_first(group))
            lks_check_set(group, LKS_CANNOT_JUDGE, "No planted bug changes this case's output.");
        else
            lks_check_set(group, LKS_SKIPPED, "No bug was planted.");
        return;
    }
    const double missed = (double)(effective - fast) / (double)effective;
    lks_check_count(group, "bugs", effective);
    lks_check_count(group, "strict_caught", strict);
    lks_check_count(group, "fast_caught", fast);
    lks_check_count(group, "fixed_criteria_caught", criteria);
    lks_check_figure(group, "fast_missed_share", missed);
    lks_check_limit(group, "fast_missed_share", most_missed);
    lks_check_set(group, missed <= most_missed ? LKS_PASS : LKS_FAIL,
                  "Of %zu bugs that change the output, strict caught %zu and fast %zu (the fixed "
                  "criteria alone: %zu).",
                  effective, strict, fast, criteria);
    if (c->bench.stages) {
        lks_check_count(group, "attributed", attributed);
        lks_check_reason(group, "%s %zu are traced to their stage.", lks_check_sentence(group),
                         attributed);
    }
    plot_margins(c, true, LKS_ARITHMETIC_COUNT, group);
}

static size_t report_harmless_change(const job *j, size_t runs, lks_check *check)
{
    const lks_trial *closest = j->trials;
    size_t alarms = 0;
    for (const lks_trial *trial = j->trials; trial < j->trials + runs; trial++) {
        alarms += trial->caught;
        closest = trial->margin > closest->margin ? trial : closest;
    }
    lks_check_count(check, "false_alarms", alarms);
    lks_check_figure(check, "margin", closest->margin);
    lks_check_set(check, alarms ? LKS_INFO : LKS_PASS,
                  "%s: %zu of %zu runs failed; at most %.2g of the limit%s%s%s.",
                  j->change->description, alarms, runs, closest->margin,
                  *closest->closest ? " (" : "", closest->closest, *closest->closest ? ")" : "");
    return alarms;
}

static void report_harmless(campaign *c, lks_check *group)
{
    const size_t each = 1 + c->options->inputs;
    size_t runs = 0, alarms = 0;
    for (const job *j = c->jobs; j < c->jobs + c->job_count; j++) {
        lks_check *check = j->is_bug ? NULL : lks_check_add(group, j->change->name, "harmless");
        if (check && j->error.status != LKS_OK) {
            lks_check_set(check, LKS_SKIPPED, "%s", j->error.message);
        } else if (check) {
            alarms += report_harmless_change(j, each, check);
            runs += each;
        }
    }
    if (runs == 0) {
        lks_check_set(group, LKS_SKIPPED, "No harmless change was run.");
        return;
    }
    const double share = (double)alarms / (double)runs;
    lks_check_count(group, "runs", runs);
    lks_check_count(group, "false_alarms", alarms);
    lks_check_figure(group, "false_alarm_share", share);
    lks_check_limit(group, "false_alarm_share", most_false_alarms);
    lks_check_set(group, share <= most_false_alarms ? LKS_PASS : LKS_FAIL,
                  "%zu of %zu harmless runs failed.", alarms, runs);
    plot_margins(c, false, each, group);
}

/* The case's model, allowed only a multiple of the most work that the clean port did in a cell. */
static lks_status bound_work(campaign *c, const lks_case *subject, const char *key,
                             lks_model *model, lks_error *err)
{
    if (!key)
        return lks_model_open(model, &subject->settings, lks_builtin_files, err);
    const lks_declaration *declared = &subject->model.declaration;
    double most = 1.0;
    for (size_t i = 0; i < declared->output_count; i++) {
        const lks_field *field = lks_dataset_find(c->bench.clean, declared->outputs[i].name);
        for (size_t n = 0;
             declared->outputs[i].role == LKS_ROLE_COUNTER && n < lks_shape_count(&field->shape);
             n++)
            most = fmax(most, lks_field_value(field, n));
    }
    char bound[32];
    lks_yaml settings = subject->settings;
    snprintf(bound, sizeof bound, "%.0f", WORK_HEADROOM * most);
    LKS_TRY(lks_settings_put(&c->arena, &settings, subject->name, key, bound, err));
    return lks_model_open(model, &settings, lks_builtin_files, err);
}

static lks_status judge_clean_stages(const campaign *c, lks_recipe recipe, lks_check *group,
                                     lks_error *err)
{
    lks_runner *runner = NULL;
    char culprit[LKS_NAME_SIZE];
    LKS_TRY(lks_stages_runner(&c->stages, recipe.arithmetic, recipe, &runner, err));
    const lks_status status =
        lks_stages_judge(&c->stages, runner, recipe.arithmetic, c->stages.baseline.call.in,
                         lks_check_add(group, "stages", "stages"), culprit, NULL, err);
    lks_runner_close(runner);
    return status;
}

/* Leaves the strict output in *clean. */
static lks_status judge_clean_port(const campaign *c, const lks_case *subject, lks_dataset *clean,
                                   lks_check *group, lks_error *err)
{
    lks_recipe recipe = c->bench.recipe;
    lks_dataset fast = {0};
    lks_status status = LKS_OK;
    for (recipe.arithmetic = 0; recipe.arithmetic < LKS_ARITHMETIC_COUNT && status == LKS_OK;
         recipe.arithmetic++) {
        lks_dataset *output = recipe.arithmetic == LKS_STRICT ? clean : &fast;
        status = lks_run_once(&subject->model, &recipe, &subject->input, output, NULL, err);
        if (status == LKS_OK)
            status = lks_gate_judge(
                c->bench.gate, recipe.arithmetic, &subject->input, output,
                lks_check_add(group, lks_arithmetic_names[recipe.arithmetic], "group"), err);
        if (status == LKS_OK && c->bench.stages)
            status = judge_clean_stages(
                c, recipe, lks_check_find(group, lks_arithmetic_names[recipe.arithmetic]), err);
    }
    lks_dataset_free(&fast);
    return status;
}

static lks_status run_campaign(campaign *c, const lks_case *subject, lks_gate *gate,
                               lks_dataset *clean, lks_model *bounded, lks_check *check,
                               lks_error *err)
{
    const lks_catalogue *catalogue = lks_catalogue_of(subject->model.kernel->name);
    if (!catalogue || c->bench.recipe.backend == LKS_BACKEND_REFERENCE || *c->bench.recipe.plugin)
        return lks_fail(err, LKS_EINPUT,
                        "bugs are planted in a built-in kernel's port; name cpu, cuda or opencl");
    c->bench.stages = subject->model.kernel->physics ? &c->stages : NULL;
    LKS_TRY(choose_jobs(c, catalogue, err));
    LKS_TRY(lks_gate_open(gate, subject, lks_case_sample(subject),
                          lks_check_add(check, "reference", "group"), err));
    LKS_TRY(lks_gate_calibrate(gate, check, err));
    if (c->bench.stages)
        LKS_TRY(lks_stages_open(&c->stages, subject, SIZE_MAX, true, err));
    LKS_TRY(judge_clean_port(c, subject, clean, lks_check_add(check, "clean port", "group"), err));
    if (lks_check_verdict(check) != LKS_PASS)
        return lks_fail(err, LKS_ESOLVER,
                        "%s does not pass without any bug, so catching one would prove nothing",
                        subject->name);
    LKS_TRY(bound_work(c, subject, catalogue->work_key, bounded, err));
    LKS_TRY(run_jobs(c, err));

    lks_check *bugs = lks_check_add(check, "planted bugs", "group");
    lks_check *harmless = lks_check_add(check, "harmless changes", "group");
    report_bugs(c, bugs);
    report_harmless(c, harmless);
    if (lks_check_verdict(bugs) < LKS_PASS && lks_check_verdict(harmless) < LKS_PASS)
        return lks_fail(err, LKS_EINPUT, "none of the chosen changes could be tried on %s",
                        subject->name);
    lks_check_reason(check, "%s on %s: %s %s", subject->name,
                     lks_backend_names[c->bench.recipe.backend], lks_check_sentence(bugs),
                     lks_check_sentence(harmless));
    return LKS_OK;
}

lks_status lks_plant_bugs(const lks_case *subject, const lks_bug_options *options, lks_check *check,
                          lks_error *err)
{
    lks_gate gate = {0};
    lks_dataset clean = {0};
    lks_model bounded = {0};
    campaign c = {.options = options, .bench = {&gate, &bounded, &clean, options->recipe, NULL}};
    const lks_status status = run_campaign(&c, subject, &gate, &clean, &bounded, check, err);
    lks_stages_close(&c.stages);
    lks_model_close(&bounded);
    lks_dataset_free(&clean);
    lks_gate_close(&gate);
    lks_arena_free(&c.arena);
    return status;
}

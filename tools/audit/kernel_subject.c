/* A kernel's port as the subject of an audit. */
#include "tools/audit/subject.h"

#include "core/number.h"
#include "core/sizes.h"
#include "runner/physics.h"
#include "tolerances/case_ensemble.h"
#include "tools/accept/gate.h"
#include "tools/accept/stages.h"
#include "tools/audit/digest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An emulator takes hundreds of times the reference's time, so an audit takes fewer cells. */
enum { SAMPLE_PARTS = 16, LEAST_CELLS = 64, LEAST_COLUMNS = 2, MOST_OPENCL_DEVICES = 16 };
static const double least_time_limit = 120.0, native_slowness = 100.0, launched_slowness = 3000.0;

typedef struct {
    lks_audit_subject base;
    const lks_subject_options *options;
    lks_check *result;
    lks_case usual, single; /* the second is opened when a recipe asks for it */
    lks_gate gate;
    bool calibrated;
    lks_stage_gate stages;
    lks_dataset output; /* of the last trial */
} kernel_subject;

static lks_status open_case(const kernel_subject *k, const lks_case_request *request, lks_case *out,
                            size_t *all, lks_error *err)
{
    LKS_TRY(lks_case_open(out, request, err));
    if (k->options->tolerances_path)
        out->tolerances_path = k->options->tolerances_path;
    LKS_TRY(lks_vet_tolerance_file(out->tolerances_path, err));
    const size_t cells = *all = lks_shape_count(&out->cells), most = lks_case_sample(out);
    const size_t least = out->model.kernel->physics ? LEAST_COLUMNS : LEAST_CELLS;
    const size_t count = out->sample             ? most
                         : k->options->all_cells ? cells
                                                 : lks_larger(least, most / SAMPLE_PARTS);
    if (count >= cells)
        return LKS_OK;
    size_t *flat = lks_choose_cells(&out->arena, cells, count);
    if (!flat)
        return lks_no_memory(err);
    lks_dataset whole = out->input;
    out->input = (lks_dataset){0};
    const lks_status status = lks_gather_cells(&out->model.declaration, &whole, &out->cells, flat,
                                               count, &out->input, err);
    lks_dataset_free(&whole);
    out->cells = lks_model_cells(&out->model, &out->input);
    return status;
}

static lks_status open_single(kernel_subject *k, lks_error *err)
{
    lks_case_request request = k->options->request;
    const char **assignments = LKS_NEW(&k->usual.arena, const char *, request.assignment_count + 1);
    if (!assignments)
        return lks_no_memory(err);
    for (size_t i = 0; i < request.assignment_count; i++)
        assignments[i] = request.assignments[i];
    assignments[request.assignment_count++] = "precision=single";
    request.assignments = assignments;
    size_t all = 0;
    const lks_status status = open_case(k, &request, &k->single, &all, err);
    if (status != LKS_OK)
        lks_case_close(&k->single);
    return status;
}

static bool narrows(const kernel_subject *k, const lks_audit_recipe *recipe)
{
    return recipe->single && !k->usual.model.single;
}

static lks_recipe recipe_for_runner(const kernel_subject *k, const lks_audit_recipe *recipe,
                                    uint64_t chosen)
{
    const double slowness = *recipe->launcher ? launched_slowness : native_slowness;
    /* A user's compiler may be a script, which can change while its version stays. */
    lks_recipe out = {.backend = recipe->backend,
                      .arithmetic = recipe->arithmetic,
                      .cold = recipe->is_users && *recipe->compiler,
                      .launch = k->usual.launch,
                      .bare = *recipe->compiler != '\0',
                      .flush_to_zero = recipe->flush_to_zero,
                      .lenient = true,
                      .opencl_device = recipe->opencl_device,
                      .time_limit = k->options->time_limit > 0.0
                                        ? k->options->time_limit
                                        : least_time_limit + slowness * k->base.reference_seconds};
    lks_text flags = {0};
    lks_recipe_flags(recipe, chosen, &flags);
    snprintf(out.compiler, sizeof out.compiler, "%s", recipe->compiler);
    snprintf(out.launcher, sizeof out.launcher, "%s", recipe->launcher);
    snprintf(out.flags, sizeof out.flags, "%s",
             flags.failed ? "--out-of-memory" : lks_text_string(&flags));
    lks_text_free(&flags);
    return out;
}

/* So that it can be judged as the reference's type. */
static lks_status widen(kernel_subject *k, lks_error *err)
{
    lks_dataset wide = {0};
    lks_status status = lks_model_prepare(&k->usual.model, &k->usual.input, false, &wide, err);
    for (size_t f = 0; status == LKS_OK && f < wide.count; f++) {
        lks_field *to = wide.fields[f];
        const lks_field *from = lks_dataset_find(&k->output, to->name);
        if (from->type == to->type)
            memcpy(to->data, from->data, lks_field_bytes(to));
        else
            for (size_t i = 0, count = lks_shape_count(&to->shape); i < count; i++)
                ((double *)to->data)[i] = lks_field_value(from, i);
    }
    lks_dataset_free(&k->output);
    k->output = wide;
    return status;
}

static lks_status run_again(lks_runner *runner, const lks_dataset *input, const lks_dataset *first,
                            lks_trial *out)
{
    lks_dataset second = {0};
    const lks_status status = lks_runner_run(runner, input, &second, &out->cause);
    out->varies = strcmp(lks_dataset_checksum(first).hex, lks_dataset_checksum(&second).hex) != 0;
    out->seconds = fmin(out->seconds, lks_runner_report(runner)->kernel_seconds);
    lks_dataset_free(&second);
    return status;
}

static const char *obstacle(const kernel_subject *k, const lks_audit_recipe *recipe)
{
    const lks_physics *physics = k->usual.model.kernel->physics;
    if (narrows(k, recipe) && !(physics && physics->has_single))
        return "has no single precision";
    return *recipe->launcher && k->base.inexact ? "needs more than libc, so no launcher can run it"
                                                : NULL;
}

static void run(lks_audit_subject *subject, const lks_audit_recipe *recipe, uint64_t flags,
                bool twice, lks_trial *out)
{
    kernel_subject *k = (kernel_subject *)subject;
    const lks_case *c = narrows(k, recipe) ? &k->single : &k->usual;
    const lks_recipe built = recipe_for_runner(k, recipe, flags);
    lks_runner *runner = NULL;
    *out = (lks_trial){.state = LKS_TRIAL_INAPPLICABLE, .seconds = (double)NAN};
    lks_dataset_free(&k->output);
    if (obstacle(k, recipe)) {
        lks_set_error(&out->cause, LKS_EINPUT, "%s %s", subject->kernel, obstacle(k, recipe));
        return;
    }
    if (!c->name && open_single(k, &out->cause) != LKS_OK)
        return;
    lks_status status = lks_recipe_installed(recipe, &out->cause);
    if (status == LKS_OK)
        status = lks_runner_open(&c->model, &built, &runner, &out->cause);
    out->state = status == LKS_EUNAVAILABLE ? LKS_TRIAL_MISSING : LKS_TRIAL_BROKEN;
    if (status != LKS_OK)
        return;
    status = lks_runner_run(runner, &c->input, &k->output, &out->cause);
    out->report = *lks_runner_report(runner);
    if (!*recipe->launcher)
        out->seconds = out->report.kernel_seconds;
    if (status == LKS_OK && twice && !*recipe->launcher)
        status = run_again(runner, &c->input, &k->output, out);
    lks_runner_close(runner);
    if (status == LKS_OK && narrows(k, recipe))
        status = widen(k, &out->cause);
    out->bits = lks_dataset_checksum(&k->output);
    out->state = status == LKS_OK ? LKS_TRIAL_RAN : LKS_TRIAL_BROKEN;
}

static lks_status judge(lks_audit_subject *subject, lks_arithmetic arithmetic, lks_check *group,
                        lks_error *err)
{
    kernel_subject *k = (kernel_subject *)subject;
    if (arithmetic == LKS_FAST && !k->calibrated) {
        LKS_TRY(lks_gate_calibrate(&k->gate, k->result, err));
        k->calibrated = true;
    }
    return lks_gate_judge(&k->gate, arithmetic, &k->usual.input, &k->output, group, err);
}

/* With no recipe, the reference's. */
static lks_status digest_stages(const kernel_subject *k, const lks_stage_gate *stages,
                                const lks_audit_recipe *recipe, json_t *digest, lks_error *err)
{
    const lks_declaration *declared = &stages->subject.model.declaration;
    lks_dataset staged = {0};
    lks_status status = LKS_OK;
    if (recipe) {
        lks_recipe built = recipe_for_runner(k, recipe, LKS_ALL_FLAGS);
        built.staged = true;
        status = lks_run_once(&stages->subject.model, &built, stages->baseline.call.in, &staged,
                              NULL, err);
    }
    for (size_t f = 0; status == LKS_OK && f < declared->traced_count; f++) {
        const char *name = declared->traced[f].name, *dot = strchr(name, '.');
        char stage[LKS_NAME_SIZE];
        snprintf(stage, sizeof stage, "%.*s", (int)(dot - name), name);
        status = lks_digest_field(
            digest, stage, dot + 1,
            lks_dataset_find(recipe ? &staged : &stages->baseline.output, name), err);
    }
    lks_dataset_free(&staged);
    return status;
}

static lks_status digest_outputs(const kernel_subject *k, const lks_dataset *output, json_t *digest,
                                 lks_error *err)
{
    const lks_declaration *declared = &k->usual.model.declaration;
    for (const lks_field_spec *spec = declared->outputs;
         spec < declared->outputs + declared->output_count; spec++)
        LKS_TRY(lks_digest_field(digest, "output", spec->name, lks_dataset_find(output, spec->name),
                                 err));
    return LKS_OK;
}

static lks_status digest(lks_audit_subject *subject, const lks_audit_recipe *recipe, json_t *out,
                         lks_error *err)
{
    kernel_subject *k = (kernel_subject *)subject;
    if (k->usual.model.declaration.traced_count > 0 && !(recipe && narrows(k, recipe))) {
        if (!k->stages.baseline.subject)
            LKS_TRY(lks_stages_open(&k->stages, &k->usual, SIZE_MAX, false, err));
        LKS_TRY(digest_stages(k, &k->stages, recipe, out, err));
    }
    return digest_outputs(k, recipe ? &k->output : &k->gate.baseline.output, out, err);
}

/* The stages are traced on a few cells only, so the one that differs most must be among them. */
static lks_status digest_both(kernel_subject *k, const lks_audit_recipe *recipe, json_t *ours,
                              json_t *theirs, lks_error *err)
{
    lks_stage_gate stages = {0};
    lks_status status = LKS_OK;
    if (k->usual.model.declaration.traced_count > 0) {
        status = lks_stages_open(&stages, &k->usual, lks_worst_cell(&k->gate.baseline, &k->output),
                                 false, err);
        if (status == LKS_OK)
            status = digest_stages(k, &stages, NULL, ours, err);
        if (status == LKS_OK)
            status = digest_stages(k, &stages, recipe, theirs, err);
    }
    lks_stages_close(&stages);
    LKS_TRY(status);
    LKS_TRY(digest_outputs(k, &k->gate.baseline.output, ours, err));
    return digest_outputs(k, &k->output, theirs, err);
}

static lks_status locate(lks_audit_subject *subject, const lks_audit_recipe *recipe,
                         lks_check *parent, lks_error *err)
{
    kernel_subject *k = (kernel_subject *)subject;
    if (narrows(k, recipe)) {
        lks_check_set(lks_check_add(parent, "input", "stage"), LKS_INFO,
                      "The first stage to differ: it is rounded to single precision.");
        return LKS_OK;
    }
    if (k->usual.model.declaration.traced_count == 0)
        return LKS_OK;
    json_t *ours = json_object(), *theirs = json_object();
    const lks_status status = digest_both(k, recipe, ours, theirs, err);
    if (status == LKS_OK)
        lks_digest_add_first_stage(ours, theirs, parent);
    json_decref(ours);
    json_decref(theirs);
    return status;
}

/* Rounding changes the bits of an early stage, which would hide a real error in a later one. */
static lks_status find_culprit(lks_audit_subject *subject, const lks_audit_recipe *recipe,
                               lks_check *parent, lks_error *err)
{
    kernel_subject *k = (kernel_subject *)subject;
    if (narrows(k, recipe) || k->usual.model.declaration.traced_count == 0)
        return LKS_OK;
    lks_stage_gate stages = {0};
    lks_runner *runner = NULL;
    lks_check *judged = lks_result_new("stages", "stages");
    char culprit[LKS_NAME_SIZE] = "";
    lks_status status = lks_stages_open(&stages, &k->usual,
                                        lks_worst_cell(&k->gate.baseline, &k->output), true, err);
    if (status == LKS_OK)
        status = lks_stages_runner(&stages, LKS_FAST, recipe_for_runner(k, recipe, LKS_ALL_FLAGS),
                                   &runner, err);
    if (status == LKS_OK)
        status = lks_stages_judge(&stages, runner, LKS_FAST, stages.baseline.call.in, judged,
                                  culprit, NULL, err);
    if (status == LKS_OK && *culprit)
        lks_check_set(lks_check_add(parent, culprit, "culprit"), LKS_INFO, "%s",
                      lks_check_sentence(lks_check_find(judged, culprit)));
    lks_runner_close(runner);
    lks_result_free(judged);
    lks_stages_close(&stages);
    return status;
}

static void close_subject(lks_audit_subject *subject)
{
    kernel_subject *k = (kernel_subject *)subject;
    json_decref(subject->provenance);
    json_decref(subject->origin);
    lks_dataset_free(&k->output);
    lks_stages_close(&k->stages);
    lks_gate_close(&k->gate);
    lks_case_close(&k->single);
    lks_case_close(&k->usual);
    free(k);
}

static void note_origin(const kernel_subject *k)
{
    const lks_model *model = &k->usual.model;
    json_t *origin = k->base.origin, *value = NULL;
    const char *key = NULL;
    char text[LKS_PLACE_SIZE];
    json_object_foreach (model->controls, key, value) {
        char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_SORT_KEYS |
                                             JSON_REAL_PRECISION(17));
        lks_origin_put(origin, key,
                       json_is_number(value)   ? lks_format_number(json_number_value(value), text)
                       : json_is_string(value) ? json_string_value(value)
                                               : dumped);
        free(dumped);
    }
    json_object_foreach (model->files, key, value) {
        snprintf(text, sizeof text, "file %s", basename(key));
        lks_origin_put(origin, text, json_string_value(value));
    }
    lks_origin_put(origin, "cells", lks_shape_describe(&k->usual.cells, text));
    lks_origin_put(origin, "input", lks_dataset_checksum(&k->usual.input).hex);
    lks_origin_put(origin, "compiler", k->gate.baseline.report.compiler);
    lks_origin_put(origin, "processor", k->gate.baseline.report.device);
}

static unsigned count_opencl_devices(const kernel_subject *k, const lks_audit_recipe *recipe)
{
    lks_recipe probe = recipe_for_runner(k, recipe, 0);
    /* One that is there but does not open is counted, so that it is reported. */
    for (probe.opencl_device = 1; probe.opencl_device <= MOST_OPENCL_DEVICES;
         probe.opencl_device++) {
        const double start = lks_seconds();
        if (lks_run_once(NULL, &probe, NULL, NULL, NULL, NULL) == LKS_EUNAVAILABLE)
            break;
        if (lks_seconds() - start >= probe.time_limit)
            return probe.opencl_device; /* a driver that hangs would do so for every number */
    }
    return probe.opencl_device - 1;
}

static lks_status add_opencl_devices(const kernel_subject *k, lks_matrix *matrix, lks_error *err)
{
    unsigned devices = 0;
    for (size_t i = 0, count = matrix->count; i < count; i++) {
        if (matrix->recipes[i].backend != LKS_BACKEND_OPENCL)
            continue;
        matrix->recipes[i].opencl_device = 1;
        devices = devices ? devices : count_opencl_devices(k, &matrix->recipes[i]);
        for (unsigned device = 2; device <= devices; device++) {
            if (matrix->count == LKS_MOST_RECIPES)
                return lks_fail(err, LKS_EINPUT, "an audit has at most %d recipes",
                                LKS_MOST_RECIPES);
            lks_audit_recipe *copy = &matrix->recipes[matrix->count++];
            *copy = matrix->recipes[i];
            copy->opencl_device = device;
            copy->name = lks_arena_printf(&matrix->arena, "%s@%u", copy->name, device);
            if (!copy->name)
                return lks_no_memory(err);
        }
    }
    return LKS_OK;
}

lks_status lks_kernel_subject_open(const lks_subject_options *options, lks_matrix *matrix,
                                   lks_check *result, lks_audit_subject **out, lks_error *err)
{
    kernel_subject *k = calloc(1, sizeof *k);
    *out = k ? &k->base : NULL;
    if (!k)
        return lks_no_memory(err);
    k->base = (lks_audit_subject){.name = options->request.name,
                                  .origin = json_object(),
                                  .has_numerics = true,
                                  .run = run,
                                  .judge = judge,
                                  .locate = locate,
                                  .find_culprit = find_culprit,
                                  .digest = digest,
                                  .close = close_subject};
    k->options = options;
    k->result = result;
    size_t all = 0;
    LKS_TRY(open_case(k, &options->request, &k->usual, &all, err));
    const lks_kernel *kernel = k->usual.model.kernel;
    const size_t taken = lks_shape_count(&k->usual.cells);
    k->base.kernel = kernel->name;
    k->base.inexact = kernel->physics ? kernel->physics->strict_excuse : NULL;
    k->base.provenance = lks_case_provenance(&k->usual);
    lks_case_describe(&k->usual, result);
    if (taken < all)
        lks_check_set(lks_check_add(result, "other cells", "sample"), LKS_SKIPPED,
                      "The audit took %zu of the %zu cells, and numbers them anew; --set "
                      "sample=all takes them all.",
                      taken, all);
    LKS_TRY(lks_gate_open(&k->gate, &k->usual, SIZE_MAX,
                          lks_check_add(result, "reference", "group"), err));
    k->base.reference_bits = lks_dataset_checksum(&k->gate.baseline.output);
    k->base.reference_seconds = k->gate.baseline.report.kernel_seconds;
    json_object_set_new(k->base.provenance, "reference", lks_report_json(&k->gate.baseline.report));
    note_origin(k);
    return add_opencl_devices(k, matrix, err);
}

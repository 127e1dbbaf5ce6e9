#include "tolerances/case_ensemble.h"

#include "core/files.h"
#include "tolerances/perturb.h"

#include <string.h>

extern const lks_embedded lks_builtin_tolerances[];

lks_status lks_perturb_input(const lks_declaration *declaration, const lks_dataset *in,
                             uint64_t seed, double amplitude, lks_dataset *out, lks_error *err)
{
    for (size_t f = 0; f < in->count; f++) {
        LKS_TRY(lks_dataset_add_copy(out, in->fields[f], err));
        const lks_field_spec *spec = lks_declared_input(declaration, in->fields[f]->name);
        if (spec && !spec->unperturbed)
            lks_perturb_field(out->fields[out->count - 1], seed, amplitude);
    }
    return LKS_OK;
}

/* Of all that the reference's result depends on: controls, files and the cells' values. */
static lks_status fingerprint(const lks_baseline *baseline, lks_checksum *out, lks_error *err)
{
    const lks_model *model = &baseline->subject->model;
    lks_text text = {0};
    lks_text_printf(&text, "%d %s", lks_numerics_version(), model->identity.hex);
    for (size_t i = 0; i < model->declaration.input_count; i++) {
        const lks_field *field =
            lks_dataset_find(baseline->call.in, model->declaration.inputs[i].name);
        char shape[LKS_PLACE_SIZE];
        lks_text_puts(&text, lks_shape_describe(&field->shape, shape));
        lks_text_puts(&text, lks_checksum_of(field->data, lks_field_bytes(field)).hex);
    }
    const lks_status status = text.failed ? lks_no_memory(err) : LKS_OK;
    *out = lks_checksum_of(text.data, text.length);
    lks_text_free(&text);
    return status;
}

static lks_status run_member(const lks_baseline *baseline, const lks_case_ensemble_options *options,
                             size_t member, lks_dataset *out, lks_error *err)
{
    const lks_model *model = &baseline->subject->model;
    const uint64_t seed = options->seed * LKS_MOST_MEMBERS + member;
    const lks_rounding rounding = {.fused = member % 2 == 1 && lks_can_fuse(),
                                   .order = member < 2 ? 0 : seed};
    lks_dataset in = {0};
    lks_status status = lks_perturb_input(&model->declaration, baseline->call.in, seed,
                                          options->amplitude, &in, err);
    if (status == LKS_OK)
        status = lks_model_prepare(model, &in, baseline->staged, out, err);
    if (status == LKS_OK)
        status = model->kernel->run_rounded(model, rounding, &in, out, err);
    lks_dataset_free(&in);
    return status;
}

typedef struct {
    const lks_baseline *baseline;
    const lks_case_ensemble_options *options;
    lks_dataset *members;
} ensemble;

static lks_status give_member(void *context, size_t member, lks_text *answer, lks_error *err)
{
    const ensemble *in = context;
    lks_dataset out = {0};
    const lks_status status = run_member(in->baseline, in->options, member, &out, err);
    for (size_t f = 0; f < out.count && status == LKS_OK; f++)
        lks_answer_put(answer, out.fields[f]->data, lks_field_bytes(out.fields[f]));
    lks_dataset_free(&out);
    return status;
}

static lks_status take_member(void *context, size_t member, lks_answer *answer, lks_error *err)
{
    const ensemble *in = context;
    const lks_baseline *baseline = in->baseline;
    lks_dataset *out = &in->members[member];
    LKS_TRY(lks_model_prepare(&baseline->subject->model, baseline->call.in, baseline->staged, out,
                              err));
    for (size_t f = 0; f < out->count; f++)
        lks_answer_get(answer, out->fields[f]->data, lks_field_bytes(out->fields[f]));
    return LKS_OK;
}

/* Only rank 0 gets the members. */
static lks_status run_members(const lks_baseline *baseline,
                              const lks_case_ensemble_options *options, lks_dataset *members,
                              size_t count, lks_error *err)
{
    ensemble all = {baseline, options, members};
    lks_items items = {.count = count,
                       .context = &all,
                       .work = give_member,
                       .take = take_member,
                       .threaded = true};
    LKS_TRY(fingerprint(baseline, &items.identity, err));
    lks_items_identify(&items, lks_can_fuse() ? "fuses" : "");
    return lks_deal(options->calibration.dealer, &items, err);
}

static lks_status check_solved(const lks_baseline *baseline, const lks_dataset *members,
                               size_t count, lks_error *err)
{
    /* A cell that stops somewhere else in each member would open the gate to anything. */
    for (size_t member = 0; member <= count; member++) {
        lks_call call = baseline->call;
        call.out = member < count ? &members[member] : call.out;
        const int32_t *statuses = lks_call_status(&call);
        char place[LKS_PLACE_SIZE];
        for (size_t cell = 0; statuses && cell < lks_shape_count(call.cells); cell++)
            if (statuses[cell] != 0)
                return lks_fail(err, LKS_ESOLVER,
                                "%s: cannot be calibrated, because the solver gives up at %s",
                                baseline->subject->name, lks_call_locate(&call, cell, NULL, place));
    }
    return LKS_OK;
}

static lks_status calibrate_members(const lks_baseline *baseline,
                                    const lks_case_ensemble_options *options,
                                    const lks_dataset *members, size_t count, lks_arena *arena,
                                    lks_text *yaml, lks_check *check, lks_error *err)
{
    const lks_declaration *declared = &baseline->subject->model.declaration;
    lks_calibration_options calibration = options->calibration;
    const char **ignored =
        LKS_NEW(arena, const char *, calibration.ignore.count + declared->output_count);
    const char **absolute = LKS_NEW(arena, const char *, declared->output_count);
    const bool is_plugin = baseline->subject->model.kernel->plugin != NULL;
    lks_checksum sum;
    LKS_TRY(check_solved(baseline, members, count, err));
    calibration.dealer = NULL; /* the other ranks have no members */
    if (!ignored || !absolute)
        return lks_no_memory(err);
    for (size_t i = 0; i < calibration.ignore.count; i++)
        ignored[i] = calibration.ignore.items[i];
    calibration.ignore.items = ignored;
    if (calibration.min_atol == 0.0)
        calibration.min_atol = declared->negligible;
    for (size_t i = 0; i < declared->output_count; i++)
        if (declared->outputs[i].role == LKS_ROLE_COUNTER ||
            declared->outputs[i].role == LKS_ROLE_TALLY)
            ignored[calibration.ignore.count++] = declared->outputs[i].name;
    calibration.absolute = (lks_words){absolute, 0};
    for (size_t i = 0; i < declared->output_count; i++)
        if (declared->outputs[i].absolute)
            absolute[calibration.absolute.count++] = declared->outputs[i].name;
    LKS_TRY(fingerprint(baseline, &sum, err));
    calibration.provenance =
        json_pack("{so ss si sI sI}", "case", lks_json_text(baseline->subject->name), "fingerprint",
                  sum.hex, "numerics", lks_numerics_version(), "seed", (json_int_t)options->seed,
                  "fused_members", (json_int_t)(lks_can_fuse() && !is_plugin ? count / 2 : 0));
    const lks_status status = calibration.provenance
                                  ? lks_calibrate_datasets(&baseline->output, members, count,
                                                           &calibration, yaml, check, err)
                                  : lks_no_memory(err);
    json_decref(calibration.provenance);
    if (!lks_can_fuse() && !is_plugin)
        lks_check_set(lks_check_add(check, "rounding", "warning"), LKS_INFO,
                      "This processor has no fused multiply-add, so no member uses it, and the "
                      "gate may be too tight for ports that do.");
    return status;
}

lks_status lks_calibrate_case(const lks_baseline *baseline,
                              const lks_case_ensemble_options *options, lks_text *yaml,
                              lks_check *check, lks_error *err)
{
    const size_t count = options->members ? options->members : LKS_USUAL_MEMBERS;
    if (count > LKS_MOST_MEMBERS)
        return lks_fail(err, LKS_EINPUT, "an ensemble has at most %d members", LKS_MOST_MEMBERS);
    lks_arena arena = {0};
    lks_dataset *members = LKS_NEW(&arena, lks_dataset, count);
    lks_status status =
        members ? run_members(baseline, options, members, count, err) : lks_no_memory(err);
    if (status == LKS_OK && lks_dealer_leads(options->calibration.dealer))
        status = calibrate_members(baseline, options, members, count, &arena, yaml, check, err);
    for (size_t member = 0; members && member < count; member++)
        lks_dataset_free(&members[member]);
    lks_arena_free(&arena);
    return status;
}

static lks_status read_own(const char *path, const lks_checksum *sum, lks_text *text,
                           lks_check *check, lks_error *err)
{
    LKS_TRY(lks_read_file(path, LKS_YAML_MAX_BYTES, text, err));
    const bool own_case = strstr(text->data, sum->hex) != NULL;
    lks_check_count(check, "own_case", own_case);
    lks_check_set(check, LKS_INFO, "From %s, %s.", path,
                  own_case ? "calibrated on this very case"
                           : "which was NOT calibrated on these controls and cells");
    return LKS_OK;
}

lks_status lks_vet_tolerance_file(const char *path, lks_error *err)
{
    lks_tolerances *tolerances = NULL;
    const lks_status status = path ? lks_tolerances_read(path, &tolerances, err) : LKS_OK;
    lks_tolerances_free(tolerances);
    return status;
}

lks_status lks_case_tolerances(const lks_baseline *baseline, lks_tolerances **out, lks_check *check,
                               lks_error *err)
{
    const char *path = baseline->subject->tolerances_path;
    lks_checksum sum;
    *out = NULL;
    LKS_TRY(fingerprint(baseline, &sum, err));
    for (const lks_embedded *file = lks_builtin_tolerances; !path && file->path; file++)
        if (strstr(file->text, sum.hex)) {
            lks_check_set(check, LKS_INFO, "Calibrated on this very case, and built in as %s.",
                          file->path);
            return lks_tolerances_parse(file->path, file->text, file->length, out, err);
        }
    lks_text text = {0};
    lks_status status =
        path ? read_own(path, &sum, &text, check, err)
             : lks_calibrate_case(baseline, &(lks_case_ensemble_options){0}, &text, check, err);
    if (status == LKS_OK)
        status =
            lks_tolerances_parse(path ? path : "the calibration", text.data, text.length, out, err);
    lks_text_free(&text);
    return status;
}

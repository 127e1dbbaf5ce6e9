#include "tolerances/command_ensemble.h"

#include "core/file_tree.h"
#include "tolerances/perturb.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const lks_command_case *subject;
    const lks_workspace *workspace;
    const lks_command_run *reference;
    const lks_case_ensemble_options *options;
    lks_command_run *members;
    size_t count;
    lks_arena arena;
} ensemble;

typedef struct {
    const char *input;
    lks_perturb_options options;
    lks_check *check;
} perturbation;

lks_status lks_command_tolerance_file(const lks_command_case *subject, const char *path,
                                      size_t output, char file[LKS_PATH_SIZE], lks_error *err)
{
    return subject->outputs.count == 1
               ? lks_path(file, err, "%s", path)
               : lks_path(file, err, "%s/%s.yaml", path, basename(subject->outputs.items[output]));
}

static lks_status write_input(const void *context, const char *path, lks_error *err)
{
    const perturbation *how = context;
    return lks_perturb_file(how->input, path, &how->options, how->check, err);
}

static void note_floats(const lks_check *perturbed, const char *input, lks_check *check)
{
    size_t floats = 0;
    for (const lks_check *child = lks_check_first(perturbed); child; child = lks_check_next(child))
        floats += lks_check_get_figure(child, "amplitude") == LKS_FLOAT_AMPLITUDE;
    if (floats > 0)
        lks_check_set(lks_check_add(check, "float input", "warning"), LKS_INFO,
                      "%s holds floats, which were perturbed by %g. If the program computes in "
                      "double precision, an input of doubles gives a far sharper gate.",
                      input, LKS_FLOAT_AMPLITUDE);
}

static lks_status run_member(const ensemble *all, size_t member, lks_check *check, lks_error *err)
{
    const lks_command_case *subject = all->subject;
    const lks_case_ensemble_options *options = all->options;
    const size_t turn = (member + 1) % (subject->peer_count + 1);
    const size_t seed = options->seed * LKS_MOST_MEMBERS + member + 1;
    char name[32];
    snprintf(name, sizeof name, "member-%zu", member + 1);
    if (options->calibration.progress)
        options->calibration.progress(options->calibration.progress_context, name,
                                      (double)member / (double)all->count);
    const perturbation how = {subject->input,
                              {seed,
                               options->amplitude > 0.0 ? options->amplitude : subject->amplitude,
                               {subject->perturb, subject->unperturbed},
                               .spares_whole = subject->perturb.count == 0},
                              lks_result_new(name, "perturb")};
    const lks_run_plan plan = {.name = name,
                               .line = turn == 0 ? subject->reference : subject->peers[turn - 1],
                               .seed = seed,
                               .write_input = write_input,
                               .context = &how};
    const lks_status status =
        lks_command_run_trusted(subject, all->workspace, &plan, &all->members[member], err);
    if (status == LKS_OK && member == 0)
        note_floats(how.check, subject->input, check);
    lks_result_free(how.check);
    return status;
}

static lks_status calibrate_output(ensemble *all, size_t output, lks_text *yaml, lks_check *check,
                                   lks_error *err)
{
    const lks_command_case *subject = all->subject;
    lks_calibration_options options = all->options->calibration;
    const size_t given = options.ignore.count, ignored = given + subject->ignore.count;
    const char **paths = LKS_NEW(&all->arena, const char *, all->count);
    const char **patterns = LKS_NEW(&all->arena, const char *, ignored);
    lks_checksum sum;
    if (!paths || !patterns)
        return lks_no_memory(err);
    for (size_t m = 0; m < all->count; m++)
        paths[m] = all->members[m].outputs.items[output];
    for (size_t i = 0; i < ignored; i++)
        patterns[i] = i < given ? options.ignore.items[i] : subject->ignore.items[i - given];
    options.ignore = (lks_words){patterns, ignored};
    LKS_TRY(lks_command_case_fingerprint(subject, &sum, err));
    options.provenance =
        json_pack("{so ss sI sI}", "case", lks_json_text(subject->name), "fingerprint", sum.hex,
                  "seed", (json_int_t)all->options->seed, "peers", (json_int_t)subject->peer_count);
    const lks_status status =
        options.provenance ? lks_calibrate_paths(all->reference->outputs.items[output], paths,
                                                 all->count, &options, yaml, check, err)
                           : lks_no_memory(err);
    json_decref(options.provenance);
    return status;
}

/* No file is replaced until every output is calibrated. */
static lks_status calibrate(ensemble *all, lks_text *yamls, const char *path, lks_check *check,
                            lks_error *err)
{
    const lks_words outputs = all->subject->outputs;
    for (size_t m = 0; m < all->count; m++)
        LKS_TRY(run_member(all, m, check, err));
    for (size_t i = 0; i < outputs.count; i++)
        LKS_TRY(calibrate_output(
            all, i, &yamls[i],
            outputs.count == 1 ? check : lks_check_add(check, outputs.items[i], "calibration"),
            err));
    if (outputs.count > 1) {
        lks_check_reason(check, "Tolerances for %zu outputs are in %s.", outputs.count, path);
        LKS_TRY(lks_make_folder(path, err));
    }
    for (size_t i = 0; i < outputs.count; i++) {
        char file[LKS_PATH_SIZE];
        LKS_TRY(lks_command_tolerance_file(all->subject, path, i, file, err));
        LKS_TRY(lks_write_file(file, yamls[i].data, yamls[i].length, err));
    }
    for (size_t m = 0; m < all->count; m++) {
        LKS_TRY(lks_remove_tree(all->members[m].folder, err));
        LKS_TRY(lks_remove_tree(all->members[m].process.log, err));
    }
    return LKS_OK;
}

lks_status lks_calibrate_command(const lks_command_case *subject, const lks_workspace *workspace,
                                 const lks_command_run *reference,
                                 const lks_case_ensemble_options *options, const char *path,
                                 lks_check *check, lks_error *err)
{
    ensemble all = {subject, workspace, reference, options,
                    .count = options->members ? options->members : LKS_USUAL_MEMBERS};
    if (all.count > LKS_MOST_MEMBERS)
        return lks_fail(err, LKS_EINPUT, "an ensemble has at most %d members", LKS_MOST_MEMBERS);
    if (!subject->input && !lks_command_line_uses(subject->reference, "seed") &&
        subject->peer_count == 0)
        return lks_fail(
            err, LKS_EINPUT,
            "%s: has nothing to make an ensemble from; give it an \"input\" to perturb, "
            "{seed} in the reference, or \"peers\"; or else \"tolerances\"",
            subject->name);
    all.members = LKS_NEW(&all.arena, lks_command_run, all.count);
    lks_text *yamls = LKS_NEW(&all.arena, lks_text, subject->outputs.count);
    const lks_status status =
        all.members && yamls ? calibrate(&all, yamls, path, check, err) : lks_no_memory(err);
    for (size_t m = 0; all.members && m < all.count; m++)
        lks_command_run_free(&all.members[m]);
    for (size_t i = 0; yamls && i < subject->outputs.count; i++)
        lks_text_free(&yamls[i]);
    lks_arena_free(&all.arena);
    return status;
}

lks_status lks_vet_command_tolerances(const lks_command_case *subject, lks_error *err)
{
    for (size_t i = 0; subject->tolerances_path && i < subject->outputs.count; i++) {
        char file[LKS_PATH_SIZE];
        LKS_TRY(lks_command_tolerance_file(subject, subject->tolerances_path, i, file, err));
        LKS_TRY(lks_vet_tolerance_file(file, err));
    }
    return LKS_OK;
}

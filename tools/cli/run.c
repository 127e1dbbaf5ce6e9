#include "cases/failed_cells.h"
#include "core/files.h"
#include "core/netcdf_write.h"
#include "runner/physics.h"
#include "runner/runner.h"
#include "tools/cli/case_options.h"
#include "tools/cli/commands.h"

#include <string.h>

static lks_status write_output(const lks_case *subject, const lks_recipe *recipe, const char *bug,
                               const lks_dataset *output, const char *path, lks_error *err)
{
    json_t *attributes = json_pack("{ss ss ss ss*}", "kernel", subject->model.kernel->name,
                                   "backend", lks_recipe_name(recipe), "arithmetic",
                                   lks_arithmetic_names[recipe->arithmetic], "planted_bug", bug);
    const lks_status status = json_object_update(attributes, subject->model.controls) == 0
                                  ? lks_dataset_write(output, attributes, path, err)
                                  : lks_no_memory(err);
    json_decref(attributes);
    return status;
}

/* A coarse tolerance may be just what the user is trying out, so this fails only in accept. */
static void note_range(const lks_call *call, lks_check *result)
{
    lks_check *aside = lks_result_new("range", "range");
    lks_check_range(call, aside);
    if (lks_check_verdict(aside) == LKS_FAIL)
        lks_check_set(lks_check_add(result, "range", "warning"), LKS_INFO, "Warning: %s",
                      lks_check_sentence(lks_check_first(aside)));
    lks_result_free(aside);
}

static lks_status run_case(const lks_case *subject, const lks_recipe *recipe, const char *bug,
                           const char *path, lks_dataset *output, lks_check *result, lks_error *err)
{
    lks_backend_report report;
    LKS_TRY(lks_run_once(&subject->model, recipe, &subject->input, output, &report, err));
    LKS_TRY(write_output(subject, recipe, bug, output, path, err));
    json_t *provenance = lks_case_provenance(subject);
    json_object_set_new(provenance, lks_arithmetic_names[recipe->arithmetic],
                        lks_report_json(&report));
    lks_check_provenance(result, "cases", json_pack("[o]", provenance));
    lks_check_reason(result, "%s ran on %s (%s) in %s arithmetic%s%s, and %s is written.",
                     subject->name, lks_recipe_name(recipe), report.device,
                     lks_arithmetic_names[recipe->arithmetic], bug ? " with the planted bug " : "",
                     bug ? bug : "", path);

    const lks_call call = {&subject->model.declaration, &subject->input, output, &subject->cells,
                           NULL};
    char prefix[LKS_PATH_SIZE];
    lks_case_describe(subject, result);
    if (subject->model.kernel->physics)
        lks_physics_check(&subject->model, &subject->input, output, result);
    else
        lks_check_converged(&call, result);
    lks_check_finite(&call, result);
    note_range(&call, result);
    LKS_TRY(lks_path(prefix, err, "%s.failed-cell", path));
    return lks_export_failed_cells(subject, &call, prefix, result, err);
}

static lks_status write_inputs(const lks_case *subject, const char *path, const char *output,
                               lks_error *err)
{
    if (strcmp(path, output) == 0 || lks_same_file(path, output))
        return lks_fail(err, LKS_EINPUT, "%s: is named for both the input and the output", path);
    LKS_TRY(cli_protect_case(subject, path, err));
    return lks_dataset_write(&subject->input, subject->model.controls, path, err);
}

static lks_status run(const cli_args *args, lks_check *result, lks_error *err)
{
    const char *path = cli_value(args, "output");
    if (!path)
        return lks_fail(err, LKS_EINPUT, "name the file to write with -o OUT.nc");
    lks_case subject;
    lks_recipe recipe;
    lks_dataset output = {0};
    lks_status status = cli_open_case(args, args->operands[0], false, &subject, err);
    if (status == LKS_OK)
        status = cli_protect_case(&subject, path, err);
    if (status == LKS_OK && cli_value(args, "inputs"))
        status = write_inputs(&subject, cli_value(args, "inputs"), path, err);
    if (status == LKS_OK)
        status = cli_choose_recipe(args, &subject, &recipe, err);
    status = status == LKS_OK
                 ? run_case(&subject, &recipe, cli_value(args, "plant"), path, &output, result, err)
                 : cli_allow_skip(args, status, result, err);
    lks_dataset_free(&output);
    lks_case_close(&subject);
    return status;
}

static const cli_option options[] = {
    {"output", 'o', "OUT.nc", "the file to write"},
    {"inputs", 0, "IN.nc", "also write the input, for a port of your own"},
    {"arithmetic", 0, "NAME", "strict (default) or fast"},
    CLI_PLANT_OPTION,
    CLI_BACKEND_OPTIONS,
    CLI_SET_OPTION,
    {0},
};

const cli_command cli_run = {
    .name = "run",
    .operands = "CASE -o OUT.nc",
    .summary = "Run a case on one back end, and write the results as NetCDF.",
    .example = "lockstep run chemistry --backend reference --set method=rodas3 -o out.nc",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .run = run,
};

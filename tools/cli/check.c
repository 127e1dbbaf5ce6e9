#include "tools/cli/commands.h"

#include "compare/comparison.h"
#include "compare/savepoints/environment.h"
#include "compare/savepoints/record.h"
#include "compare/savepoints/verdicts.h"
#include "tools/cli/model_run.h"
#include "tools/cli/provenance.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const cli_option options[] = {
    {"tolerances", 't', "FILE", "judge by the rules of a YAML file"},
    {"rtol", 0, "X", "allow |new - ref| <= atol + rtol |ref|"},
    {"atol", 0, "Y", "the absolute part of that tolerance"},
    {0},
};

static lks_status check_tolerance(const cli_args *args, const char *name, lks_error *err)
{
    double value = 0.0;
    LKS_TRY(cli_number(args, name, &value, err));
    return value >= 0.0 ? LKS_OK : lks_fail(err, LKS_EINPUT, "--%s: must not be negative", name);
}

/* A new folder cannot hold an old verdict. The working directory is one that all nodes see. */
static lks_status make_verdict_folder(char folder[LKS_PATH_SIZE], lks_error *err)
{
    char name[] = ".lockstep-check-XXXXXX";
    if (!mkdtemp(name) || !realpath(name, folder))
        return lks_fail(err, LKS_EIO, "cannot make a folder in the working directory: %s",
                        strerror(errno));
    return LKS_OK;
}

static lks_status run_model(const cli_args *args, const lks_record *reference, lks_check *result,
                            lks_error *err)
{
    const char *given = cli_value(args, "tolerances");
    char verdicts[LKS_PATH_SIZE], tolerances[LKS_PATH_SIZE];
    cli_ending ending;
    if (given && !realpath(given, tolerances))
        return lks_fail(err, LKS_EINPUT, "%s: cannot open: %s", given, strerror(errno));
    const cli_setting settings[] = {{LKS_VERDICTS_VARIABLE, verdicts},
                                    {LKS_TOLERANCES_VARIABLE, given ? tolerances : NULL},
                                    {LKS_RTOL_VARIABLE, cli_value(args, "rtol")},
                                    {LKS_ATOL_VARIABLE, cli_value(args, "atol")}};
    LKS_TRY(make_verdict_folder(verdicts, err));
    lks_status status = cli_run_model(args->operands + 1, args->operand_count - 1, "check",
                                      reference->path, settings, LKS_COUNT(settings), &ending, err);
    if (status == LKS_OK)
        status = lks_collect_verdicts(verdicts, reference->origin.ranks, result, err);
    rmdir(verdicts);
    const bool passed = lks_check_verdict(result) == LKS_PASS;
    /* A model may well end with the state of its check, which needs no mention. */
    if (status == LKS_OK && *ending.clause &&
        (passed || lks_check_get_figure(result, "unfinished") > 0.0))
        lks_check_set(result, LKS_FAIL, "%s; %s%s", lks_check_sentence(result),
                      passed ? "but " : "", ending.clause);
    return status;
}

static lks_status run(const cli_args *args, lks_check *result, lks_error *err)
{
    const char *rules = cli_value(args, "tolerances");
    lks_tolerances *tolerances = NULL;
    lks_record reference;
    LKS_TRY(check_tolerance(args, "rtol", err));
    LKS_TRY(check_tolerance(args, "atol", err));
    LKS_TRY(lks_record_find(args->operands[0], &reference, err));
    if (rules)
        LKS_TRY(lks_tolerances_read(rules, &tolerances, err));
    json_t *inputs = json_array();
    cli_record_input(args, "reference", args->operands[0], inputs);
    cli_record_input(args, "tolerances", rules, inputs);
    lks_check_provenance(result, "inputs", inputs);
    lks_check_provenance(result, "savepoints",
                         json_pack("{so}", "reference", lks_json_text(reference.origin.stamp)));
    const lks_status status = run_model(args, &reference, result, err);
    if (status == LKS_OK && tolerances)
        lks_repeat_warnings(tolerances, result);
    lks_tolerances_free(tolerances);
    return status;
}

const cli_command cli_check = {
    .name = "check",
    .operands = "RECORD -- PROGRAM [ARGUMENT...]",
    .summary = "Run a model and check its savepoints against a record as it goes.\n"
               "Without a tolerance, every value must be equal.",
    .example = "lockstep check reference --tolerances tolerances.yaml -- mpirun -np 4 ./port",
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .options = options,
    .run = run,
};

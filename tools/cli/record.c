#include "tools/cli/commands.h"

#include "compare/savepoints/environment.h"
#include "compare/savepoints/folder.h"
#include "compare/savepoints/record.h"
#include "tools/cli/model_run.h"

#include <unistd.h>

static const cli_option options[] = {
    {"output", 'o', "FOLDER", "where the record goes; an earlier one is removed if PROGRAM starts"},
    {"seed", 0, "N", "make a member of an ensemble: turn on lks_savepoints_perturb"},
    {"amplitude", 0, "X", "its largest relative change (default: 1e-14, for floats 3e-7)"},
    {0},
};

static lks_status check_request(const cli_args *args, lks_error *err)
{
    size_t seed = 0;
    double amplitude = 0.5;
    if (!cli_value(args, "output") || !*cli_value(args, "output"))
        return lks_fail(err, LKS_EINPUT, "name the folder to write with -o FOLDER");
    LKS_TRY(cli_size(args, "seed", &seed, err));
    LKS_TRY(cli_number(args, "amplitude", &amplitude, err));
    if (!(amplitude > 0.0 && amplitude < 1.0))
        return lks_fail(err, LKS_EINPUT, "--amplitude: must lie between 0 and 1");
    if (cli_value(args, "amplitude") && !cli_value(args, "seed"))
        return lks_fail(err, LKS_EINPUT, "--amplitude does nothing without --seed");
    return LKS_OK;
}

static lks_status survey_rank(const lks_record *run, size_t rank, size_t *calls, lks_check *result,
                              lks_error *err)
{
    lks_rank_record record;
    const lks_status status = lks_record_open(run, rank, &record, err);
    *calls += record.call_count;
    if (status == LKS_OK && *record.unfinished && lks_check_verdict(result) != LKS_FAIL)
        lks_check_set(result, LKS_FAIL, "%s holds %zu calls, and is not complete: %s", record.path,
                      record.call_count, record.unfinished);
    lks_record_close(&record);
    return status;
}

static lks_status survey(const char *folder, lks_check *result, lks_error *err)
{
    lks_record run;
    size_t calls = 0;
    LKS_TRY(lks_record_find(folder, &run, err));
    const size_t ranks = run.origin.ranks;
    for (size_t rank = 0; rank < ranks; rank++)
        LKS_TRY(survey_rank(&run, rank, &calls, result, err));
    lks_check_count(result, "calls", calls);
    lks_check_count(result, "ranks", ranks);
    if (lks_check_verdict(result) != LKS_FAIL)
        lks_check_set(result, calls > 0 ? LKS_PASS : LKS_CANNOT_JUDGE,
                      "recorded %zu call%s of %zu rank%s in %s", calls, calls == 1 ? "" : "s",
                      ranks, ranks == 1 ? "" : "s", folder);
    return LKS_OK;
}

/* An incomplete record cannot pass as it is, and is still of use up to where it ends. */
static lks_status blame_model(const char *folder, const char *ending, lks_check *result,
                              lks_error *err)
{
    char first[LKS_PATH_SIZE];
    LKS_TRY(lks_path(first, err, "%s/" LKS_RECORD_NAME, folder, (size_t)0));
    if (lks_check_verdict(result) == LKS_FAIL) {
        lks_check_reason(result, "%s; %s", ending, lks_check_sentence(result));
        return LKS_OK;
    }
    lks_record_veto(first, ending);
    lks_check_set(result, LKS_FAIL, "%s after its last savepoint, so %s is marked as invalid",
                  ending, folder);
    return LKS_OK;
}

/* The earlier record must be out of the model's way, and returns if the model never started. */
static lks_status replace_record(const cli_args *args, const char *folder, cli_ending *ending,
                                 lks_error *err)
{
    const cli_setting settings[] = {{LKS_SEED_VARIABLE, cli_value(args, "seed")},
                                    {LKS_AMPLITUDE_VARIABLE, cli_value(args, "amplitude")}};
    char aside[LKS_PATH_SIZE];
    size_t lowest = 0, highest = 0;
    LKS_TRY(lks_path(aside, err, "%s/.earlier", folder));
    LKS_TRY(lks_make_folder(aside, err));
    LKS_TRY(lks_record_clear(aside, err)); /* an interrupted command leaves one */
    lks_status status = lks_record_move(folder, aside, err);
    bool restores = status != LKS_OK;
    if (status == LKS_OK) {
        status = cli_run_model(args->operands, args->operand_count, "record", folder, settings,
                               LKS_COUNT(settings), ending, err);
        restores =
            ending->not_started && lks_record_ranks(folder, &lowest, &highest, NULL) != LKS_OK;
    }
    LKS_TRY(restores ? lks_record_move(aside, folder, err) : lks_record_clear(aside, err));
    rmdir(aside);
    if (status == LKS_OK && restores)
        return lks_fail(err, LKS_EINPUT, "%s and recorded nothing, so %s is left as it was",
                        ending->clause, folder);
    return status;
}

static lks_status run(const cli_args *args, lks_check *result, lks_error *err)
{
    const char *folder = cli_value(args, "output");
    cli_ending ending = {0};
    LKS_TRY(check_request(args, err));
    LKS_TRY(lks_make_folder(folder, err));
    LKS_TRY(replace_record(args, folder, &ending, err));
    const lks_status status = survey(folder, result, err);
    if (status != LKS_OK)
        return lks_fail(err, status, "%s%s%s", ending.clause, *ending.clause ? "; " : "",
                        err->message);
    return *ending.clause ? blame_model(folder, ending.clause, result, err) : LKS_OK;
}

const cli_command cli_record = {
    .name = "record",
    .operands = "-o FOLDER -- PROGRAM [ARGUMENT...]",
    .summary = "Run a model and record its savepoints, one NetCDF file for each rank.\n"
               "check, compare and calibrate take the folder.",
    .example = "lockstep record -o reference -- mpirun -np 4 ./model",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = options,
    .run = run,
};

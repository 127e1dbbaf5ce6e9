#include "longrun/longrun.h"
#include "longrun/folder.h"
#include "longrun/world/world.h"
#include "tools/cli/case_options.h"
#include "tools/cli/commands.h"
#include "tools/cli/progress.h"
#include "tools/cli/selection.h"

#include <string.h>

enum { USUAL_CHECKPOINT_SECONDS = 300, LOG_SECONDS = 30 };

static volatile sig_atomic_t is_stopping;

static void ask_to_stop(int number __attribute__((unused)))
{
    is_stopping = 1;
}

/* A second interrupt ends the program at once. A limit on file sizes becomes an error of the write.
 */
static void catch_signals(void)
{
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = ask_to_stop, .sa_flags = SA_RESTART},
              NULL);
    sigaction(SIGINT,
              &(struct sigaction){.sa_handler = ask_to_stop,
                                  .sa_flags = (int)(SA_RESTART | SA_RESETHAND)},
              NULL);
    signal(SIGXFSZ, SIG_IGN);
}

static lks_status read_length(const cli_args *args, double *days, lks_error *err)
{
    const bool in_years = cli_value(args, "years") != NULL;
    const char *name = in_years ? "years" : "days";
    if (in_years && cli_value(args, "days"))
        return lks_fail(err, LKS_EINPUT, "give --days or --years, not both");
    LKS_TRY(cli_number(args, name, days, err));
    *days *= in_years ? LKS_DAYS_IN_YEAR : 1;
    if (cli_value(args, name) && !(*days > 0.0 && *days <= LKS_MOST_YEARS * LKS_DAYS_IN_YEAR))
        return lks_fail(err, LKS_EINPUT, "--%s: expected more than 0, and at most %d years", name,
                        LKS_MOST_YEARS);
    return LKS_OK;
}

static lks_status read_options(const cli_args *args, lks_longrun_options *options, lks_error *err)
{
    const char *folder = cli_value(args, "out");
    options->folder = folder ? folder : "lockstep-out";
    options->resume = cli_value(args, "resume") != NULL;
    options->restart = cli_value(args, "restart") != NULL;
    options->baseline_only = cli_value(args, "baseline-only") != NULL;
    options->baseline = cli_value(args, "baseline");
    options->checkpoint_seconds = USUAL_CHECKPOINT_SECONDS;
    if (options->resume && options->restart)
        return lks_fail(err, LKS_EINPUT, "give --resume or --restart, not both");
    if (options->baseline_only && cli_value(args, "backend"))
        return lks_fail(err, LKS_EINPUT,
                        "--backend names a candidate; with --baseline-only, give --baseline");
    LKS_TRY(cli_number(args, "checkpoint-seconds", &options->checkpoint_seconds, err));
    if (!(options->checkpoint_seconds >= 0.0))
        return lks_fail(err, LKS_EINPUT, "--checkpoint-seconds: expected 0 or more");
    return read_length(args, &options->days, err);
}

static lks_status read_recovery(const cli_args *args, lks_arena *arena, lks_recovery *recovery,
                                lks_error *err)
{
    const char *choice = cli_value(args, "on-failure");
    lks_words faults = {0};
    *recovery = (lks_recovery){.retries = 2,
                               .tolerated = 1,
                               .goes_on = choice && strcmp(choice, "cpu") == 0,
                               .sample_period = LKS_USUAL_PERIOD};
    if (choice && !recovery->goes_on && strcmp(choice, "stop") != 0)
        return lks_fail(err, LKS_EINPUT, "--on-failure: expected stop or cpu, not \"%s\"", choice);
    LKS_TRY(cli_size(args, "retries", &recovery->retries, err));
    LKS_TRY(cli_size(args, "tolerate", &recovery->tolerated, err));
    LKS_TRY(cli_size(args, "sample-period", &recovery->sample_period, err));
    LKS_TRY(cli_words(args, "fault", arena, &faults, err));
    if (faults.count > 0 && cli_value(args, "baseline-only"))
        return lks_fail(err, LKS_EINPUT, "--fault needs a candidate, and --baseline-only has none");
    for (size_t i = 0; i < faults.count; i++)
        LKS_TRY(lks_plan_fault(recovery, faults.items[i], arena, err));
    return LKS_OK;
}

/* The test model makes chemistry's input; the other kernels start from their case's. */
static lks_status open_case(const cli_args *args, lks_case *subject, lks_error *err)
{
    lks_case_request request = {.name = args->operands[0], .budgets = true, .without_input = true};
    LKS_TRY(cli_open_request(args, request, subject, err));
    if (!subject->model.kernel->physics)
        return LKS_OK;
    lks_case_close(subject);
    request.without_input = false;
    return cli_open_request(args, request, subject, err);
}

/* The run claims the folder again, but by then its result has replaced the earlier one. */
static lks_status check_folder(const cli_args *args, const char *folder, lks_error *err)
{
    const lks_longrun_options options = {.folder = folder,
                                         .resume = cli_value(args, "resume") != NULL,
                                         .restart = cli_value(args, "restart") != NULL};
    int handle = -1;
    bool has_checkpoint = false;
    const lks_status status = lks_folder_claim(&options, &handle, &has_checkpoint, err);
    lks_folder_release(handle);
    return status;
}

static lks_status run(const cli_args *args, lks_check *result, lks_error *err)
{
    cli_progress progress = {.log_seconds = LOG_SECONDS};
    lks_longrun_options options = {
        .stop = &is_stopping, .progress = cli_progress_update, .context = &progress};
    lks_case subject = {0};
    lks_arena arena = {0};
    catch_signals();
    lks_status status = read_options(args, &options, err);
    if (status == LKS_OK)
        status = read_recovery(args, &arena, &options.recovery, err);
    if (status == LKS_OK)
        status = open_case(args, &subject, err);
    if (status == LKS_OK && !options.baseline_only)
        status = cli_choose_recipe(args, &subject, &options.candidate, err);
    status = lks_team_agree(args->team, status, err);
    status = status == LKS_OK ? lks_longrun(&subject, args->team, &options, result, err)
                              : cli_allow_skip(args, status, result, err);
    cli_progress_finish(&progress);
    lks_case_close(&subject);
    lks_arena_free(&arena);
    return status;
}

static const cli_option options[] = {
    {"out", 0, "DIR",
     "for the report, the NetCDF files and the checkpoint (default: lockstep-out)"},
    {"days", 0, "N", "the length of the run (default: 30, or the steps of a turbulence case)"},
    {"years", 0, "N", "the same, in years of 365 days"},
    {"resume", 0, NULL, "go on from the checkpoint in DIR, if there is one"},
    {"restart", 0, NULL, "discard the run in DIR, and start again"},
    {"arithmetic", 0, "NAME", "of the candidate: strict (default) or fast"},
    {"baseline", 0, "WHICH",
     "reference, cpu, or the folder of a stored run (default: cpu where the reference is slow)"},
    {"baseline-only", 0, NULL, "run only the baseline and its ensemble, to store them"},
    {"checkpoint-seconds", 0, "N", "the time between checkpoints (default: 300)"},
    {"retries", 0, "N", "new workers for a step that the guard refuses (default: 2)"},
    {"on-failure", 0, "WHAT",
     "if they all fail: stop (default) with a checkpoint, or go on with cpu"},
    {"tolerate", 0, "N", "steps with an unplanned fault that a passing run may have (default: 1)"},
    {"sample-period", 0, "N",
     "steps in which the reference samples each cell of the candidate once; 0 for never"},
    {"fault", 0, "KIND@STEP,...", "make faults in the candidate, such as kill@5,stale+careless@9"},
    CLI_BACKEND_OPTIONS,
    CLI_SET_OPTION,
    {0},
};

const cli_command cli_longrun = {
    .name = "longrun",
    .operands = "CASE --out DIR",
    .summary = "Run a baseline and a candidate side by side for days or years, and compare them.",
    .example = "lockstep longrun globe-small --years 2 --out two-years",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .run = run,
    .writes_folder = true,
    .check_folder = check_folder,
    .spreads = true,
};

#include "tools/bench/bench.h"
#include "tolerances/case_ensemble.h"
#include "tools/bench/statistics.h"
#include "tools/cli/case_options.h"
#include "tools/cli/commands.h"
#include "tools/cli/progress.h"

enum { MOST_REPEATS = 100000 };

static lks_status read_options(const cli_args *args, lks_bench_options *options, lks_error *err)
{
    LKS_TRY(cli_size(args, "repeats", &options->repeats, err));
    LKS_TRY(cli_size(args, "compiles", &options->compiles, err));
    LKS_TRY(cli_number(args, "share", &options->share, err));
    LKS_TRY(cli_number(args, "margin", &options->margin, err));
    options->without_cpu = cli_value(args, "no-cpu") != NULL;
    options->baseline = cli_value(args, "baseline");
    if (options->repeats < 1 || options->repeats > MOST_REPEATS)
        return lks_fail(err, LKS_EINPUT, "--repeats: from 1 to %d", MOST_REPEATS);
    if (options->compiles > MOST_REPEATS)
        return lks_fail(err, LKS_EINPUT, "--compiles: at most %d", MOST_REPEATS);
    if (cli_value(args, "share") && !(options->share > 0.0 && options->share <= 1.0))
        return lks_fail(err, LKS_EINPUT, "--share: above 0 and at most 1, such as 0.3 for 30%%");
    if (!(options->margin >= 0.0 && options->margin <= 1.0))
        return lks_fail(err, LKS_EINPUT, "--margin: from 0 to 1, such as 0.05 for 5%%");
    if (cli_value(args, "margin") && !options->baseline)
        return lks_fail(err, LKS_EINPUT, "--margin: needs --baseline");
    if (options->baseline && options->repeats < LKS_LEAST_REPEATS)
        return lks_fail(err, LKS_EINPUT, "--baseline: needs %d repeats or more to know the noise",
                        LKS_LEAST_REPEATS);
    return LKS_OK;
}

static lks_status bench_case(const cli_args *args, const lks_case *subject,
                             lks_bench_options *options, lks_check *result, lks_error *err)
{
    const lks_status status = cli_choose_recipe(args, subject, &options->recipe, err);
    if (status != LKS_OK)
        return cli_allow_skip(args, status, result, err);
    for (lks_arithmetic a = 0; a < LKS_ARITHMETIC_COUNT; a++)
        options->arithmetics[a] =
            a == options->recipe.arithmetic || cli_takes_both_arithmetics(args, &options->recipe);
    return lks_bench(subject, options, result, err);
}

static lks_status run(const cli_args *args, lks_check *result, lks_error *err)
{
    cli_progress progress = {0};
    lks_bench_options options = {.repeats = 7,
                                 .compiles = 3,
                                 .margin = 0.05,
                                 .progress = cli_progress_update,
                                 .context = &progress};
    LKS_TRY(read_options(args, &options, err));
    lks_case subject;
    /* Without the budgets' tallies, which a model would not carry. */
    lks_status status = cli_open_case(args, args->operands[0], false, &subject, err);
    if (status == LKS_OK)
        status = lks_vet_tolerance_file(subject.tolerances_path, err);
    if (status == LKS_OK)
        status = bench_case(args, &subject, &options, result, err);
    cli_progress_finish(&progress);
    lks_case_close(&subject);
    return status;
}

static const cli_option options[] = {
    {"arithmetic", 0, "NAME", "time only strict, or only fast"},
    {"repeats", 0, "N", "timed calls, after the warm-up (default: 7)"},
    {"compiles", 0, "N", "cold compiles to time; may be 0 (default: 3)"},
    {"no-cpu", 0, NULL, "leave out the comparison with the cpu port"},
    {"share", 0, "FRACTION", "of the model's time that this kernel takes, for Amdahl's bound"},
    {"baseline", 0, "OLD.json", "fail a slowdown against this earlier result"},
    {"margin", 0, "FRACTION", "the slowdown that passes even without noise (default: 0.05)"},
    CLI_TOLERANCES_OPTION,
    CLI_BACKEND_OPTIONS,
    CLI_SET_OPTION,
    {0},
};

const cli_command cli_bench = {
    .name = "bench",
    .operands = "CASE",
    .summary = "Verify a port, then time it: phases, speed-ups, roofline and energy.",
    .example = "lockstep bench solar --share 0.2 --json new.json --baseline old.json",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .run = run,
};

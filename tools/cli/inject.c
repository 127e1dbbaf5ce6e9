#include "runner/second_opinion.h"
#include "tolerances/case_ensemble.h"
#include "tools/cli/case_options.h"
#include "tools/cli/commands.h"
#include "tools/cli/progress.h"
#include "tools/cli/selection.h"
#include "tools/inject/bugs.h"
#include "tools/inject/faults.h"

enum { MOST_INPUTS = 10000, MOST_CALLS = 10000000 };

static lks_status plant(const cli_args *args, const lks_case *subject, lks_arena *arena,
                        lks_check *result, lks_error *err)
{
    cli_progress progress = {0};
    lks_bug_options options = {.inputs = 4, .progress = cli_progress_update, .context = &progress};
    size_t seed = 1;
    LKS_TRY(cli_words(args, "only", arena, &options.only, err));
    LKS_TRY(cli_size(args, "inputs", &options.inputs, err));
    LKS_TRY(cli_size(args, "seed", &seed, err));
    if (options.inputs > MOST_INPUTS)
        return lks_fail(err, LKS_EINPUT, "--inputs: at most %d", MOST_INPUTS);
    options.seed = seed;
    lks_status status = cli_choose_recipe(args, subject, &options.recipe, err);
    if (status != LKS_OK)
        return cli_allow_skip(args, status, result, err);
    lks_check_provenance(result, "cases", json_pack("[o]", lks_case_provenance(subject)));
    status = lks_plant_bugs(subject, &options, result, err);
    cli_progress_finish(&progress);
    return status;
}

static lks_status read_counts(const cli_args *args, lks_fault_options *options, lks_error *err)
{
    const struct {
        const char *name;
        size_t *value, least;
    } counts[] = {{"repeats", &options->repeats, 0},
                  {"flips", &options->flips, 0},
                  {"clean", &options->clean_steps, 0},
                  {"sample-period", &options->sample_period, 1}};
    for (size_t i = 0; i < LKS_COUNT(counts); i++) {
        LKS_TRY(cli_size(args, counts[i].name, counts[i].value, err));
        if (*counts[i].value < counts[i].least || *counts[i].value > MOST_CALLS)
            return lks_fail(err, LKS_EINPUT, "--%s: expected a number from %zu to %d",
                            counts[i].name, counts[i].least, MOST_CALLS);
    }
    return LKS_OK;
}

static lks_status make_faults(const cli_args *args, const lks_case *subject, lks_arena *arena,
                              lks_check *result, lks_error *err)
{
    cli_progress progress = {0};
    const bool all = !cli_value(args, "only");
    lks_fault_options options = {
        .repeats = 8,
        .flips = all ? 2 : 0,
        .clean_steps = all ? 100 : 0,
        .sample_period = lks_usual_sample_period(&subject->model, lks_shape_count(&subject->cells)),
        .progress = cli_progress_update,
        .context = &progress};
    size_t seed = 1;
    LKS_TRY(cli_words(args, "only", arena, &options.only, err));
    LKS_TRY(cli_size(args, "seed", &seed, err));
    LKS_TRY(read_counts(args, &options, err));
    options.seed = seed;
    lks_status status = cli_choose_recipe(args, subject, &options.recipe, err);
    if (status != LKS_OK)
        return cli_allow_skip(args, status, result, err);
    lks_check_provenance(result, "cases", json_pack("[o]", lks_case_provenance(subject)));
    status = (cli_value(args, "cost") ? lks_measure_guard : lks_inject_faults)(subject, &options,
                                                                               result, err);
    cli_progress_finish(&progress);
    return status;
}

static lks_status refuse_idle_options(const cli_args *args, lks_error *err)
{
    enum { FAULTS = 1, BUGS = 2, COST = 4 };
    static const struct {
        const char *name;
        int modes;
    } uses[] = {{"only", FAULTS | BUGS},
                {"seed", FAULTS | BUGS},
                {"inputs", BUGS},
                {"tolerances", BUGS},
                {"cost", COST},
                {"flips", FAULTS},
                {"clean", FAULTS},
                {"repeats", FAULTS | COST},
                {"sample-period", FAULTS | COST},
                {"arithmetic", FAULTS | COST}};
    const int mode = cli_value(args, "bugs") ? BUGS : cli_value(args, "cost") ? COST : FAULTS;
    for (size_t i = 0; i < LKS_COUNT(uses); i++)
        if (cli_value(args, uses[i].name) && !(uses[i].modes & mode))
            return lks_fail(err, LKS_EINPUT, "--%s has no effect %s", uses[i].name,
                            mode == BUGS   ? "with --bugs"
                            : mode == COST ? "with --cost"
                                           : "without --bugs");
    return LKS_OK;
}

static lks_status run(const cli_args *args, lks_check *result, lks_error *err)
{
    LKS_TRY(refuse_idle_options(args, err));
    lks_arena arena = {0};
    lks_case subject;
    lks_status status = cli_open_case(args, args->operands[0], true, &subject, err);
    if (status == LKS_OK && cli_value(args, "bugs"))
        status = lks_vet_tolerance_file(subject.tolerances_path, err);
    if (status == LKS_OK)
        status =
            (cli_value(args, "bugs") ? plant : make_faults)(args, &subject, &arena, result, err);
    lks_case_close(&subject);
    lks_arena_free(&arena);
    return status;
}

static const cli_option options[] = {
    {"only", 0, "PATTERN,...", "only the faults, or the bugs and changes, of these names"},
    {"repeats", 0, "N",
     "of each simulated fault in each of its four ways, or of a timing (default: 8)"},
    {"flips", 0, "N", "of each bit of a result (default: 2, or with --only 0)"},
    {"clean", 0, "N",
     "steps without a fault, which must raise no alarm (default: 100, or with --only 0)"},
    {"sample-period", 0, "N", "steps in which the reference samples every cell once"},
    {"arithmetic", 0, "NAME", "strict (default) or fast"},
    {"seed", 0, "N", "of the faults and the perturbed inputs (default: 1)"},
    {"cost", 0, NULL, "instead time the guard, which may add 5% to a call"},
    {"bugs", 0, NULL, "instead plant bugs in the port's source, and run harmless changes"},
    {"inputs", 0, "N",
     "perturbed inputs for each harmless change, besides the case's own (default: 4)"},
    {"out", 0, "DIR", "for report.html, result.json and junit.xml (default: lockstep-out)"},
    CLI_TOLERANCES_OPTION,
    CLI_BACKEND_OPTIONS,
    CLI_SET_OPTION,
    {0},
};

const cli_command cli_inject = {
    .name = "inject",
    .operands = "CASE",
    .summary = "Make faults or plant bugs in a port, and report which check catches each.",
    .example = "lockstep inject chapman --out faults",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .run = run,
    .writes_folder = true,
};

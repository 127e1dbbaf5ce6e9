#include "tools/accept/accept.h"
#include "cases/fields_file.h"
#include "core/files.h"
#include "runner/physics.h"
#include "tolerances/command_ensemble.h"
#include "tools/accept/accept_command.h"
#include "tools/cli/case_options.h"
#include "tools/cli/commands.h"
#include "tools/cli/progress.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { MOST_STANDARD = 16 };

/* A file holds one arithmetic: the one that it names, else fast. */
static lks_status read_claim(const char *file, lks_arithmetic *arithmetic, lks_error *err)
{
    char claimed[LKS_UNITS_SIZE];
    LKS_TRY(lks_read_attribute(file, "arithmetic", claimed, err));
    for (size_t end = strlen(claimed); end > 0 && claimed[end - 1] == ' '; end--)
        claimed[end - 1] = '\0'; /* Fortran pads its strings */
    const lks_yaml claim = {
        .file = file, .key = "arithmetic", .text = claimed + strspn(claimed, " ")};
    size_t choice = LKS_FAST;
    LKS_TRY(lks_yaml_choice(*claim.text ? &claim : NULL, lks_arithmetic_names, LKS_ARITHMETIC_COUNT,
                            &choice, err));
    *arithmetic = (lks_arithmetic)choice;
    return LKS_OK;
}

static lks_status choose_candidate(const cli_args *args, const lks_case *subject,
                                   lks_accept_options *options, lks_error *err)
{
    const char *file = options->candidate_file;
    lks_arithmetic *arithmetic = &options->recipe.arithmetic;
    if (!file) {
        LKS_TRY(cli_choose_recipe(args, subject, &options->recipe, err));
    } else if (cli_value(args, "backend")) {
        return lks_fail(err, LKS_EINPUT, "give --candidate or --backend, not both");
    } else if (cli_value(args, "plant")) {
        return lks_fail(err, LKS_EINPUT, "--plant: a bug cannot be planted in a file");
    } else {
        if (!cli_value(args, "arithmetic"))
            LKS_TRY(read_claim(file, arithmetic, err));
        LKS_TRY(cli_arithmetic(args, arithmetic, err));
    }
    for (lks_arithmetic a = 0; a < LKS_ARITHMETIC_COUNT; a++)
        options->arithmetics[a] =
            a == *arithmetic || (!file && cli_takes_both_arithmetics(args, &options->recipe));
    return LKS_OK;
}

/* Appends what the stages say of the first arithmetic that fails. */
static void name_stage(const lks_check *check, lks_text *headline)
{
    for (lks_arithmetic a = 0; a < LKS_ARITHMETIC_COUNT; a++) {
        const lks_check *group = lks_check_find(check, lks_arithmetic_names[a]),
                        *stages = lks_check_find(group, "stages");
        if (stages && lks_check_verdict(group) == LKS_FAIL &&
            lks_check_verdict(stages) != LKS_SKIPPED) {
            lks_text_printf(headline, " %s", lks_check_sentence(stages));
            return;
        }
    }
}

/* What makes a pass worth less. */
static void qualify_pass(const lks_check *check, lks_text *headline)
{
    const lks_check *activity = lks_check_find(lks_check_find(check, "reference"), "activity");
    if (activity && lks_check_verdict(activity) == LKS_SKIPPED)
        lks_text_printf(headline, " %s", lks_check_sentence(activity));
    if (lks_check_get_figure(lks_check_find(check, "tolerances"), "own_case") == 0.0)
        lks_text_puts(headline, " The tolerances were not calibrated on this case.");
    const lks_check *agreement = lks_check_find(lks_check_find(check, "fast"), "agreement");
    size_t warnings = 0;
    for (const lks_check *child = lks_check_first(agreement); child; child = lks_check_next(child))
        warnings += strcmp(lks_check_kind(child), "warning") == 0;
    if (warnings > 0)
        lks_text_printf(headline, " The tolerances carry %zu warning%s.", warnings,
                        warnings > 1 ? "s" : "");
}

static void conclude(const lks_case *subject, const lks_accept_options *options,
                     const lks_check *check, lks_text *headline)
{
    const char *candidate = options->candidate_file ? basename(options->candidate_file)
                                                    : lks_recipe_name(&options->recipe);
    const bool strict = options->arithmetics[LKS_STRICT], fast = options->arithmetics[LKS_FAST];
    const lks_physics *physics = subject->model.kernel->physics;
    const char *exact = physics && physics->strict_bound ? "strict is within its derived bound"
                                                         : "strict has the reference's bits";
    if (lks_check_verdict(check) != LKS_PASS)
        lks_text_printf(headline, "%s is not accepted on %s.", candidate, lks_check_name(check));
    else
        lks_text_printf(headline, "%s is accepted on %s: %s%s%s.", candidate, lks_check_name(check),
                        strict ? exact : "", strict && fast ? ", and " : "",
                        fast ? "fast is within its tolerances" : "");
    if (lks_check_verdict(check) == LKS_PASS)
        qualify_pass(check, headline);
    else
        name_stage(check, headline);
    const size_t cells = lks_shape_count(&subject->cells),
                 sample = lks_accept_sample(subject, options);
    if (sample < cells)
        lks_text_printf(headline, " The reference took %zu of the %zu cells.", sample, cells);
}

/* A case goes by its file's name, unless another has that too. */
static const char *short_name(const char *const *names, size_t count, size_t which)
{
    for (size_t i = 0; i < count; i++)
        if (i != which && strcmp(basename(names[i]), basename(names[which])) == 0)
            return names[which];
    return basename(names[which]);
}

static lks_status accept_case(const cli_args *args, const char *name, size_t number,
                              lks_check *check, lks_text *headline, json_t *provenances,
                              lks_error *err)
{
    const char *folder = cli_value(args, "out");
    char prefix[LKS_PATH_SIZE];
    cli_progress progress = {0};
    lks_accept_options options = {.candidate_file = cli_value(args, "candidate"),
                                  .export_prefix = prefix,
                                  .progress = cli_progress_update,
                                  .context = &progress};
    LKS_TRY(
        lks_path(prefix, err, "%s/case-%zu-failed-cell", folder ? folder : "lockstep-out", number));
    lks_case subject;
    lks_status status = cli_open_case(args, name, !options.candidate_file, &subject, err);
    if (status == LKS_OK)
        status = lks_vet_tolerance_file(subject.tolerances_path, err);
    if (status == LKS_OK)
        status = choose_candidate(args, &subject, &options, err);
    if (status == LKS_OK) {
        json_t *provenance = lks_case_provenance(&subject);
        json_array_append_new(provenances, provenance);
        status = lks_accept(&subject, &options, check, provenance, err);
        if (status == LKS_OK)
            conclude(&subject, &options, check, headline);
        if (status == LKS_OK && cli_value(args, "plant"))
            lks_text_printf(headline, " The port has the planted bug %s.",
                            cli_value(args, "plant"));
    } else {
        status = cli_allow_skip(args, status, check, err);
    }
    cli_progress_finish(&progress);
    lks_case_close(&subject);
    return status;
}

static void conclude_commands(const lks_command_case *subject, const lks_check *check,
                              lks_text *headline)
{
    const lks_check *group = lks_check_find(check, lks_arithmetic_names[subject->arithmetic]),
                    *ran = lks_check_find(group, "run");
    if (lks_check_verdict(check) == LKS_PASS) {
        lks_text_printf(headline, "The candidate is accepted on %s: it %s.", lks_check_name(check),
                        subject->arithmetic == LKS_STRICT ? "has the reference's bits"
                                                          : "is within its tolerances");
        qualify_pass(check, headline);
    } else if (group) {
        lks_text_printf(headline, "The candidate is not accepted on %s.", lks_check_name(check));
        const lks_check *cause =
            lks_check_verdict(ran) != LKS_PASS ? ran : lks_check_find(group, "sharpness");
        if (cause)
            lks_text_printf(headline, " %s", lks_check_sentence(cause));
    }
}

static lks_status accept_commands(const cli_args *args, const char *name, size_t number,
                                  lks_check *check, lks_text *headline, json_t *provenances,
                                  lks_error *err)
{
    if (cli_value(args, "backend") || cli_value(args, "candidate"))
        return lks_fail(err, LKS_EINPUT,
                        "%s: names its own candidate; change that with --set 'candidate=[...]'",
                        name);
    if (cli_value(args, "plant"))
        return lks_fail(err, LKS_EINPUT, "--plant edits a built-in port, and %s runs none", name);
    const char *out = cli_value(args, "out");
    char folder[LKS_PATH_SIZE];
    cli_progress progress = {0};
    const lks_command_options options = {
        .folder = folder,
        .allow_skip = cli_value(args, "allow-skip") != NULL,
        .ensemble.calibration = {.progress = cli_progress_update, .progress_context = &progress}};
    LKS_TRY(lks_path(folder, err, "%s/case-%zu-runs", out ? out : "lockstep-out", number));
    lks_command_case subject;
    lks_status status = cli_open_command_case(args, name, &subject, err);
    if (status == LKS_OK)
        status = lks_vet_command_tolerances(&subject, err);
    if (status == LKS_OK) {
        json_t *provenance = lks_command_case_provenance(&subject);
        json_array_append_new(provenances, provenance);
        status = lks_accept_command(&subject, &options, check, provenance, err);
    }
    if (status == LKS_OK)
        conclude_commands(&subject, check, headline);
    cli_progress_finish(&progress);
    lks_command_case_close(&subject);
    return status;
}

/* Every kernel's own case, or its short one where the standard size would take minutes. */
static size_t standard_cases(char storage[MOST_STANDARD][LKS_NAME_SIZE], const char **names)
{
    size_t count = 0;
    names[count++] = "chemistry";
    for (const lks_kernel *kernel = lks_physics_kernels; kernel->name && count < MOST_STANDARD;
         kernel++) {
        char path[LKS_NAME_SIZE];
        snprintf(path, sizeof path, "cases/builtin/%s-short.yaml", kernel->name);
        snprintf(storage[count], LKS_NAME_SIZE, "%s%s", kernel->name,
                 lks_embedded_find(lks_builtin_files, path) ? "-short" : "");
        names[count] = storage[count];
        count++;
    }
    return count;
}

/* A case that cannot be judged does not stop the others. */
static lks_status run(const cli_args *args, lks_check *result, lks_error *err)
{
    char storage[MOST_STANDARD][LKS_NAME_SIZE];
    const char *standard[MOST_STANDARD];
    const char *const *names = args->operand_count ? args->operands : standard;
    const size_t count =
        args->operand_count ? args->operand_count : standard_cases(storage, standard);
    json_t *provenances = json_array();
    lks_text sentences = {0};
    lks_status first_failure = LKS_OK;
    const lks_check *skipped = NULL;
    for (size_t i = 0; i < count; i++) {
        lks_check *check = lks_check_add(result, short_name(names, count, i), "case");
        lks_text_puts(&sentences, i ? " " : "");
        lks_error cause = {0};
        if ((lks_is_command_case(names[i]) ? accept_commands : accept_case)(
                args, names[i], i + 1, check, &sentences, provenances, &cause) != LKS_OK) {
            lks_check_set(check, LKS_CANNOT_JUDGE, "%s", cause.message);
            if (first_failure == LKS_OK)
                first_failure = (*err = cause).status;
        }
        skipped = lks_check_verdict(check) == LKS_SKIPPED ? check : skipped;
        lks_text_puts(&sentences, lks_check_sentence(check)); /* why it was not judged, if so */
    }
    lks_check_provenance(result, "cases", provenances);
    lks_check_reason(result, "%s", lks_text_string(&sentences));
    if (skipped && lks_check_verdict(result) <= LKS_PASS)
        lks_result_skip(result);
    lks_text_free(&sentences);
    return first_failure;
}

static const cli_option options[] = {
    {"out", 0, "DIR", "for report.html, result.json and junit.xml (default: lockstep-out)"},
    {"arithmetic", 0, "NAME", "judge only strict, or only fast"},
    {"candidate", 0, "OUT.nc", "judge an output made elsewhere instead of a back end"},
    CLI_TOLERANCES_OPTION,
    CLI_PLANT_OPTION,
    CLI_BACKEND_OPTIONS,
    CLI_SET_OPTION,
    {0},
};

const cli_command cli_accept = {
    .name = "accept",
    .operands = "[CASE...]",
    .summary = "Run the serial reference and a port on identical input, and judge the port.\n"
               "A CASE is a YAML file, a KPP mechanism or a built-in name (default: every kernel).",
    .example = "lockstep accept saprc99.kpp --set input=cells.nc --out report",
    .most_operands = SIZE_MAX,
    .options = options,
    .run = run,
    .writes_folder = true,
};

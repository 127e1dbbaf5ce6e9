/* A user's program as the subject of an audit. Each of its output files is a stage. */
#include "tools/audit/subject.h"

#include "core/file_tree.h"
#include "gpu/host/compiler.h"
#include "tools/accept/command_gate.h"
#include "tools/audit/digest.h"
#include "tools/audit/file_digest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUILD, COMPILER, FLAGS, LAUNCHER, CASE, BINDINGS };

typedef struct {
    const char *recipe;
    lks_checksum program;
    char level; /* of the last -O, or 0 */
} built_program;

typedef struct {
    lks_audit_subject base;
    lks_check *result;
    lks_command_case subject;
    lks_command_gate gate;
    lks_words build_line, run_line;
    json_t *reference_digest;
    bool calibrated;
    lks_error no_tolerances; /* why, if so */
    size_t trials;
    built_program programs[LKS_MOST_RECIPES];
    size_t program_count;

    /* Of the last trial. */
    lks_command_run run;
    json_t *digest;
    const char *build_folder;
    bool is_disposable;
    lks_arena arena;
} program_subject;

static lks_status digest_run(const program_subject *p, const lks_command_run *run, json_t *digest,
                             lks_error *err)
{
    for (size_t i = 0; i < run->outputs.count; i++)
        LKS_TRY(lks_digest_file(digest, p->subject.outputs.items[i], run->outputs.items[i],
                                p->subject.ignore, err));
    return LKS_OK;
}

static void forget_trial(program_subject *p)
{
    if (p->is_disposable && p->build_folder)
        lks_remove_tree(p->build_folder, NULL);
    if (p->is_disposable && p->run.folder)
        lks_remove_tree(p->run.folder, NULL);
    lks_command_run_free(&p->run);
    json_decref(p->digest);
    lks_arena_free(&p->arena);
    p->run = (lks_command_run){0};
    p->digest = NULL;
    p->build_folder = NULL;
}

static void read_version(const program_subject *p, const char *compiler, const char *log,
                         lks_backend_report *report)
{
    const lks_process process = {(const char *const[]){compiler, "--version", NULL},
                                 p->build_folder, log, p->subject.time_limit};
    lks_process_end end;
    lks_text said = {0};
    const bool told = lks_process_run(&process, &end, NULL) == LKS_OK &&
                      lks_process_succeeded(&end) &&
                      lks_read_file(log, LKS_PATH_SIZE, &said, NULL) == LKS_OK;
    const char *text = told ? lks_text_string(&said) : basename(compiler);
    text += strspn(text, " \n");
    snprintf(report->compiler, sizeof report->compiler, "%.*s", (int)strcspn(text, "\n"), text);
    lks_text_free(&said);
}

static lks_status build(program_subject *p, const lks_binding bindings[BINDINGS], lks_trial *out)
{
    lks_error *err = &out->cause;
    const char *log = lks_arena_printf(&p->arena, "%s.log", p->build_folder);
    lks_words words;
    lks_process_end end;
    if (!log)
        return lks_no_memory(err);
    LKS_TRY(lks_make_folder(p->build_folder, err));
    read_version(p, bindings[COMPILER].value, log, &out->report);
    LKS_TRY(lks_command_line_expand(&p->arena, p->build_line, bindings, BINDINGS, &words, err));
    const lks_process process = {words.items, p->build_folder, log, p->subject.time_limit};
    LKS_TRY(lks_process_run(&process, &end, err));
    out->report.build_seconds = end.seconds;
    if (lks_process_succeeded(&end))
        return LKS_OK;
    lks_text trouble = {0};
    lks_process_explain(&process, &end, &trouble);
    lks_set_error(err, LKS_EDEVICE, "The build %s", lks_text_string(&trouble));
    lks_text_free(&trouble);
    return LKS_EDEVICE;
}

static bool is_machine_code(const char *path)
{
    char magic[4] = "";
    FILE *file = fopen(path, "rb");
    const bool read = file && fread(magic, sizeof magic, 1, file) == 1;
    if (file)
        fclose(file);
    return read && memcmp(magic, "\177ELF", sizeof magic) == 0;
}

static char level_of(const char *flags)
{
    char level = 0;
    for (const char *at = flags; (at = strstr(at, "-O")); at++)
        if (at == flags || at[-1] == ' ')
            level = at[2];
    return level;
}

/* A build that keeps old objects, or sets its own flags, would pass with every recipe. */
static lks_status require_own_code(program_subject *p, const lks_audit_recipe *recipe,
                                   const char *flags, lks_trial *out)
{
    const char *const *word = p->run.process.words;
    while (*word && !(strncmp(*word, p->build_folder, strlen(p->build_folder)) == 0 &&
                      is_machine_code(*word)))
        word++;
    built_program now = {.recipe = recipe->name, .level = level_of(flags)};
    if (!*word || p->program_count == LKS_COUNT(p->programs))
        return LKS_OK;
    LKS_TRY(lks_checksum_file(*word, &now.program, &out->cause));
    for (const built_program *at = p->programs; at < p->programs + p->program_count; at++)
        if (strcmp(at->program.hex, now.program.hex) == 0 && at->level && now.level &&
            (at->level == '0') != (now.level == '0'))
            return lks_fail(&out->cause, LKS_EINPUT,
                            "The build gave the very program of %s, so the flags did not reach the "
                            "compiler. It must compile everything anew, with {flags}.",
                            at->recipe);
    p->programs[p->program_count++] = now;
    return LKS_OK;
}

static lks_status start(const program_subject *p, const char *name, const lks_binding *bindings,
                        lks_command_run *run, json_t *digest, lks_trial *out)
{
    const lks_run_plan plan = {
        .name = name, .line = p->run_line, .bindings = bindings, .binding_count = CASE};
    if (!name)
        return lks_no_memory(&out->cause);
    LKS_TRY(lks_command_run_start(&p->subject, &p->gate.workspace, &plan, run, &out->cause));
    if (run->trouble)
        return lks_fail(&out->cause, LKS_EDEVICE, "The run %s", run->trouble);
    out->seconds = out->report.kernel_seconds = fmin(out->seconds, run->end.seconds);
    return digest_run(p, run, digest, &out->cause);
}

static lks_status start_again(program_subject *p, const char *name, const lks_binding *bindings,
                              lks_trial *out)
{
    lks_command_run again = {0};
    json_t *digest = json_object();
    const lks_status status =
        start(p, lks_arena_printf(&p->arena, "%s-again", name), bindings, &again, digest, out);
    out->varies = lks_first_differing_stage(p->digest, digest) != NULL;
    if (status == LKS_OK && !out->varies)
        lks_remove_tree(again.folder, NULL);
    json_decref(digest);
    lks_command_run_free(&again);
    return status;
}

static lks_status build_and_run(program_subject *p, const lks_audit_recipe *recipe,
                                const char *flags, bool twice, lks_trial *out)
{
    const char *name = lks_arena_printf(&p->arena, "%zu-%s", ++p->trials, recipe->name);
    p->build_folder =
        name ? lks_arena_printf(&p->arena, "%s/%s.build", p->gate.workspace.path, name) : NULL;
    p->digest = json_object();
    if (!p->build_folder || !p->digest)
        return lks_no_memory(&out->cause);
    const lks_binding bindings[BINDINGS] = {[BUILD] = {"build", p->build_folder, false},
                                            [COMPILER] = {"compiler", recipe->compiler, false},
                                            [FLAGS] = {"flags", flags, true},
                                            [LAUNCHER] = {"launcher", recipe->launcher, true},
                                            [CASE] = {"case", p->subject.folder, false}};
    if (*recipe->launcher)
        snprintf(out->report.device, sizeof out->report.device, "%s", recipe->launcher);
    else
        lks_host_describe(&out->report);
    snprintf(out->report.flags, sizeof out->report.flags, "%s", flags);
    LKS_TRY(build(p, bindings, out));
    LKS_TRY(start(p, name, bindings, &p->run, p->digest, out));
    out->bits = lks_digest_bits(p->digest);
    if (!twice)
        return LKS_OK;
    LKS_TRY(require_own_code(p, recipe, flags, out));
    return p->subject.repeatable ? start_again(p, name, bindings, out) : LKS_OK;
}

static void run(lks_audit_subject *subject, const lks_audit_recipe *recipe, uint64_t chosen,
                bool twice, lks_trial *out)
{
    program_subject *p = (program_subject *)subject;
    forget_trial(p);
    p->is_disposable = !twice;
    *out = (lks_trial){.state = LKS_TRIAL_MISSING, .seconds = (double)NAN};
    if (lks_recipe_installed(recipe, &out->cause) != LKS_OK)
        return;
    lks_text flags = {0};
    lks_recipe_flags(recipe, chosen, &flags);
    const lks_status status = flags.failed
                                  ? lks_no_memory(&out->cause)
                                  : build_and_run(p, recipe, lks_text_string(&flags), twice, out);
    out->state = status == LKS_OK ? LKS_TRIAL_RAN : LKS_TRIAL_BROKEN;
    lks_text_free(&flags);
}

/* A program that cannot be perturbed has no tolerances, but its bits can still be audited. */
static lks_status calibrate(program_subject *p, lks_error *err)
{
    lks_check *scratch = lks_result_new("calibration", "calibration");
    const lks_status status = lks_command_gate_calibrate(&p->gate, &(lks_case_ensemble_options){0},
                                                         scratch, &p->no_tolerances);
    p->calibrated = true;
    p->no_tolerances.status = status;
    if (status == LKS_OK)
        lks_check_copy(lks_check_first(scratch), p->result);
    lks_result_free(scratch);
    if (status != LKS_OK && p->subject.tolerances_path)
        return lks_fail(err, status, "%s", p->no_tolerances.message);
    if (status != LKS_OK)
        lks_check_set(lks_check_add(p->result, "tolerances", "calibration"), LKS_SKIPPED, "%s",
                      p->no_tolerances.message);
    return LKS_OK;
}

static lks_status judge(lks_audit_subject *subject, lks_arithmetic arithmetic, lks_check *group,
                        lks_error *err)
{
    program_subject *p = (program_subject *)subject;
    if (arithmetic == LKS_FAST && !p->calibrated)
        LKS_TRY(calibrate(p, err));
    if (arithmetic == LKS_FAST && p->no_tolerances.status != LKS_OK) {
        lks_check_set(lks_check_add(group, "tolerances", "calibration"), LKS_CANNOT_JUDGE,
                      "There are none.");
        return LKS_OK;
    }
    return lks_command_gate_judge(&p->gate, arithmetic, &p->run, group, err);
}

static lks_status locate(lks_audit_subject *subject,
                         const lks_audit_recipe *recipe __attribute__((unused)), lks_check *parent,
                         lks_error *err __attribute__((unused)))
{
    const program_subject *p = (program_subject *)subject;
    lks_digest_add_first_stage(p->reference_digest, p->digest, parent);
    return LKS_OK;
}

static lks_status digest(lks_audit_subject *subject, const lks_audit_recipe *recipe, json_t *out,
                         lks_error *err)
{
    const program_subject *p = (program_subject *)subject;
    return json_object_update(out, recipe ? p->digest : p->reference_digest) == 0
               ? LKS_OK
               : lks_no_memory(err);
}

static void close_subject(lks_audit_subject *subject)
{
    program_subject *p = (program_subject *)subject;
    forget_trial(p);
    json_decref(subject->provenance);
    json_decref(subject->origin);
    json_decref(p->reference_digest);
    if (p->gate.subject)
        lks_command_gate_close(&p->gate);
    lks_command_case_close(&p->subject);
    free(p);
}

static lks_status require_placeholder(const lks_yaml *node, lks_words line, const char *name,
                                      lks_error *err)
{
    return lks_command_line_uses(line, name)
               ? LKS_OK
               : lks_yaml_fail(node, err, "must use {%s}, or the recipes would not differ in it",
                               name);
}

static lks_status read_lines(program_subject *p, const lks_matrix *matrix, lks_error *err)
{
    enum { OF_BUILD = 5 };
    static const char *const names[] = {"build", "compiler", "flags",  "launcher",
                                        "case",  "input",    "output", "seed"};
    LKS_TRY(lks_command_line_read(&p->subject.arena, matrix->build, (lks_words){names, OF_BUILD},
                                  &p->build_line, err));
    LKS_TRY(lks_command_line_read(&p->subject.arena, matrix->run,
                                  (lks_words){names, LKS_COUNT(names)}, &p->run_line, err));
    LKS_TRY(require_placeholder(matrix->build, p->build_line, "compiler", err));
    LKS_TRY(require_placeholder(matrix->build, p->build_line, "flags", err));
    for (size_t i = 0; i < matrix->count; i++)
        if (*matrix->recipes[i].launcher)
            LKS_TRY(require_placeholder(matrix->run, p->run_line, "launcher", err));
    return require_placeholder(matrix->run, p->run_line, "build", err);
}

static void note_origin(const program_subject *p)
{
    lks_backend_report host = {0};
    size_t index = 0;
    json_t *input = NULL;
    json_array_foreach (json_object_get(p->base.provenance, "inputs"), index, input) {
        const char *role = json_string_value(json_object_get(input, "role")),
                   *path = json_string_value(json_object_get(input, "path"));
        char key[LKS_INFO_SIZE];
        if (!role || !path ||
            (strcmp(role, "input") != 0 && strcmp(role, "file") != 0 &&
             strcmp(role, "reference") != 0))
            continue;
        snprintf(key, sizeof key, "%s %s", role, basename(path));
        lks_origin_put(p->base.origin, key, json_string_value(json_object_get(input, "xxh128")));
    }
    lks_text line = {0};
    for (size_t i = 0; i < p->subject.reference.count; i++) /* paths differ between checkouts */
        lks_text_printf(&line, "%s%s", i ? " " : "", basename(p->subject.reference.items[i]));
    lks_origin_put(p->base.origin, "command", line.data);
    lks_text_free(&line);
    lks_host_describe(&host);
    lks_origin_put(p->base.origin, "processor", host.device);
}

lks_status lks_program_subject_open(const lks_subject_options *options, const lks_matrix *matrix,
                                    lks_check *result, lks_audit_subject **out, lks_error *err)
{
    program_subject *p = calloc(1, sizeof *p);
    *out = p ? &p->base : NULL;
    if (!p)
        return lks_no_memory(err);
    p->base = (lks_audit_subject){.name = options->request.name,
                                  .kernel = LKS_COMMAND_KERNEL,
                                  .origin = json_object(),
                                  .run = run,
                                  .judge = judge,
                                  .locate = locate,
                                  .digest = digest,
                                  .close = close_subject};
    p->result = result;
    p->reference_digest = json_object();
    LKS_TRY(lks_command_case_open(&p->subject, &options->request, err));
    if (options->tolerances_path)
        p->subject.tolerances_path = options->tolerances_path;
    LKS_TRY(lks_vet_command_tolerances(&p->subject, err));
    if (options->time_limit > 0.0)
        p->subject.time_limit = options->time_limit;
    p->base.may_vary = !p->subject.repeatable;
    LKS_TRY(read_lines(p, matrix, err));
    p->base.provenance = lks_command_case_provenance(&p->subject);
    LKS_TRY(lks_command_gate_open(&p->gate, &p->subject, options->folder, result, err));
    LKS_TRY(digest_run(p, &p->gate.reference, p->reference_digest, err));
    p->base.reference_bits = lks_digest_bits(p->reference_digest);
    p->base.reference_seconds = p->gate.reference.end.seconds;
    json_object_set_new(p->base.provenance, "reference", lks_command_run_json(&p->gate.reference));
    note_origin(p);
    return LKS_OK;
}

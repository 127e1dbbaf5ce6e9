/* How a result leaves the program: as files, as text and as the exit status. */
#include "tools/cli/cli.h"

#include "core/files.h"
#include "tools/cli/provenance.h"
#include "tools/cli/ranks.h"
#include "tools/cli/screen.h"
#include "tools/report/escape.h"
#include "tools/report/report.h"
#include "tools/report/view.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct {
    const char *option;
    const char *file;  /* in the folder of a command that writes one */
    const char *start; /* of what render writes */
    void (*render)(const json_t *result, lks_text *out);
} format;

static int append_bytes(const char *bytes, size_t length, void *text)
{
    lks_text_append(text, bytes, length);
    return 0;
}

static void render_json(const json_t *result, lks_text *out)
{
    out->failed |= json_dump_callback(result, append_bytes, out, JSON_INDENT(1)) != 0;
    lks_text_puts(out, "\n");
}

static const format formats[] = {
    {"json", "result.json", LKS_JSON_MARK, render_json},
    {"junit", "junit.xml", "<?xml", lks_report_junit},
    {"html", "report.html", "<!DOCTYPE html", lks_report_html},
};

typedef struct {
    const format *format;
    char path[LKS_PATH_SIZE];
    bool is_stream; /* a pipe or a device, which can be written only once */
    bool is_dropped;
} output;

typedef struct {
    const cli_command *command;
    const cli_args *args;
    lks_check *result;
    output outputs[2 * LKS_COUNT(formats)];
    size_t output_count;
    bool has_error;
} outcome;

/* Tells the user, and turns the verdict into cannot-judge with the first error as its reason. */
static void give_up(outcome *run, const lks_error *err)
{
    lks_error copy = *err;
    lks_text safe = {0};
    for (char *rest = copy.message, *line; (line = strsep(&rest, "\n"));) {
        lks_text_puts(&safe, line == copy.message ? "" : "\n    ");
        report_plain(&safe, line);
    }
    fprintf(stderr, "lockstep %s: %s\n", run->command->name,
            safe.failed ? "out of memory" : lks_text_string(&safe));
    lks_text_free(&safe);
    if (!run->has_error)
        lks_check_set(run->result, LKS_CANNOT_JUDGE, "%s", err->message);
    run->has_error = true;
}

/* Whether two paths name one file, even one that does not exist yet. */
static bool same_place(const char *a, const char *b)
{
    char folder_a[LKS_PATH_SIZE], folder_b[LKS_PATH_SIZE];
    return lks_same_file(a, b) ||
           (strcmp(basename(a), basename(b)) == 0 &&
            lks_path_beside(folder_a, a, ".", NULL) == LKS_OK &&
            lks_path_beside(folder_b, b, ".", NULL) == LKS_OK && lks_same_file(folder_a, folder_b));
}

/* A command reads files that its arguments do not name, so a result replaces only its own kind. */
static bool is_replaceable(const output *file)
{
    const char *extension = strrchr(file->path, '.'), *start = file->format->start;
    FILE *existing = fopen(file->path, "rb");
    char head[32] = "";
    const size_t length = existing ? fread(head, 1, sizeof head - 1, existing) : 0;
    if (existing)
        fclose(existing);
    return length == 0 || strncasecmp(head, start, strlen(start)) == 0 ||
           (extension && strcasecmp(extension, strrchr(file->format->file, '.')) == 0);
}

static lks_status check_clashes(const outcome *run, const output *file, lks_error *err)
{
    for (size_t i = 0; i < run->args->operand_count; i++)
        if (same_place(file->path, run->args->operands[i]))
            return lks_fail(err, LKS_EINPUT, "%s: is an input, and the result would overwrite it",
                            file->path);
    for (const cli_option *option = run->command->options; option && option->name; option++) {
        size_t cursor = 0;
        for (const char *value; (value = cli_next_value(run->args, option->name, &cursor));) {
            const char *equals = strchr(value, '='); /* as in --set input=cells.nc */
            if (option->value && (same_place(file->path, value) ||
                                  (equals && lks_same_file(file->path, equals + 1))))
                return lks_fail(err, LKS_EINPUT,
                                "%s: is also given to --%s, and the result would overwrite it",
                                file->path, option->name);
        }
    }
    for (const output *other = run->outputs; other < file; other++)
        if (other->format != file->format && same_place(file->path, other->path))
            return lks_fail(err, LKS_EINPUT, "%s: cannot hold both the %s and the %s result",
                            file->path, other->format->option, file->format->option);
    if (!is_replaceable(file))
        return lks_fail(err, LKS_EINPUT, "%s: is no earlier result, and --%s would overwrite it",
                        file->path, file->format->option);
    return LKS_OK;
}

static lks_status add_output(outcome *run, const format *kind, const char *folder, const char *name,
                             lks_error *err)
{
    output *file = &run->outputs[run->output_count];
    struct stat info;
    if (*name == '\0')
        return lks_fail(err, LKS_EINPUT, "--%s: the file's name is empty", kind->option);
    LKS_TRY(lks_path(file->path, err, "%s%s%s", folder, *folder ? "/" : "", name));
    file->format = kind;
    file->is_stream =
        strcmp(file->path, "/dev/stdout") == 0 ||
        (stat(file->path, &info) == 0 && (S_ISCHR(info.st_mode) || S_ISFIFO(info.st_mode)));
    if (!file->is_stream)
        LKS_TRY(check_clashes(run, file, err));
    run->output_count++;
    return LKS_OK;
}

static bool is_in_folder(const char *path, const char *folder)
{
    char parent[LKS_PATH_SIZE];
    return lks_path_beside(parent, path, ".", NULL) == LKS_OK && lks_same_file(parent, folder);
}

static void plan_outputs(outcome *run)
{
    lks_error err;
    const char *folder = cli_value(run->args, "out");
    folder = !run->command->writes_folder ? NULL : folder ? folder : "lockstep-out";
    if (folder && lks_make_folder(folder, &err) != LKS_OK) {
        give_up(run, &err);
        folder = NULL;
    }
    const bool is_refused = folder && run->command->check_folder &&
                            run->command->check_folder(run->args, folder, &err) != LKS_OK;
    if (is_refused)
        give_up(run, &err);
    for (const format *kind = formats; kind < formats + LKS_COUNT(formats); kind++) {
        const char *name = cli_value(run->args, kind->option);
        if (name && is_refused && is_in_folder(name, folder))
            continue;
        if (folder && !is_refused && add_output(run, kind, folder, kind->file, &err) != LKS_OK)
            give_up(run, &err);
        if (name && add_output(run, kind, "", name, &err) != LKS_OK)
            give_up(run, &err);
    }
}

static lks_status write_output(const output *file, const json_t *json, lks_error *err)
{
    lks_text text = {0};
    file->format->render(json, &text);
    lks_status status = text.failed ? lks_no_memory(err) : LKS_OK;
    if (status == LKS_OK)
        status = lks_write_file(file->path, text.data, text.length, err);
    lks_text_free(&text);
    return status;
}

/* Writes the files or the streams, and drops those that fail. Returns whether all were written. */
static bool write_outputs(outcome *run, const lks_check *result, bool streams)
{
    lks_error err;
    json_t *json = NULL;
    bool complete = true;
    if (run->output_count > 0 && lks_result_json(result, &json, &err) != LKS_OK)
        return false;
    for (output *file = run->outputs; file < run->outputs + run->output_count; file++) {
        if (file->is_dropped || file->is_stream != streams)
            continue;
        if (write_output(file, json, &err) != LKS_OK) {
            give_up(run, &err);
            file->is_dropped = true;
            complete = false;
        }
    }
    json_decref(json);
    return complete;
}

/* Finds an unwritable output before the work, and leaves no earlier pass behind a killed run. */
static void mark_unfinished(outcome *run, int argc, char **argv)
{
    lks_check *unfinished = lks_result_new(run->command->name, run->command->name);
    cli_record_provenance(unfinished, argc, argv);
    lks_check_set(unfinished, LKS_CANNOT_JUDGE,
                  "The command has not finished: it is still running, or it was stopped.");
    if (!write_outputs(run, unfinished, false) && !run->has_error)
        give_up(run, &(lks_error){LKS_ENOMEM, "out of memory"});
    lks_result_free(unfinished);
}

/* Standard output, unless one of the outputs has taken it. */
static FILE *text_stream(const outcome *run)
{
    for (size_t i = 0; i < run->output_count; i++) {
        const char *path = run->outputs[i].path;
        if (lks_same_file(path, "/dev/stdout") && !lks_same_file(path, "/dev/null"))
            return stderr;
    }
    return stdout;
}

static lks_status print_result(const outcome *run, const json_t *json, lks_error *err)
{
    FILE *stream = text_stream(run);
    const lks_terminal_style style = {.verbose = cli_value(run->args, "verbose") != NULL,
                                      .colour = cli_screen_has_colour(stream),
                                      .without_reason = run->has_error,
                                      .width = cli_screen_width(stream)};
    lks_text text = {0};
    if (!run->has_error || report_children(json))
        lks_report_terminal(json, &style, &text);
    for (size_t i = 0; i < run->output_count && !run->has_error; i++) {
        const output *file = &run->outputs[i];
        if (file->format->render == lks_report_html && !file->is_stream) {
            lks_text_puts(&text, "\nReport: ");
            report_plain(&text, file->path);
            lks_text_puts(&text, "\n");
            break;
        }
    }
    lks_report_terminal_end(json, &style, &text);
    lks_status status = text.failed ? lks_no_memory(err) : LKS_OK;
    if (fputs(lks_text_string(&text), stream) < 0 || fflush(stream) != 0)
        status = lks_fail(err, LKS_EIO, "cannot print the result: %s", strerror(errno));
    lks_text_free(&text);
    return status;
}

static int conclude(outcome *run)
{
    static const int statuses[] = {CLI_PASS, CLI_SKIP, CLI_PASS, CLI_FAIL, CLI_CANNOT_JUDGE};
    lks_error err;
    json_t *json = NULL;
    bool complete = write_outputs(run, run->result, false);
    complete &= write_outputs(run, run->result, true);
    if (lks_result_json(run->result, &json, &err) != LKS_OK ||
        print_result(run, json, &err) != LKS_OK) {
        give_up(run, &err);
        complete = false;
    }
    /* The files that were written must not disagree with the exit status. */
    if (!complete)
        write_outputs(run, run->result, false);
    const int status = complete ? statuses[report_verdict(json)] : CLI_CANNOT_JUDGE;
    json_decref(json);
    return status;
}

/* The part of every rank but 0. */
static int assist(const cli_command *command, const cli_args *args)
{
    lks_error err = {0};
    if (lks_team_agree(args->team, LKS_OK, &err) != LKS_OK)
        return CLI_CANNOT_JUDGE;
    lks_check *unseen = lks_result_new(command->name, command->name);
    const lks_status status = lks_team_agree(args->team, command->run(args, unseen, &err), &err);
    lks_result_free(unseen);
    return status == LKS_OK ? CLI_PASS : CLI_CANNOT_JUDGE;
}

int cli_execute(const cli_command *command, const cli_args *args, int argc, char **argv)
{
    if (lks_team_rank(args->team) > 0)
        return assist(command, args);
    lks_error err = {0};
    outcome run = {
        .command = command, .args = args, .result = lks_result_new(command->name, command->name)};
    cli_record_provenance(run.result, argc, argv);
    cli_record_ranks(run.result, args->team);
    plan_outputs(&run);
    mark_unfinished(&run, argc, argv);
    if (lks_team_agree(args->team, run.has_error ? LKS_EINPUT : LKS_OK, &err) == LKS_OK &&
        lks_team_agree(args->team, command->run(args, run.result, &err), &err) != LKS_OK)
        give_up(&run, &err);
    const int status = conclude(&run);
    lks_result_free(run.result);
    return status;
}

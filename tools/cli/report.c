#include "tools/report/report.h"
#include "core/files.h"
#include "tools/cli/commands.h"
#include "tools/report/merge.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *extension, *mark;
    void (*render)(const json_t *result, lks_text *out);
} format;

static const format formats[] = {{".html", LKS_HTML_MARK, lks_revalidation_html},
                                 {".htm", LKS_HTML_MARK, lks_revalidation_html},
                                 {".md", LKS_MARKDOWN_MARK, lks_revalidation_markdown}};

static lks_status choose_format(const char *path, const format **chosen, lks_error *err)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; extension && i < LKS_COUNT(formats); i++)
        if (strcasecmp(extension, formats[i].extension) == 0) {
            *chosen = &formats[i];
            return LKS_OK;
        }
    return lks_fail(err, LKS_EINPUT, "name the report with -o FILE.html or -o FILE.md");
}

/* So that a slip such as -o README.md loses nothing. */
static lks_status find_earlier(const char *path, const format *kind, bool *exists, lks_error *err)
{
    char head[64] = "";
    FILE *file = fopen(path, "rb");
    *exists = file && fread(head, 1, sizeof head - 1, file) > 0;
    if (file)
        fclose(file);
    if (*exists && strncmp(head, kind->mark, strlen(kind->mark)) != 0)
        return lks_fail(err, LKS_EINPUT, "%s: is no earlier report, and would be overwritten",
                        path);
    return LKS_OK;
}

static lks_status write_report(const lks_check *result, const format *kind, const char *path,
                               lks_error *err)
{
    json_t *json = NULL;
    lks_text text = {0};
    LKS_TRY(lks_result_json(result, &json, err));
    kind->render(json, &text);
    const lks_status status =
        text.failed ? lks_no_memory(err) : lks_write_file(path, text.data, text.length, err);
    lks_text_free(&text);
    json_decref(json);
    return status;
}

static lks_status run(const cli_args *args, lks_check *result, lks_error *err)
{
    const char *path = cli_value(args, "output");
    const format *kind = NULL;
    bool exists = false;
    LKS_TRY(choose_format(path, &kind, err));
    LKS_TRY(find_earlier(path, kind, &exists, err));
    const lks_status status = lks_merge_results(args->operands, args->operand_count,
                                                cli_value(args, "title"), result, err);
    if (status == LKS_OK)
        return write_report(result, kind, path, err);
    /* An earlier pass must not outlive a command that failed. */
    lks_check_set(result, LKS_CANNOT_JUDGE, "%s", err->message);
    if (exists)
        write_report(result, kind, path, NULL);
    return status;
}

static const cli_option options[] = {
    {"output", 'o', "FILE", "the report to write, .html or .md"},
    {"title", 0, "TEXT", "its title (default: Revalidation report)"},
    {0},
};

const cli_command cli_report = {
    .name = "report",
    .operands = "RESULT.json... -o FILE",
    .summary =
        "Merge results into one revalidation report, to read and to sign.\n"
        "A folder stands for all results in it. The exit status is that of the worst result.",
    .example = "lockstep report accepted two-years bugs --title 'CUDA chemistry' -o report.html",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = options,
    .run = run,
};

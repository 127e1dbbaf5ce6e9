/* The renderings of a result, drawn from its JSON document alone; see docs/results.md.
 * Each appends to *out and sets out->failed if memory runs out. */
#ifndef LKS_TOOLS_REPORT_H
#define LKS_TOOLS_REPORT_H

#include "core/text.h"

#include <jansson.h>

#define LKS_JSON_MARK "{\n \"format\"" /* starts a result as this program writes it */

typedef struct {
    bool verbose; /* every check and figure */
    bool colour;
    bool without_reason; /* the root's reason is printed elsewhere */
    size_t width;        /* sentences wrap at this column; 0 for never */
} lks_terminal_style;

void lks_report_terminal(const json_t *result, const lks_terminal_style *style, lks_text *out);
/* Repeats the verdict if the text in *out is so long that its first line has left the screen. */
void lks_report_terminal_end(const json_t *result, const lks_terminal_style *style, lks_text *out);
void lks_report_junit(const json_t *result, lks_text *out);
void lks_report_html(const json_t *result, lks_text *out);

/* The revalidation report, of a result that tools/report/merge.h made. Each starts with its mark.
 */
#define LKS_HTML_MARK "<!DOCTYPE html"
#define LKS_MARKDOWN_MARK "<!-- lockstep report -->"
void lks_revalidation_html(const json_t *result, lks_text *out);
void lks_revalidation_markdown(const json_t *result, lks_text *out);

#endif

/* The result as text that can be read in five seconds. */
#include "tools/report/report.h"

#include "tools/report/escape.h"
#include "tools/report/words.h"

#include <stdint.h>
#include <string.h>

enum {
    PASSING_DEPTH = 3, /* passing checks below this depth are left to their parent's sentence */
    MOST_GROUNDS = 3,
    MOST_FAILURES = 8,
    MOST_OTHERS = 5,
    MOST_LISTED = 30, /* for a command whose whole output is a list */
    SCREEN_LINES = 24,
    MOST_COLUMNS = 4,
    WIDEST_NAME = 24,
    LABEL_WIDTH = 6,
    NARROWEST_TEXT = 30,
    TABLE_CELLS = REPORT_MOST_COLUMNS + 3 /* the name, the figures, the limit and the place */
};

typedef struct {
    lks_text *out;
    const lks_terminal_style *style;
    lks_text phrase; /* collects the raw words of the next cell or sentence */
    size_t column;
    size_t grounds;
    bool is_brief; /* merged results have each been printed before */
    bool is_listing;
} printer;

static const char *const colours[] = {"36", "33", "32", "1;31", "1;35"};
static const char *const headlines[] = {"INFO", "SKIPPED", "PASS", "FAIL", "CANNOT JUDGE"};
static const char *const labels[] = {"info", "skip", "pass", "FAIL", "????"};

static void paint(printer *p, const char *colour)
{
    if (p->style->colour)
        lks_text_printf(p->out, "\033[%sm", colour);
}

static void put(printer *p, const char *text, size_t length)
{
    lks_text_append(p->out, text, length);
    p->column += report_width(text, length);
}

static void put_painted(printer *p, const char *colour, const char *text)
{
    paint(p, colour);
    put(p, text, strlen(text));
    paint(p, "0");
}

static void move_to(printer *p, size_t column)
{
    while (p->column < column)
        put(p, " ", 1);
}

static void end_line(printer *p)
{
    lks_text_puts(p->out, "\n");
    p->column = 0;
}

/* Empties the phrase into harmless text, which the caller frees. */
static lks_text take_phrase(printer *p)
{
    lks_text safe = {0};
    report_plain(&safe, lks_text_string(&p->phrase));
    p->out->failed |= safe.failed || p->phrase.failed;
    lks_text_free(&p->phrase);
    return safe;
}

/* Prints the phrase from `indent` on, or two columns after what the line holds. */
static void put_phrase(printer *p, size_t indent)
{
    lks_text safe = take_phrase(p);
    const size_t width = p->style->width >= indent + NARROWEST_TEXT ? p->style->width : SIZE_MAX;
    if (safe.length > 0)
        move_to(p, p->column > 0 && p->column + 2 > indent ? p->column + 2 : indent);
    for (const char *word = lks_text_string(&safe); *word;) {
        const size_t gap = strspn(word, " "), length = gap + strcspn(word + gap, " ");
        const bool wraps = gap > 0 && p->column + report_width(word, length) >= width;
        if (wraps) {
            end_line(p);
            move_to(p, indent);
        }
        put(p, wraps ? word + gap : word, wraps ? length - gap : length);
        word += length;
    }
    lks_text_free(&safe);
}

static void print_phrase_line(printer *p, size_t indent)
{
    if (p->phrase.length == 0)
        return;
    put_phrase(p, indent);
    end_line(p);
}

static size_t indent_of(size_t depth)
{
    return 2 * depth;
}

static void put_label(printer *p, lks_verdict verdict, size_t depth)
{
    move_to(p, indent_of(depth));
    put_painted(p, colours[verdict], labels[verdict]);
}

static bool has_notes(const json_t *check)
{
    size_t counts[REPORT_VERDICTS] = {0};
    report_count_leaves(check, counts);
    return counts[LKS_INFO] + counts[LKS_SKIPPED] > 0;
}

static void print_children(printer *p, const json_t *parent, size_t depth);

static void print_details(printer *p, const json_t *check, size_t indent)
{
    const lks_verdict verdict = report_verdict(check);
    const bool verbose = p->style->verbose, has_reason = *report_string(check, "reason") != '\0';
    /* A note's only figure is there for scripts: its sentence says the same. */
    const bool describes = verdict == LKS_INFO &&
                           (!has_reason || json_object_size(json_object_get(check, "figures")) > 1);
    if (verbose || describes || (verdict >= LKS_FAIL && has_reason))
        report_say_figures(&p->phrase, check, !verbose && !describes);
    if (p->phrase.length > 0 && verbose && *report_string(check, "unit"))
        lks_text_printf(&p->phrase, "; unit %s", report_string(check, "unit"));
    print_phrase_line(p, indent);
    if ((verbose || (verdict != LKS_PASS && report_is_own_verdict(check))) &&
        report_has_place(check)) {
        lks_text_puts(&p->phrase, "at ");
        report_say_place(&p->phrase, check, verbose ? SIZE_MAX : 3);
        print_phrase_line(p, indent);
    }
}

static void print_check(printer *p, const json_t *check, size_t depth, size_t name_width)
{
    const size_t name_column = indent_of(depth) + LABEL_WIDTH;
    put_label(p, report_verdict(check), depth);
    lks_text_puts(&p->phrase, report_string(check, "name"));
    put_phrase(p, name_column);
    report_say_reason(&p->phrase, check);
    put_phrase(p, name_column + name_width + 2);
    end_line(p);
    print_details(p, check, name_column + name_width + 2);
    print_children(p, check, depth + 1);
}

/* How many rows of each verdict a list shows. */
typedef struct {
    size_t most[REPORT_VERDICTS];
} quota;

static quota quota_of(const printer *p, const report_list *list, size_t depth)
{
    const bool is_short = list->count <= REPORT_LONG_LIST, failed = list->rows->verdict >= LKS_FAIL;
    const size_t notes = is_short ? SIZE_MAX : p->is_listing ? MOST_LISTED : MOST_OTHERS;
    const size_t failures = is_short ? SIZE_MAX : MOST_FAILURES;
    size_t passes = is_short ? SIZE_MAX : failed ? 0 : notes;
    if (depth > PASSING_DEPTH || (depth > 1 && (list->column_count > 0 || !is_short)))
        passes = 0;
    if (p->style->verbose)
        return (quota){{SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX}};
    /* Deep in the tree, the parent's sentence already counts the variables only listed. */
    const bool is_quiet = depth > PASSING_DEPTH && list->column_count > 0;
    return (quota){{is_quiet ? 0 : notes, notes, passes, failures, failures}};
}

/* Uses up the quota. A pass that holds notes draws on that of the notes when its own is spent. */
static bool is_shown(quota *left, const report_row *row)
{
    const bool borrows =
        row->verdict == LKS_PASS && left->most[LKS_PASS] == 0 && has_notes(row->check);
    size_t *most = &left->most[row->verdict];
    if (borrows && left->most[LKS_INFO] > 1)
        most = &left->most[LKS_INFO];
    if (*most == 0)
        return false;
    --*most;
    return true;
}

/* A table's figures on a terminal: the last ones that fit give way to those with limits. */
static report_list narrowed(const report_list *list)
{
    report_list table = *list;
    for (size_t c = table.column_count; c-- > 0 && table.column_count > MOST_COLUMNS;) {
        if (report_limit(list->rows->check, table.columns[c]))
            continue;
        table.column_count--;
        for (size_t later = c; later < table.column_count; later++)
            table.columns[later] = table.columns[later + 1];
    }
    return table;
}

/* Cell 0 is the name. Without a check, the heading. */
static lks_text table_cell(printer *p, const report_list *table, const json_t *check, size_t cell)
{
    const char *tightest = report_tightest(check);
    const size_t limit_cell = table->column_count + 1;
    if (cell == 0) {
        lks_text_puts(&p->phrase, check ? report_string(check, "name")
                                        : report_string(table->rows->check, "kind"));
    } else if (cell < limit_cell) {
        const char *name = table->columns[cell - 1];
        if (report_figure(check, name))
            report_say_number(&p->phrase, report_figure(check, name), report_limit(check, name));
        else
            lks_text_puts(&p->phrase, check ? "-" : name);
    } else if (!check) {
        lks_text_puts(&p->phrase, cell == limit_cell ? "limit" : "where");
    } else if (cell > limit_cell) {
        report_say_place(&p->phrase, check, 1);
    } else if (tightest) {
        lks_text_printf(&p->phrase, "%s <= ", tightest);
        report_say_number(&p->phrase, report_limit(check, tightest),
                          report_figure(check, tightest));
    }
    return take_phrase(p);
}

static bool is_tabular(const json_t *check)
{
    return json_object_size(json_object_get(check, "figures")) > 0;
}

/* Widens the columns for one row. A column that no check fills has no heading either. */
static void measure_row(printer *p, const report_list *table, const json_t *check, size_t *widths)
{
    for (size_t c = 0; c < table->column_count + 3; c++) {
        lks_text cell = table_cell(p, table, check, c);
        size_t width = report_width(lks_text_string(&cell), cell.length);
        width = c == 0 && width > WIDEST_NAME ? WIDEST_NAME : width;
        if (width > widths[c] && (check || widths[c] > 0))
            widths[c] = width;
        lks_text_free(&cell);
    }
}

static void print_cells(printer *p, const report_list *table, const json_t *check,
                        const size_t *widths, size_t column)
{
    for (size_t c = 0; c < table->column_count + 3; c++) {
        if (widths[c] == 0)
            continue;
        lks_text cell = table_cell(p, table, check, c);
        const size_t width = report_width(lks_text_string(&cell), cell.length);
        const bool is_figure = c > 0 && c <= table->column_count;
        if (cell.length > 0) {
            move_to(p, p->column > 0 ? p->column + 2 : 0);
            move_to(p, is_figure ? column + widths[c] - width : column);
            put(p, cell.data, cell.length);
        }
        column += widths[c] + 2;
        lks_text_free(&cell);
    }
}

static void print_row(printer *p, const report_list *table, const report_row *row, size_t depth,
                      const size_t *widths)
{
    const size_t name_column = indent_of(depth) + LABEL_WIDTH;
    put_label(p, row->verdict, depth);
    print_cells(p, table, row->check, widths, name_column);
    end_line(p);
    if (p->style->verbose || row->verdict != LKS_PASS) {
        lks_text_puts(&p->phrase, report_string(row->check, "reason"));
        print_phrase_line(p, name_column + 2);
    }
    if (p->style->verbose)
        print_details(p, row->check, name_column + 2);
    print_children(p, row->check, depth + 1);
}

/* One line for a list of passes that is not shown: the one that came closest to failing. */
static void print_closest(printer *p, const report_row *row, size_t depth)
{
    const char *figure = row->usage > 0.0 ? report_tightest(row->check) : "max_rel";
    if (row->verdict != LKS_PASS || !(row->usage > 0.0 || row->max_rel > 0.0))
        return;
    lks_text_printf(&p->phrase, "worst is %s: ", report_string(row->check, "name"));
    report_say_figure(&p->phrase, row->check, figure);
    if (report_has_place(row->check)) {
        lks_text_puts(&p->phrase, " at ");
        report_say_place(&p->phrase, row->check, 1);
    }
    print_phrase_line(p, indent_of(depth) + LABEL_WIDTH);
}

static void print_list(printer *p, const report_list *list, size_t depth, size_t name_width)
{
    const report_list table = narrowed(list);
    size_t widths[TABLE_CELLS] = {0}, hidden[REPORT_VERDICTS] = {0}, shown = 0;
    quota left = quota_of(p, list, depth);
    for (size_t i = 0; table.column_count > 0 && i < list->count; i++)
        if (is_shown(&left, &list->rows[i]) && is_tabular(list->rows[i].check))
            measure_row(p, &table, list->rows[i].check, widths);
    const bool has_table = widths[0] + widths[1] > 0;
    if (has_table) {
        measure_row(p, &table, NULL, widths);
        paint(p, "2");
        print_cells(p, &table, NULL, widths, indent_of(depth) + LABEL_WIDTH);
        paint(p, "0");
        end_line(p);
    }
    left = quota_of(p, list, depth);
    for (size_t i = 0; i < list->count; i++) {
        const report_row *row = &list->rows[i];
        const bool show = is_shown(&left, row);
        shown += show;
        if (!show)
            hidden[row->verdict]++;
        else if (has_table && is_tabular(row->check))
            print_row(p, &table, row, depth, widths);
        else
            print_check(p, row->check, depth, has_table ? widths[0] : name_width);
    }
    if (shown == 0 && table.column_count > 0)
        print_closest(p, list->rows, depth);
    if (shown > 0 && shown < list->count) {
        lks_text_printf(&p->phrase, "... and %zu more: ", list->count - shown);
        report_say_counts(&p->phrase, hidden);
        lks_text_puts(&p->phrase, " (--verbose lists them)");
        print_phrase_line(p, indent_of(depth) + LABEL_WIDTH);
    }
}

static void print_children(printer *p, const json_t *parent, size_t depth)
{
    if (p->is_brief && depth > 1)
        return;
    report_family family = report_family_of(parent, p->out);
    size_t name_width = 0;
    for (size_t l = 0; l < family.count; l++)
        for (size_t i = 0; i < family.lists[l].count; i++) {
            const char *name = report_string(family.lists[l].rows[i].check, "name");
            const size_t width = report_width(name, strlen(name));
            name_width = width > name_width && width <= WIDEST_NAME ? width : name_width;
        }
    for (size_t l = 0; l < family.count; l++)
        print_list(p, &family.lists[l], depth, name_width);
    report_family_free(&family);
}

static void print_ground(void *context, const report_trail *trail, size_t others)
{
    printer *p = context;
    if (p->grounds++ >= MOST_GROUNDS)
        return;
    report_say_trail(&p->phrase, trail, REPORT_TEXT_STEP);
    lks_text_puts(&p->phrase, ": ");
    report_say_ground(&p->phrase, trail->check, others);
    print_phrase_line(p, LABEL_WIDTH);
}

void lks_report_terminal(const json_t *result, const lks_terminal_style *style, lks_text *out)
{
    const lks_verdict verdict = report_verdict(result);
    const char *reason = style->without_reason ? "" : report_string(result, "reason");
    printer p = {.out = out,
                 .style = style,
                 .is_listing = verdict == LKS_INFO,
                 .is_brief =
                     !style->verbose && strcmp(report_string(result, "kind"), "report") == 0};
    paint(&p, "1");
    put_painted(&p, colours[verdict], headlines[verdict]);
    lks_text_puts(&p.phrase, reason);
    const bool has_reason = *reason != '\0';
    if (has_reason) {
        put_phrase(&p, LABEL_WIDTH);
        end_line(&p);
    }
    if (verdict >= LKS_FAIL || (!has_reason && verdict != LKS_INFO))
        report_visit_grounds(result, print_ground, &p, out);
    if (p.column > 0)
        end_line(&p);
    if (p.grounds > MOST_GROUNDS && verdict >= LKS_FAIL)
        lks_text_printf(&p.phrase, "... and %zu more below", p.grounds - MOST_GROUNDS);
    print_phrase_line(&p, LABEL_WIDTH);
    print_details(&p, result, LABEL_WIDTH);
    if (report_children(result))
        end_line(&p);
    print_children(&p, result, 1);
}

void lks_report_terminal_end(const json_t *result, const lks_terminal_style *style, lks_text *out)
{
    const lks_verdict verdict = report_verdict(result);
    printer p = {.out = out, .style = style};
    size_t lines = 0;
    for (const char *c = lks_text_string(out); *c; c++)
        lines += *c == '\n';
    if (lines < SCREEN_LINES || verdict == LKS_INFO)
        return;
    end_line(&p);
    paint(&p, "1");
    put_painted(&p, colours[verdict], headlines[verdict]);
    end_line(&p);
}

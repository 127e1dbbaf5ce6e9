/* A thread takes a tile of cells through every field, and makes each check of a field's part while
 * that is in its cache. */
#include "runner/guard/inspection.h"

#include "compare/vector_code.h"
#include "core/sizes.h"
#include "runner/guard/ahead.h"

#include <float.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 64, TILE_BYTES = 4 << 10, BALANCE_BYTES = 512 << 10, SHARED_BYTES = 1 << 20 };
enum { MOST_KEPT_BYTES = 256 << 20 };

/* An output's part in a budget. */
typedef struct term {
    size_t budget;
    double weight;
    const struct term *next; /* of the same output */
} term;

typedef struct {
    const lks_inspector *all;
    size_t first, count;
    uint32_t *sums;         /* [direction][cell] */
    double *change, *size;  /* [budget][cell] */
    lks_findings *findings; /* NULL unless causes are wanted */
} tile;

struct lks_inspector {
    lks_inspection given;
    const term **terms; /* by output */
    double *floors;     /* by budget; NaN for one that is not tested */
    size_t budgets, tile_cells, threads;
    tile *tiles; /* by thread */
    /* What was taken ahead from the inputs of the first tiles. */
    lks_ahead ahead;
    uint32_t *input_sums;              /* [cell], as if every input were copied once */
    double *input_change, *input_size; /* [tile][budget][cell] */
};

/* Whether the caller is to give the cause. */
static bool flag(const tile *t, lks_detector detector, size_t cell)
{
    if (!(t->all->given.detectors & LKS_DETECTOR(detector)))
        return false;
    t->all->given.flags[cell] |= LKS_DETECTOR(detector);
    return t->findings != NULL;
}

static void digest_field(const tile *t, const lks_cell_field *field)
{
    for (const lks_cell_span *span = field->moved; span && span < field->moved + field->moved_count;
         span++) {
        const size_t from = lks_larger(span->first, t->first);
        const size_t to = lks_smaller(span->first + span->count, t->first + t->count);
        if (from < to)
            lks_digest_cells(lks_cell_bytes(field, span->row, from), to - from, field->width,
                             lks_digest_key(t->all->given.layout, field, span->row),
                             t->sums + field->is_output * t->count + (from - t->first));
    }
}

static void digest_all_rows(const tile *t, const lks_cell_field *field)
{
    for (size_t row = 0; row < field->rows; row++)
        lks_digest_cells(lks_cell_bytes(field, row, t->first), t->count, field->width,
                         lks_digest_key(t->all->given.layout, field, row), t->sums);
}

static bool was_copied_once(const lks_cell_field *field)
{
    bool once = field->moved_count == field->rows;
    for (size_t row = 0; once && row < field->rows; row++)
        once = field->moved[row].row == row && field->moved[row].count == field->cells;
    return once;
}

static void negate_sums(const tile *t)
{
    for (size_t i = 0; i < t->count; i++)
        t->sums[i] = 0u - t->sums[i];
}

/* Replaces a field's part in the sums that were taken ahead by that of the copies that were made.
 */
static void digest_again(const tile *t, const lks_cell_field *field)
{
    negate_sums(t);
    digest_all_rows(t, field);
    negate_sums(t);
    digest_field(t, field);
}

static void compare_sums(const tile *t)
{
    const uint32_t *uploaded = t->all->given.sums + t->first;
    const uint32_t *downloaded = uploaded + t->all->given.layout->cells + 1;
    for (size_t i = 0; i < t->count; i++) {
        if (t->sums[i] != uploaded[i] && flag(t, LKS_BY_UPLOAD, t->first + i))
            lks_findings_raise(t->findings, LKS_BY_UPLOAD,
                               "the device's input is not the host's, so a copy to the device was "
                               "damaged or cut short");
        if (t->sums[t->count + i] != downloaded[i] && flag(t, LKS_BY_DOWNLOAD, t->first + i))
            lks_findings_raise(t->findings, LKS_BY_DOWNLOAD,
                               "the host's results are not the device's, so a copy from the device "
                               "was damaged or cut short");
    }
}

static void check_marks(const tile *t)
{
    const lks_inspection *given = &t->all->given;
    const size_t each = given->marks->count / given->layout->cells;
    const size_t end = (t->first + t->count) * each;
    for (size_t slot = t->first * each; (slot = lks_wrong_mark(given->marks, slot, end)) < end;
         slot += each - slot % each)
        if (flag(t, LKS_BY_MARK, slot / each))
            lks_explain_mark(given->history, given->marks, slot, t->findings);
}

static bool is_poison(const char *value, size_t bytes)
{
    static const uint64_t poison = UINT64_MAX;
    return memcmp(value, &poison, bytes) == 0;
}

static void judge_value(const tile *t, const lks_cell_field *field, size_t cell, size_t offset)
{
    const lks_declaration *declared = t->all->given.layout->declaration;
    const lks_field_spec *spec = field->spec;
    const double value = lks_cell_value(field, offset);
    const double lowest =
        lks_spec_lowest(spec, field->before ? lks_cell_value(field->before, offset) : 0.0);
    if (is_poison(field->data + offset, lks_type_size(spec->type))) {
        if (flag(t, LKS_BY_POISON, cell))
            lks_findings_raise(t->findings, LKS_BY_POISON,
                               "%s still holds the value that it was given before the call",
                               spec->name);
        /* Arithmetic can pass poison on, and a check that is left out must not hide a NaN. */
        if (t->all->given.detectors & LKS_DETECTOR(LKS_BY_POISON))
            return;
    }
    if (spec->role == LKS_ROLE_STATUS) {
        if (value != 0.0 && flag(t, LKS_BY_STATUS, cell))
            lks_findings_raise(t->findings, LKS_BY_STATUS, "the solver gave up: %s",
                               value > 0.0 && value < (double)declared->status_count
                                   ? declared->status_names[(size_t)value]
                                   : "its status is unknown");
    } else if (!isfinite(value)) {
        if (flag(t, LKS_BY_FINITE, cell))
            lks_findings_raise(t->findings, LKS_BY_FINITE, "%s is %g", spec->name, value);
    } else if ((value < lowest || value > spec->highest) && flag(t, LKS_BY_RANGE, cell)) {
        lks_findings_raise(t->findings, LKS_BY_RANGE, "%s is %g, past its bound of %g", spec->name,
                           value, value < lowest ? lowest : spec->highest);
    }
}

/* `before` may be NULL. */
LKS_VECTOR_CODE static bool all_in_range(const lks_field_spec *given, const double *before,
                                         const double *after, size_t count)
{
    const lks_field_spec spec = *given;
    const double *start = before ? before : after, share = before ? 1.0 : 0.0;
    size_t good = 0;
#pragma omp simd reduction(+ : good)
    for (size_t i = 0; i < count; i++)
        good += (size_t)((after[i] >= lks_spec_lowest(&spec, share * start[i])) &
                         (after[i] <= spec.highest) & (fabs(after[i]) <= DBL_MAX));
    return good == count;
}

static bool all_counts(const lks_field_spec *spec, const int32_t *values, size_t count)
{
    int32_t bits = 0;
#pragma omp simd reduction(| : bits)
    for (size_t i = 0; i < count; i++)
        bits |= values[i];
    return spec->role == LKS_ROLE_STATUS ? bits == 0 : spec->role == LKS_ROLE_COUNTER && bits >= 0;
}

static void check_values(const tile *t, const lks_cell_field *field)
{
    const lks_type type = field->spec->type;
    const size_t size = lks_type_size(type), count = t->count * field->width / size;
    for (size_t row = 0; row < field->rows; row++) {
        const void *after = lks_cell_bytes(field, row, t->first);
        const void *before = field->before ? lks_cell_bytes(field->before, row, t->first) : NULL;
        /* The input only ever widens the range, so it is seldom read. */
        if ((type == LKS_F64 && (all_in_range(field->spec, NULL, after, count) ||
                                 all_in_range(field->spec, before, after, count))) ||
            (type == LKS_I32 && all_counts(field->spec, after, count)))
            continue;
        size_t offset = (size_t)((const char *)after - field->data);
        for (size_t cell = t->first; cell < t->first + t->count; cell++)
            for (const size_t end = offset + field->width; offset < end; offset += size)
                judge_value(t, field, cell, offset);
    }
}

/* A budget's size is the mean of its terms' magnitudes before and after. */
LKS_VECTOR_CODE static void add_term(double weight, const double *values, size_t count,
                                     double *change, double *size)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        change[i] += weight * values[i];
        size[i] += 0.5 * fabs(weight * values[i]);
    }
}

static void add_terms(const tile *t, const term *in, const lks_cell_field *field)
{
    for (; in; in = in->next)
        add_term(field->is_output ? in->weight : -in->weight,
                 (void *)lks_cell_bytes(field, 0, t->first), t->count,
                 t->change + in->budget * t->count, t->size + in->budget * t->count);
}

static void check_budget(const tile *t, size_t budget)
{
    const double *change = t->change + budget * t->count, *size = t->size + budget * t->count;
    const double floor = t->all->floors[budget], limit = t->all->given.drift_limit;
    for (size_t i = 0; i < t->count && !isnan(floor); i++) {
        const double drift = fabs(change[i]), scale = size[i] > floor ? size[i] : floor;
        if (drift > limit * scale && flag(t, LKS_BY_CONSERVATION, t->first + i))
            lks_findings_raise(t->findings, LKS_BY_CONSERVATION, "%s changes by %.2g of its total",
                               t->all->given.layout->declaration->budgets[budget].name,
                               drift / scale);
    }
}

static void take_inputs(const tile *t, void (*digest)(const tile *, const lks_cell_field *))
{
    const lks_layout *layout = t->all->given.layout;
    const size_t inputs = layout->declaration->input_count;
    const size_t outputs = layout->declaration->output_count;
    memset(t->sums, 0, t->count * sizeof *t->sums);
    memset(t->change, 0, t->all->budgets * t->count * sizeof(double));
    memset(t->size, 0, t->all->budgets * t->count * sizeof(double));
    for (size_t n = 0; n < lks_larger(inputs, outputs); n++) {
        if (n < inputs && !layout->fields[n].is_table)
            digest(t, &layout->fields[n]);
        /* An output may advance any input, but mostly the one of its own number. */
        if (n < outputs && layout->outputs[n].before)
            add_terms(t, t->all->terms[n], layout->outputs[n].before);
    }
}

static tile placed(tile t, size_t number)
{
    t.first = number * t.all->tile_cells;
    t.count = lks_smaller(t.all->tile_cells, t.all->given.layout->cells - t.first);
    return t;
}

static void take_ahead(void *context, size_t number)
{
    const lks_inspector *all = context;
    tile t = placed((tile){.all = all}, number);
    t.sums = all->input_sums + t.first;
    t.change = all->input_change + all->budgets * t.first;
    t.size = all->input_size + all->budgets * t.first;
    take_inputs(&t, digest_all_rows);
}

static void recall_inputs(const tile *t)
{
    const lks_inspector *all = t->all;
    const lks_layout *layout = all->given.layout;
    memcpy(t->sums, all->input_sums + t->first, t->count * sizeof *t->sums);
    const size_t start = all->budgets * t->first, bytes = all->budgets * t->count * sizeof(double);
    memcpy(t->change, all->input_change + start, bytes);
    memcpy(t->size, all->input_size + start, bytes);
    for (const lks_cell_field *field = layout->fields; field < layout->outputs; field++)
        if (!field->is_table && !was_copied_once(field))
            digest_again(t, field);
}

static void inspect_tile(const tile *t, bool was_taken_ahead)
{
    const lks_inspector *all = t->all;
    const lks_layout *layout = all->given.layout;
    memset(t->sums + t->count, 0, t->count * sizeof *t->sums);
    if (was_taken_ahead)
        recall_inputs(t);
    else
        take_inputs(t, digest_field);
    for (size_t o = 0; o < layout->declaration->output_count; o++) {
        const lks_cell_field *field = &layout->outputs[o];
        digest_field(t, field);
        if (all->given.detectors & LKS_VALUE_DETECTORS)
            check_values(t, field);
        add_terms(t, all->terms[o], field);
    }
    for (size_t budget = 0; budget < all->budgets; budget++)
        check_budget(t, budget);
    if (all->given.sums) {
        compare_sums(t);
        check_marks(t);
    }
}

static void check_tables(const lks_inspection *given, lks_findings *findings)
{
    const lks_layout *layout = given->layout;
    uint32_t sum = 0;
    for (const lks_cell_field *field = layout->fields; field < layout->outputs; field++)
        for (size_t m = 0; field->is_table && m < field->moved_count; m++)
            lks_digest_cells(field->data, 1, field->width, lks_digest_key(layout, field, 0), &sum);
    if (sum != given->sums[layout->cells] && given->detectors & LKS_DETECTOR(LKS_BY_UPLOAD))
        lks_findings_raise(findings, LKS_BY_UPLOAD,
                           "a table that all cells share was damaged on its way to the device");
}

static lks_status index_terms(lks_inspector *all, lks_arena *arena, lks_error *err)
{
    const lks_layout *layout = all->given.layout;
    const lks_declaration *declared = layout->declaration;
    all->budgets =
        all->given.detectors & LKS_DETECTOR(LKS_BY_CONSERVATION) ? declared->budget_count : 0;
    all->terms = LKS_NEW(arena, const term *, declared->output_count);
    all->floors = LKS_NEW(arena, double, all->budgets);
    if (!all->terms || !all->floors)
        return lks_no_memory(err);
    for (size_t b = 0; b < all->budgets; b++) {
        const lks_budget_spec *budget = &declared->budgets[b];
        term *terms = LKS_NEW(arena, term, budget->term_count);
        if (!terms)
            return lks_no_memory(err);
        all->floors[b] = (double)NAN;
        for (size_t i = 0; i < budget->term_count && !budget->untested; i++) {
            const lks_field_spec *spec = lks_declared_output(declared, budget->terms[i].field);
            if (!spec || spec->type != LKS_F64)
                return lks_fail(err, LKS_EINPUT, "the budget %s has no output %s", budget->name,
                                budget->terms[i].field);
            const term **list = &all->terms[spec - declared->outputs];
            terms[i] = (term){b, budget->terms[i].weight, *list};
            *list = &terms[i];
            all->floors[b] = i == 0 ? spec->floor : all->floors[b];
        }
    }
    return LKS_OK;
}

/* Returns whether there is enough to do for more than one thread. */
static bool divide_cells(lks_inspector *all)
{
    const lks_layout *layout = all->given.layout;
    size_t widest = sizeof(double), bytes = 0;
    for (const lks_cell_field *field = layout->fields; field < layout->fields + layout->count;
         field++) {
        widest = lks_larger(widest, field->is_table ? 0 : field->width);
        bytes += field->rows * field->cells * field->width;
    }
    const size_t threads = all->threads = bytes > SHARED_BYTES ? (size_t)omp_get_max_threads() : 1;
    const size_t balanced = BALANCE_BYTES / (2 * sizeof(double) * lks_larger(all->budgets, 1));
    all->tile_cells = lks_larger(1, lks_smaller(lks_smaller(TILE_BYTES / widest, balanced),
                                                lks_divide_up(layout->cells, threads)));
    return bytes > SHARED_BYTES;
}

/* Goes again over the first cell that each detector names. */
static void explain(tile t, lks_findings *findings)
{
    t.count = 1;
    t.findings = findings;
    lks_detectors explained = 0;
    for (t.first = 0; t.first < t.all->given.layout->cells; t.first++)
        if (t.all->given.flags[t.first] & ~explained) {
            inspect_tile(&t, false);
            explained |= t.all->given.flags[t.first];
        }
    /* Whatever the second look saw, nothing that was flagged may go unreported. */
    for (lks_detector detector = 0; detector < LKS_DETECTOR_COUNT; detector++)
        if (explained & LKS_DETECTOR(detector))
            lks_findings_raise(findings, detector, "the host's memory changed during the check");
}

/* A vector that lies across two cache lines takes twice as long to store. */
static void *on_a_line(lks_arena *arena, size_t bytes)
{
    char *memory = LKS_NEW(arena, char, bytes + LINE_BYTES);
    return memory ? memory + (LINE_BYTES - (uintptr_t)memory % LINE_BYTES) : NULL;
}

static lks_status make_tiles(lks_inspector *all, lks_arena *arena, lks_error *err)
{
    const size_t length = all->tile_cells, balances = all->budgets * length;
    uint32_t *sums = on_a_line(arena, all->threads * 2 * length * sizeof *sums);
    double *work = on_a_line(arena, all->threads * 2 * balances * sizeof *work);
    all->tiles = LKS_NEW(arena, tile, all->threads);
    if (!all->tiles || !sums || !work)
        return lks_no_memory(err);
    for (size_t i = 0; i < all->threads; i++)
        all->tiles[i] = (tile){.all = all,
                               .sums = sums + 2 * i * length,
                               .change = work + 2 * i * balances,
                               .size = work + (2 * i + 1) * balances};
    return LKS_OK;
}

/* Without the memory, the inputs wait until after the call. */
static void start_ahead(lks_inspector *all, lks_kept_memory *kept)
{
    const size_t cells = all->given.layout->cells, balances = all->budgets * cells;
    const size_t bytes = 2 * balances * sizeof(double) + cells * sizeof(uint32_t);
    if (bytes > kept->bytes && bytes <= MOST_KEPT_BYTES) {
        free(kept->data);
        kept->data = malloc(bytes);
        kept->bytes = kept->data ? bytes : 0;
    }
    if (bytes > kept->bytes)
        return;
    all->input_change = kept->data;
    all->input_size = all->input_change + balances;
    all->input_sums = (void *)(all->input_size + balances);
    lks_ahead_start(&all->ahead);
}

lks_status lks_inspection_begin(const lks_inspection *inspection, lks_arena *arena,
                                lks_inspector **out, lks_error *err)
{
    const size_t cells = inspection->layout->cells;
    lks_inspector *all = *out = LKS_NEW(arena, lks_inspector, 1);
    if (!all)
        return lks_no_memory(err);
    all->given = *inspection;
    LKS_TRY(index_terms(all, arena, err));
    const bool is_large = divide_cells(all);
    LKS_TRY(make_tiles(all, arena, err));
    all->ahead.work = take_ahead;
    all->ahead.context = all;
    all->ahead.tasks = lks_divide_up(cells, all->tile_cells);
    if (is_large && inspection->kept)
        start_ahead(all, inspection->kept);
    return LKS_OK;
}

void lks_inspect(lks_inspector *inspector, lks_findings *findings)
{
    const size_t taken_ahead = lks_ahead_stop(&inspector->ahead);
#pragma omp parallel for schedule(dynamic) num_threads((int)inspector->threads)
    for (size_t number = 0; number < inspector->ahead.tasks; number++) {
        const tile own = placed(inspector->tiles[omp_get_thread_num()], number);
        inspect_tile(&own, number < taken_ahead);
    }
    explain(inspector->tiles[0], findings);
    if (inspector->given.sums)
        check_tables(&inspector->given, findings);
}

/* The findings are the same whether or not the inputs were taken while the device worked. */
#include "tests/support/support.h"

#include "gpu/kernels/mark.h"
#include "runner/guard/inspection.h"

#include <unistd.h>

enum { CELLS = 50001, DAMAGED = 7, UNSENT = 30000, LEAKY = 49999, NEGATIVE = 600, TITRATED = 9 };

/* A and B react with each other, which keeps their difference. */
static lks_field_spec species[] = {{.name = "A", .highest = HUGE_VAL, .floor = 1.0},
                                   {.name = "B", .highest = HUGE_VAL, .floor = 1.0}};
static lks_budget_term terms[] = {{"A", 1.0}, {"B", -1.0}};
static lks_budget_spec budget = {.name = "excess", .terms = terms, .term_count = 2};
static const lks_declaration declaration = {.inputs = species,
                                            .outputs = species,
                                            .input_count = 2,
                                            .output_count = 2,
                                            .budgets = &budget,
                                            .budget_count = 1};
static const lks_shape cells = {1, {{"cell", CELLS}}};

static uint32_t sums[2 * (CELLS + 1)], marks[CELLS];
static lks_detectors flags[CELLS];

static void copy(lks_layout *layout, lks_cell_field *field, lks_cell_span *span)
{
    field->moved = span;
    field->moved_count = 1;
    lks_digest_cells(field->data, span->count, field->width, lks_digest_key(layout, field, 0),
                     sums + lks_first_sum(layout, field));
}

static void fill(lks_dataset *set, double reacted)
{
    for (size_t f = 0; f < 2; f++) {
        assert_ok(lks_dataset_add(set, species[f].name, "", LKS_F64, &cells, NULL, ERR));
        for (size_t cell = 0; cell < CELLS; cell++)
            ((double *)set->fields[f]->data)[cell] = (double)(10 + f * cell) - reacted;
    }
}

static void check_findings(lks_kept_memory *kept)
{
    lks_dataset in = {0}, out = {0};
    fill(&in, 0.0);
    fill(&out, 3.0);
    double *a = in.fields[0]->data, *b = in.fields[1]->data;
    double *new_a = out.fields[0]->data, *new_b = out.fields[1]->data;
    new_b[LEAKY] *= 1.0001;
    a[NEGATIVE] = -1.0; /* and a value may stay as negative as it was */
    b[NEGATIVE] = 0.0;
    new_a[NEGATIVE] = -1.0;
    new_b[NEGATIVE] = 0.0;
    a[TITRATED] = b[TITRATED] = 1e12; /* and rounding may leave this much of either */
    new_a[TITRATED] = 1e-3;
    new_b[TITRATED] = 0.0;

    lks_layout layout;
    lks_inspector *inspector = NULL;
    lks_findings findings = {0};
    lks_cell_span all = {0, 0, CELLS}, part = {0, 0, UNSENT};
    memset(sums, 0, sizeof sums);
    memset(flags, 0, sizeof flags);
    assert_ok(lks_layout_open(&layout, &declaration, &in, &out, &cells, ERR));
    const lks_marks stored = {marks, CELLS, 5};
    const lks_mark_history history = {0};
    const lks_inspection inspection = {&layout, LKS_ALL_DETECTORS, 1e-6,  sums,
                                       &stored, &history,          flags, kept};
    assert_ok(lks_inspection_begin(&inspection, &layout.arena, &inspector, ERR));
    for (size_t f = 0; f < layout.count; f++)
        copy(&layout, &layout.fields[f], f == 1 ? &part : &all);
    for (size_t cell = 0; cell < CELLS; cell++)
        marks[cell] = completion_mark(stored.tag, cell);
    sums[DAMAGED]++;
    usleep(50000); /* as a device would keep the host waiting */
    lks_inspect(inspector, &findings);

    for (size_t cell = 0; cell < CELLS; cell++)
        assert_int_equal(flags[cell], cell == DAMAGED ? LKS_DETECTOR(LKS_BY_UPLOAD)
                                      : cell == LEAKY ? LKS_DETECTOR(LKS_BY_CONSERVATION)
                                                      : 0);
    assert_contains(findings.by[LKS_BY_CONSERVATION].cause, "excess changes by 0.0001");
    lks_arena_free(&layout.arena);
    lks_dataset_free(&in);
    lks_dataset_free(&out);
}

TEST(after_the_call)
{
    check_findings(NULL);
}

TEST(during_the_call)
{
    lks_kept_memory kept = {0};
    check_findings(&kept);
    assert_non_null(kept.data);
    check_findings(&kept);
    free(kept.data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(after_the_call),
                                       cmocka_unit_test(during_the_call)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/nonlinearity/planes.h"

static double bound_of(const lks_case *subject, const char *field)
{
    lks_work work;
    assert_ok(lks_physics_view(&subject->model, &subject->input, NULL, &work, ERR));
    return subject->model.kernel->physics->strict_bound(&work, field);
}

/* Returns the largest share of its bound that any field takes. */
static double assert_within_bounds(const lks_case *subject, const lks_dataset *expected,
                                   const lks_dataset *found)
{
    double share = 0;
    for (size_t f = 0; f < expected->count; f++) {
        const lks_field *a = expected->fields[f], *b = field_in(found, a->name);
        const double bound = bound_of(subject, a->name);
        const bool copied = strstr(a->name, "transpose.") || strstr(a->name, "extend.");
        assert_true(copied == (bound == 0));
        if (copied)
            assert_memory_equal(a->data, b->data, lks_field_bytes(a));
        for (size_t i = 0; !copied && i < lks_shape_count(&a->shape); i++) {
            const double difference = fabs(lks_field_value(a, i) - lks_field_value(b, i));
            if (!(difference <= bound))
                FAIL("%s[%zu] is off by %g, with a bound of %g", a->name, i, difference, bound);
            share = fmax(share, difference / bound);
        }
    }
    return share;
}

/* Production, another variant and the staged build agree in every bit, and with the reference
 * within the bounds. */
static double assert_port_agrees(const lks_case *subject, lks_backend backend)
{
    const lks_dataset *output = run_recipe(subject, (lks_recipe){.backend = backend});
    assert_string_equal(broken_invariants(subject, output), "");
    const lks_dataset *staged =
        run_recipe(subject, (lks_recipe){.backend = backend, .staged = true, .launch.variant = 1});
    assert_same_bits(output, staged);
    return assert_within_bounds(subject, STAGED_REFERENCE(subject), staged);
}

TEST(every_stage_agrees_on_turbulence)
{
    const lks_case *subject = GRID("256x32x3", NULL);
    print_message("the largest difference is %.2g of its bound\n",
                  assert_port_agrees(subject, BACKEND));
    const double largest = largest_in(field_in(REFERENCE(subject), "rhs"));
    assert_true(bound_of(subject, "rhs") < 1e-11 * largest); /* or it would prove little */
}

TEST(sizes_need_not_fill_a_tile)
{
    assert_port_agrees(flat(GRID("1x2x1", NULL), 1), BACKEND);
    assert_port_agrees(flat(GRID("33x6x5", NULL), 2), BACKEND);
    assert_port_agrees(flat(GRID("7x14x9", NULL), 3), BACKEND);
    assert_port_agrees(flat(GRID("2x128x2", NULL), 7), BACKEND);
    assert_port_agrees(flat(GRID("3x74x2", NULL), 4), BACKEND); /* M has the factor 37 */
}

/* With this many modes a call of cuFFT takes 2048 tiles, and a chunk of 690 planes has 2070. */
TEST(a_chunk_may_take_several_transforms)
{
    const lks_case *subject = flat(GRID("65x8x700", "chunks=1"), 5);
    const lks_dataset *output =
        run_recipe(subject, (lks_recipe){.backend = BACKEND, .launch.batch = 690});
    assert_within_bounds(subject, REFERENCE(subject), output);
}

TEST(zero_and_extreme_input_agree)
{
    const double sizes[] = {0, 1e-160, 1e-310, 1e89};
    for (size_t i = 0; i < LKS_COUNT(sizes); i++) {
        const lks_case *subject = bare(flat(GRID("5x8x2", NULL), 6));
        for (size_t f = 0; f < LKS_COUNT(factor_names); f++)
            scale(subject, factor_names[f], sizes[i]);
        const lks_dataset *output = run_recipe(subject, (lks_recipe){.backend = BACKEND});
        assert_within_bounds(subject, REFERENCE(subject), output);
        assert_string_equal(broken_invariants(subject, output), "");
    }
}

TEST(no_division_of_the_work_changes_a_bit)
{
    const char *const chunks[] = {"chunks=1", "chunks=2", "chunks=3", "chunks=100"};
    const lks_launch_shape shapes[] = {{.batch = 4}, {.variant = 1}, {.variant = 2}, {0}};
    const lks_case *subject = GRID("37x8x11", NULL);
    for (lks_arithmetic arithmetic = 0; arithmetic < LKS_ARITHMETIC_COUNT; arithmetic++) {
        lks_recipe recipe = {.backend = BACKEND, .arithmetic = arithmetic};
        const lks_dataset *usual = run_recipe(subject, recipe);
        const char *launch = text_of("%s", last_report.launch);
        assert_within_bounds(subject, REFERENCE(subject), usual);
        for (size_t i = 0; i < LKS_COUNT(chunks); i++) {
            recipe.launch = shapes[i];
            assert_same_bits(usual, run_recipe(GRID("37x8x11", chunks[i]), recipe));
            if (recipe.launch.variant > 0 || BACKEND != LKS_BACKEND_CPU)
                assert_string_not_equal(last_report.launch, launch);
        }
    }
}

/* The generator gives a plane the same values however many follow it. */
TEST(a_plane_does_not_depend_on_the_others)
{
    const lks_recipe recipe = {.backend = BACKEND};
    const lks_field *alone = field_in(run_recipe(GRID("37x8x1", NULL), recipe), "rhs");
    assert_memory_equal(alone->data, values_of(run_recipe(GRID("37x8x11", NULL), recipe), "rhs"),
                        lks_field_bytes(alone));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_EVERY_PORT(every_stage_agrees_on_turbulence),
        ON_EVERY_PORT(sizes_need_not_fill_a_tile),
        ON_EVERY_PORT(a_chunk_may_take_several_transforms),
        ON_EVERY_PORT(zero_and_extreme_input_agree),
        ON_EVERY_PORT(no_division_of_the_work_changes_a_bit),
        ON_EVERY_PORT(a_plane_does_not_depend_on_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Every port of the rates kernel against the reference. */
#include "tests/rates/zones.h"

#include <float.h>

#define ODD_GRID "bins=5", "nodes=3", "angles=7"

static void the_usual_grid_is_exact(void **state)
{
    require_backend(BACKEND);
    assert_port_is_exact(CASE("rates", "grid=1"), BACKEND);
}

static void sizes_that_fill_no_block_are_exact(void **state)
{
    assert_port_is_exact(CASE("rates", "grid=7", ODD_GRID), BACKEND);
    assert_port_is_exact(CASE("rates", "grid=1", "bins=1", "nodes=1", "angles=1"), BACKEND);
    assert_port_is_exact(CASE("rates", "grid=2", "bins=3", "nodes=2", "angles=67"), BACKEND);
}

static void overflow_and_denormals_are_exact(void **state)
{
    assert_port_is_exact(CASE(extreme_case(), "nodes=2", "angles=16"), BACKEND);
}

static void no_division_of_the_work_changes_a_bit(void **state)
{
    static const lks_launch_shape shapes[] = {{.variant = 2},
                                              {.variant = 7},
                                              {.batch = 1},
                                              {.batch = 3, .variant = 1},
                                              {.memory = 50000}};
    const lks_case *subject = CASE("rates", "grid=7", ODD_GRID);
    const lks_dataset *expected = STAGED_REFERENCE(subject);
    run_recipe(subject, (lks_recipe){.backend = BACKEND});
    const lks_backend_report usual = last_report;
    for (size_t s = 0; s < LKS_COUNT(shapes); s++) {
        const lks_recipe recipe = {.backend = BACKEND, .staged = true, .launch = shapes[s]};
        assert_same_bits(expected, run_recipe(subject, recipe));
        assert_string_not_equal(last_report.launch, usual.launch);
    }
}

/* Entry by entry, down to where overflow cuts the sums. An ulp of x is 700 of the rate. */
static void fast_is_close_at_every_size(void **state)
{
    const lks_case *subject = CASE(extreme_case(), "nodes=2", "angles=16");
    const lks_dataset *fast =
        run_recipe(subject, (lks_recipe){.backend = BACKEND, .arithmetic = LKS_FAST});
    const lks_field *expected = field_in(REFERENCE(subject), "Gamma");
    const double *actual = values_of(fast, "Gamma");
    for (size_t flat = 0; flat < lks_shape_count(&expected->shape); flat++) {
        const double rate = lks_field_value(expected, flat);
        assert_close(actual[flat], rate, 1e-11 * rate + 1e-290);
    }
    assert_string_equal(broken_invariants(subject, fast), "");
}

/* A tile's zones take the logarithm's short cut together or not at all. */
static void fast_does_not_depend_on_which_zones_share_a_tile(void **state)
{
    const lks_case *subject = CASE("rates", "grid=7", ODD_GRID);
    lks_recipe recipe = {.backend = BACKEND, .arithmetic = LKS_FAST};
    const lks_dataset *together = run_recipe(subject, recipe);
    recipe.launch.batch = 1;
    assert_same_bits(together, run_recipe(subject, recipe));
}

static void strict_sees_the_order_of_the_reduction(void **state)
{
    require_compiler();
    const lks_case *subject = CASE("rates", "grid=7", ODD_GRID);
    const lks_recipe reversed = {
        .backend = BACKEND,
        .edits = {{"+ i) * nodes + a;", "+ i) * nodes + (nodes - 1 - a);"}},
        .edit_count = 1};
    const double *actual = values_of(run_recipe(subject, reversed), "Gamma");
    const lks_field *expected = field_in(REFERENCE(subject), "Gamma");
    size_t differing = 0;
    for (size_t flat = 0; flat < lks_shape_count(&expected->shape); flat++) {
        const double rate = lks_field_value(expected, flat);
        assert_close(actual[flat], rate, 4.0 * DBL_EPSILON * rate + DBL_MIN);
        differing += actual[flat] != rate;
    }
    assert_true(differing > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_EVERY_PORT(the_usual_grid_is_exact),
        ON_EVERY_PORT(sizes_that_fill_no_block_are_exact),
        ON_EVERY_PORT(overflow_and_denormals_are_exact),
        ON_EVERY_PORT(no_division_of_the_work_changes_a_bit),
        ON_EVERY_PORT(fast_is_close_at_every_size),
        ON_EVERY_PORT(fast_does_not_depend_on_which_zones_share_a_tile),
        ON_EVERY_PORT(strict_sees_the_order_of_the_reduction)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The turbulence ports against the reference. */
#include "tests/turbulence/states.h"

static const char *const precisions[] = {"precision=double", "precision=float"};

/* Seven steps go past the traced ones and end in the second half of the state. */
static void strict_has_the_same_bits_in_every_stage(void **state)
{
    for (size_t p = 0; p < LKS_COUNT(precisions); p++) {
        assert_port_is_exact(roughened(TURBULENCE("grid=19x13x9", "steps=7", precisions[p])),
                             BACKEND);
        assert_port_is_exact(
            roughened(TURBULENCE("grid=5x6x4", "steps=2", "dx=300", "dt=0.7", "a_min=8", "c_x=0.2",
                                 "c_z=0.6", "heat_ratio=0.7", precisions[p])),
            BACKEND);
    }
}

/* On a GPU the two variants take the two shapes of tile. */
static void assert_same_bits_in_both_shapes(const lks_case *subject, lks_backend backend)
{
    const lks_dataset *expected = REFERENCE(subject);
    for (unsigned variant = 0; variant < 2; variant++)
        assert_same_bits(
            expected,
            run_recipe(subject, (lks_recipe){.backend = backend, .launch = {.variant = variant}}));
}

/* On these a stencil meets itself round the edge, a tile hangs over it, or a sweep is empty. */
static void narrow_grids_work(void **state)
{
    const char *const grids[] = {"grid=1x1x1", "grid=1x1x70", "grid=2x3x2",
                                 "grid=3x2x3", "grid=4x1x2",  "grid=257x2x1"};
    for (size_t n = 0; n < LKS_COUNT(grids); n++)
        assert_same_bits_in_both_shapes(roughened(TURBULENCE(grids[n], "steps=4")), BACKEND);
}

/* The generated air is calm above its boundary layer. Cells that are heated there overturn alone,
 * in the corners of tiles and under the lid. */
static void stirred_layers_above_calm_ones_are_mixed(void **state)
{
    enum { NX = 34, NY = 20 };
    const size_t heated[][3] = {{16, 16, 9}, {15, 7, 11}, {0, 0, 14}, {16, 16, 13}};
    for (size_t p = 0; p < LKS_COUNT(precisions); p++) {
        const lks_case *subject = TURBULENCE("grid=34x20x16", "steps=3", precisions[p]);
        lks_field *theta = field_in(&subject->input, "theta");
        for (size_t n = 0; n < LKS_COUNT(heated); n++) {
            const size_t at = (heated[n][2] * NY + heated[n][1]) * NX + heated[n][0];
            put(theta, at, lks_field_value(theta, at) + 20.0);
        }
        assert_same_bits_in_both_shapes(subject, BACKEND);
    }
}

/* Among denormal neighbours a -0 outlives horizontal mixing. The implicit step then makes it 0,
 * although nothing is stirred. */
static void zeros_in_calm_air_have_the_right_sign(void **state)
{
    const lks_case *subject = TURBULENCE("grid=4x4x3", "steps=1", "a_min=0");
    fill(subject, "u", -0x1p-1070);
    fill(subject, "v", -0x1p-1070);
    for (size_t at = 0; at < 48; at++)
        put(field_in(&subject->input, "theta"), at, 300.0 + (double)at);
    for (size_t k = 0; k < 3; k++) {
        put(field_in(&subject->input, "u"), 16 * k, -0.0);
        put(field_in(&subject->input, "v"), 16 * k + 10, -0.0);
    }
    assert_same_bits_in_both_shapes(subject, BACKEND);
}

static void variants_divide_the_work_otherwise_and_change_no_bit(void **state)
{
    const lks_case *subject = roughened(TURBULENCE("grid=23x17x12", "steps=3"));
    const lks_dataset *expected = REFERENCE(subject);
    const char *previous = "";
    for (unsigned variant = 0; variant < 3; variant++) {
        const lks_recipe recipe = {.backend = BACKEND, .launch = {.variant = variant}};
        assert_same_bits(expected, run_recipe(subject, recipe));
        assert_string_not_equal(last_report.launch, previous);
        previous = text_of("%s", last_report.launch);
    }
    lks_recipe fast = {.backend = BACKEND, .arithmetic = LKS_FAST};
    const lks_dataset *first = run_recipe(subject, fast);
    fast.launch.variant++;
    assert_same_bits(first, run_recipe(subject, fast));
}

static void fast_stays_close_and_keeps_the_invariants(void **state)
{
    const double margins[] = {1e-11, 1e-3};
    for (size_t p = 0; p < LKS_COUNT(precisions); p++) {
        const lks_case *subject = roughened(TURBULENCE("grid=19x13x9", "steps=1", precisions[p]));
        const lks_dataset *expected = REFERENCE(subject);
        const lks_dataset *fast =
            run_recipe(subject, (lks_recipe){.backend = BACKEND, .arithmetic = LKS_FAST});
        for (size_t f = 0; f < LKS_COUNT(mixed_names); f++) {
            const lks_field *a = field_in(expected, mixed_names[f]);
            const lks_field *b = field_in(fast, mixed_names[f]);
            for (size_t at = 0; at < count_of(a); at++)
                assert_close(lks_field_value(b, at), lks_field_value(a, at), margins[p]);
        }
        /* Stable air stays unmixed, whatever is fused. */
        const lks_field *kv = field_in(expected, "K_v");
        size_t stable = 0;
        for (size_t at = 0; at < count_of(kv); at++)
            if (lks_field_value(kv, at) == 0.0) {
                assert_close(lks_field_value(field_in(fast, "K_v"), at), 0.0, 0.0);
                stable++;
            }
        assert_true(stable > 100);
        assert_string_equal(broken_invariants(subject, fast), "");
    }
}

static void a_run_that_turns_unstable_is_refused(void **state)
{
    const lks_recipe recipe = {.backend = BACKEND};
    assert_ok(try_recipe(case_that_turns_unstable("steps=1"), recipe));
    assert_refused(try_recipe(case_that_turns_unstable("steps=2"), recipe),
                   "breaks its stability limit at z=0, y=0, x=0");
}

static void too_little_memory_is_refused(void **state)
{
    const lks_recipe recipe = {.backend = BACKEND, .launch = {.memory = 10000}};
    assert_refused(try_recipe(TURBULENCE("grid=19x13x9"), recipe), "the grid cannot be split");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_EVERY_PORT(strict_has_the_same_bits_in_every_stage),
        ON_EVERY_PORT(narrow_grids_work),
        ON_EVERY_PORT(stirred_layers_above_calm_ones_are_mixed),
        ON_EVERY_PORT(zeros_in_calm_air_have_the_right_sign),
        ON_EVERY_PORT(variants_divide_the_work_otherwise_and_change_no_bit),
        ON_EVERY_PORT(fast_stays_close_and_keeps_the_invariants),
        ON_EVERY_PORT(a_run_that_turns_unstable_is_refused),
        ON_EVERY_PORT(too_little_memory_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

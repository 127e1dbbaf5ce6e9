/* The solar ports against the reference. */
#include "tests/solar/inputs.h"

static const char *const PRECISIONS[] = {"double", "single"};

static void assert_exact_and_free(lks_dataset *input, lks_backend backend)
{
    const lks_case *subject = case_of(input, "double");
    lks_dataset_free(input);
    assert_port_is_exact(subject, backend);
}

/* Every pattern of cloud and a dark column, and no launch fills its last block. */
TEST(strict_has_the_references_bits)
{
    for (size_t p = 0; p < LKS_COUNT(PRECISIONS); p++)
        assert_port_is_exact(CASE("solar", "grid=15x37", text_of("precision=%s", PRECISIONS[p])),
                             BACKEND);
}

TEST(extreme_input_is_exact)
{
    for (size_t p = 0; p < LKS_COUNT(PRECISIONS); p++)
        assert_port_is_exact(extreme_case("41x7", PRECISIONS[p]), BACKEND);
    assert_port_is_exact(resonant_case(), BACKEND);
}

TEST(one_column_or_layer_is_exact)
{
    assert_port_is_exact(CASE("solar", "grid=1x137"), BACKEND);
    assert_port_is_exact(CASE("solar", "grid=1x1"), BACKEND);
}

TEST(dark_and_cloud_free_input_is_exact)
{
    lks_dataset input = generated("3x9");
    fill_field(&input, "mu0", 0);
    writable(&input, "mu0")[1] = -0.5;
    assert_exact_and_free(&input, BACKEND);

    input = generated("3x9");
    fill_field(&input, "cloud_fraction", 0);
    assert_exact_and_free(&input, BACKEND);
}

TEST(empty_groups_are_exact)
{
    static const int32_t limits[][2] = {{0, 0}, {0, 9}, {9, 9}};
    for (size_t i = 0; i < LKS_COUNT(limits); i++) {
        lks_dataset input = generated("2x9");
        set_groups(&input, limits[i][0], limits[i][1]);
        assert_exact_and_free(&input, BACKEND);
    }
}

/* Each group has each amount of padding, and cloud on both sides of it. */
TEST(groups_that_fill_no_slab_are_exact)
{
    static const int32_t limits[][2] = {{1, 5}, {2, 7}, {3, 10}, {4, 8}, {2, 12}};
    for (size_t i = 0; i < LKS_COUNT(limits); i++) {
        lks_dataset input = generated("2x14");
        fill_field(&input, "cloud_fraction", 0.4);
        fill_field(&input, "q_ice", 1e-4);
        set_groups(&input, limits[i][0], limits[i][1]);
        assert_exact_and_free(&input, BACKEND);
    }
    assert_port_is_exact(CASE("solar", "grid=1x1000"), BACKEND);
}

/* More columns than the largest GPU has seats. */
TEST(blocks_that_take_several_turns_are_exact)
{
    require_backend(BACKEND);
    const lks_case *subject = CASE("solar", "grid=3000x6");
    assert_same_bits(REFERENCE(subject), run_recipe(subject, (lks_recipe){.backend = BACKEND}));
}

TEST(batches_change_no_bit)
{
    const lks_case *subject = CASE("solar", "grid=15x9");
    const lks_dataset *expected = STAGED_REFERENCE(subject);
    lks_recipe recipe = {.backend = BACKEND, .staged = true, .launch.batch = 2};
    assert_same_bits(expected, run_recipe(subject, recipe));
    assert_contains(last_report.launch, "batches of 2,");

    recipe.launch = (lks_launch_shape){.memory = 60000}; /* a column takes 46 kB */
    assert_same_bits(expected, run_recipe(subject, recipe));
    assert_contains(last_report.launch, "batches of 1,");
}

static void assert_fast_is_close(const lks_case *subject, lks_backend backend, double limit)
{
    const lks_dataset *expected = REFERENCE(subject);
    const lks_dataset *actual =
        run_recipe(subject, (lks_recipe){.backend = backend, .arithmetic = LKS_FAST});
    assert_string_equal(broken_invariants(subject, actual), "");
    for (size_t f = 0; f < expected->count; f++) {
        const lks_field *field = expected->fields[f];
        for (size_t i = 0; i < lks_shape_count(&field->shape); i++)
            assert_close(lks_field_value(field_in(actual, field->name), i),
                         lks_field_value(field, i), limit * fmax(1, lks_field_value(field, i)));
    }
}

TEST(fast_stays_within_rounding)
{
    assert_fast_is_close(CASE("solar", "grid=15x37"), BACKEND, 1e-11);
    assert_fast_is_close(CASE("solar", "grid=15x37", "precision=single"), BACKEND, 1e-5);
}

/* A GPU's short formulas have no special cases, so these must need none. */
TEST(fast_holds_on_extreme_input)
{
    assert_fast_is_close(extreme_case("41x7", "double"), BACKEND, 1e-10);
    assert_fast_is_close(resonant_case(), BACKEND, 1e-10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_EVERY_PORT(strict_has_the_references_bits),
        ON_EVERY_PORT(extreme_input_is_exact),
        ON_EVERY_PORT(one_column_or_layer_is_exact),
        ON_EVERY_PORT(dark_and_cloud_free_input_is_exact),
        ON_EVERY_PORT(empty_groups_are_exact),
        ON_EVERY_PORT(groups_that_fill_no_slab_are_exact),
        ON_EVERY_PORT(blocks_that_take_several_turns_are_exact),
        ON_EVERY_PORT(batches_change_no_bit),
        ON_EVERY_PORT(fast_stays_within_rounding),
        ON_EVERY_PORT(fast_holds_on_extreme_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

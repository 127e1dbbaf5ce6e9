/* The mcica ports against the reference. */
#include "tests/mcica/inputs.h"

static const char *const variants[] = {"variant=g0", "variant=g2"};

static const lks_dataset *run_port(const lks_case *subject, lks_backend backend)
{
    return run_recipe(subject, (lks_recipe){.backend = backend});
}

/* Returns the output, which is the same in both variants. */
static const lks_dataset *exact_in_both_variants(lks_backend backend, const char *input,
                                                 const char *setting)
{
    const lks_dataset *out = NULL;
    for (size_t v = 0; v < LKS_COUNT(variants); v++) {
        const lks_case *subject = MCICA(input, setting, variants[v]);
        out = run_port(subject, backend);
        assert_same_bits(REFERENCE(subject), out);
        assert_string_equal(broken_invariants(subject, out), "");
    }
    return out;
}

static void every_mode_is_exact_in_every_stage(void **state)
{
    const char *const modes[] = {"generator=minstd", "generator=counter", "clouds=homogeneous"};
    for (size_t v = 0; v < LKS_COUNT(variants); v++)
        for (size_t m = 0; m < LKS_COUNT(modes); m++)
            assert_port_is_exact(MCICA("grid=11x24x40", variants[v], modes[m], "seed=3"), BACKEND);
}

static void single_precision_is_exact_in_every_stage(void **state)
{
    assert_port_is_exact(MCICA("grid=11x24x40", "precision=single"), BACKEND);
    assert_port_is_exact(
        MCICA("grid=11x24x40", "precision=single", "variant=g2", "generator=counter"), BACKEND);
}

static void subblocks_change_no_bit(void **state)
{
    const char *const sizes[] = {"subblock=1", "subblock=3", "subblock=7", "subblock=1000"};
    for (size_t i = 0; i < LKS_COUNT(sizes); i++)
        exact_in_both_variants(BACKEND, "grid=7x12x40", sizes[i]);
    const lks_case *subject = MCICA("grid=7x12x40", "variant=g2", "subblock=3");
    run_port(subject, BACKEND);
    assert_contains(last_report.launch, "variant g2, 3 sub-blocks of 3 columns");
    const lks_dataset *out =
        run_recipe(subject, (lks_recipe){.backend = BACKEND, .launch.batch = 2});
    assert_contains(last_report.launch, "4 sub-blocks of 2 columns");
    assert_same_bits(REFERENCE(subject), out);
}

static void runs_longer_than_a_block_are_exact(void **state)
{
    exact_in_both_variants(BACKEND, "grid=3x10x140", "generator=minstd");
    exact_in_both_variants(BACKEND, "grid=3x10x170", "generator=counter");
    exact_in_both_variants(BACKEND, "grid=200x6x3", "subblock=199");
}

/* The last segment is short on every back end, and the host has two. */
static void columns_of_several_segments_are_exact(void **state)
{
    for (size_t v = 0; v < LKS_COUNT(variants); v++) {
        const lks_case *subject = MCICA("grid=5x103x6", variants[v]);
        assert_port_is_exact(subject, BACKEND);
        const lks_dataset *fast =
            run_recipe(subject, (lks_recipe){.backend = BACKEND, .arithmetic = LKS_FAST});
        assert_close(flux_difference(REFERENCE(subject), "", fast, ""), 0.0, 1e-8);
    }
}

static void one_column_and_one_gpoint_are_exact(void **state)
{
    exact_in_both_variants(BACKEND, "grid=1x30x32", "generator=counter");
    exact_in_both_variants(BACKEND, "grid=1x2x1", "generator=minstd");
}

static void the_spectra_may_differ_in_gpoints(void **state)
{
    for (int shortwave = 0; shortwave < 2; shortwave++) {
        lks_dataset in = generated("5x12x40");
        shorten(&in, shortwave ? "gpoint_sw" : "gpoint_lw", 33);
        const char *input = as_input(&in);
        assert_port_is_exact(MCICA(input, variants[shortwave]), BACKEND);
        exact_in_both_variants(BACKEND, input, "generator=counter");
    }
}

static void dark_columns_get_no_sunlight(void **state)
{
    lks_dataset in = generated("5x12x40");
    fill_field(&in, "cos_solar_zenith_angle", 0.0);
    const lks_dataset *out = exact_in_both_variants(BACKEND, as_input(&in), "seed=0");
    const lks_field *down = field_in(out, "flux_dn_sw");
    for (size_t i = 0; i < count_of(down); i++)
        assert_true(lks_field_value(down, i) == 0.0);
}

static void without_cloud_both_skies_are_the_same(void **state)
{
    lks_dataset in = generated("5x12x40");
    remove_clouds(&in);
    writable(&in, "cloud_fraction")[7] = 9e-7; /* which counts as none */
    shorten(&in, "cloudy_layer", 0);
    const char *input = as_input(&in);
    for (int homogeneous = 0; homogeneous < 2; homogeneous++) {
        const lks_dataset *out = exact_in_both_variants(
            BACKEND, input, homogeneous ? "clouds=homogeneous" : "clouds=mcica");
        assert_true(flux_difference(out, "", out, "_clear") == 0.0);
    }
}

/* Cloud at the very top, overcast and barely there; empty, white and opaque layers; a sun on the
 * horizon and one for which k mu is 1; rows beyond the table. */
static void extreme_columns_are_exact_and_conserve(void **state)
{
    enum { LEVELS = 12, GPOINTS = 40, LAYERS = LEVELS * GPOINTS };
    lks_dataset in = generated("3x12x40");
    put_cloud(&in, 0, 1.0);
    put_cloud(&in, LEVELS, 1e-6);
    put_cloud(&in, 3 * LEVELS - 1, 1.0);
    fill_field(&in, "fractional_std", 7.0);
    fill_field(&in, "ssa_sw_cloud", 1.0);
    fill_field(&in, "sw_albedo", 1.0);
    writable(&in, "cos_solar_zenith_angle")[1] = 1e-30;
    writable(&in, "cos_solar_zenith_angle")[2] = 0.5;
    for (size_t i = 0; i < 3 * (size_t)LAYERS; i += 7) {
        writable(&in, "od_lw")[i] = writable(&in, "od_sw")[i] = i % 5 ? 0.0 : 1e15;
        writable(&in, "ssa_sw")[i + 1] = (double)(i % 2);
    }
    const char *input = as_input(&in);
    exact_in_both_variants(BACKEND, input, "precision=double");
    exact_in_both_variants(BACKEND, input, "precision=single");
    const lks_case *subject = MCICA(input);
    assert_string_equal(
        broken_invariants(
            subject, run_recipe(subject, (lks_recipe){.backend = BACKEND, .arithmetic = LKS_FAST})),
        "");
}

static void fast_arithmetic_draws_the_same_clouds(void **state)
{
    const lks_case *subject = MCICA("grid=12x40x40");
    const lks_dataset *expected = STAGED_REFERENCE(subject);
    const lks_dataset *out = run_recipe(
        subject, (lks_recipe){.backend = BACKEND, .arithmetic = LKS_FAST, .staged = true});
    const char *const same[] = {"cover.pair", "cover.cumulative", "generator.rank_lw",
                                "generator.rank_sw"};
    for (size_t f = 0; f < LKS_COUNT(same); f++)
        assert_close(largest_difference(field_in(expected, same[f]), field_in(out, same[f])), 0, 0);
    assert_close(flux_difference(expected, "", out, ""), 0.0, 1e-8);
    assert_string_equal(broken_invariants(subject, out), "");
}

static void subblocks_change_no_bit_in_fast_arithmetic(void **state)
{
    lks_recipe recipe = {.backend = BACKEND, .arithmetic = LKS_FAST};
    for (size_t v = 0; v < LKS_COUNT(variants); v++)
        assert_same_bits(run_recipe(MCICA("grid=41x20x21", variants[v], "subblock=41"), recipe),
                         run_recipe(MCICA("grid=41x20x21", variants[v], "subblock=6"), recipe));
}

static void real_columns_are_exact(void **state)
{
    require_backend(BACKEND);
    exact_in_both_variants(BACKEND, text_of("input=%s", data_path("radiation/optics.nc")),
                           "generator=minstd");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        ON_EVERY_PORT(every_mode_is_exact_in_every_stage),
        ON_EVERY_PORT(single_precision_is_exact_in_every_stage),
        ON_EVERY_PORT(subblocks_change_no_bit),
        ON_EVERY_PORT(runs_longer_than_a_block_are_exact),
        ON_EVERY_PORT(columns_of_several_segments_are_exact),
        ON_EVERY_PORT(one_column_and_one_gpoint_are_exact),
        ON_EVERY_PORT(the_spectra_may_differ_in_gpoints),
        ON_EVERY_PORT(dark_columns_get_no_sunlight),
        ON_EVERY_PORT(without_cloud_both_skies_are_the_same),
        ON_EVERY_PORT(extreme_columns_are_exact_and_conserve),
        ON_EVERY_PORT(fast_arithmetic_draws_the_same_clouds),
        ON_EVERY_PORT(subblocks_change_no_bit_in_fast_arithmetic),
        ON_EVERY_PORT(real_columns_are_exact),
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}

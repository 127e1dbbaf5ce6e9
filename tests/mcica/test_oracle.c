/* The mcica reference against the fluxes that ecRad computed for 32 columns of the IFS. */
#include "tests/mcica/inputs.h"

#include "core/netcdf_open.h"

#include <netcdf.h>

enum { COLUMNS = 32, ROWS = 138, ORACLE_MEMBERS = 1024, MEMBERS = 100 };

static const char *optics(void)
{
    return text_of("input=%s", data_path("radiation/optics.nc"));
}

static const double *oracle(const char *name, const char *suffix, double *values)
{
    int file = -1, variable = -1;
    assert_ok(lks_netcdf_open(data_path("radiation/fluxes.nc"), &file, ERR));
    REQUIRE(nc_inq_varid(file, text_of("%s%s", name, suffix), &variable) == NC_NOERR);
    REQUIRE(nc_get_var_double(file, variable, values) == NC_NOERR);
    nc_close(file);
    return values;
}

static void assert_fluxes(const lks_dataset *out, const char *ours, const char *theirs,
                          double limit)
{
    double largest = 0.0, expected[COLUMNS * ROWS];
    for (size_t f = 0; f < LKS_COUNT(flux_names); f++) {
        const lks_field *flux = field_in(out, text_of("%s%s", flux_names[f], ours));
        oracle(flux_names[f], theirs, expected);
        for (size_t i = 0; i < LKS_COUNT(expected); i++) {
            assert_close(lks_field_value(flux, i), expected[i], limit);
            largest = fmax(largest, fabs(lks_field_value(flux, i) - expected[i]));
        }
    }
    print_message("%s: at most %.2g W m-2 from ecRad\n", theirs, largest);
}

TEST(clear_and_minstd_fluxes_are_those_of_ecrad)
{
    const lks_case *subject = MCICA(optics(), "generator=minstd");
    const lks_dataset *out = REFERENCE(subject);
    assert_fluxes(out, "_clear", "_clear", 1e-9);
    assert_fluxes(out, "", "_minstd", 1e-9);
    double cover[COLUMNS];
    oracle("cloud_cover", "", cover);
    for (size_t column = 0; column < COLUMNS; column++)
        assert_close(values_of(out, "cloud_cover")[column], cover[column], 1e-13);
    assert_string_equal(broken_invariants(subject, out), "");
}

TEST(homogeneous_fluxes_are_those_of_ecrad)
{
    const lks_case *subject = MCICA(optics(), "clouds=homogeneous");
    const lks_dataset *out = REFERENCE(subject);
    assert_fluxes(out, "", "_homogeneous", 1e-9);
    assert_string_equal(broken_invariants(subject, out), "");
}

/* Another realisation would differ by tens of W m-2. */
TEST(single_precision_draws_the_same_clouds)
{
    const lks_case *subject = MCICA(optics(), "precision=single");
    const lks_dataset *out = REFERENCE(subject);
    assert_fluxes(out, "_clear", "_clear", 1.0);
    assert_fluxes(out, "", "_minstd", 1.0);
    assert_string_equal(broken_invariants(subject, out), "");
}

typedef struct {
    double largest_z, least_ratio, largest_ratio, mean_ratio;
    size_t count;
} statistics;

/* `members` holds each column MEMBERS times in a row. */
static void add_flux(const double *members, const char *name, size_t row, statistics *found)
{
    double means[COLUMNS * ROWS], spreads[COLUMNS * ROWS];
    oracle(name, "_mcica_mean", means);
    oracle(name, "_mcica_std", spreads);
    for (size_t column = 0; column < COLUMNS; column++) {
        const double expected = means[column * ROWS + row], spread = spreads[column * ROWS + row];
        if (spread <= 1e-6)
            continue;
        double sum = 0.0, squares = 0.0;
        for (size_t member = 0; member < MEMBERS; member++) {
            const double deviation = members[(column * MEMBERS + member) * ROWS + row] - expected;
            sum += deviation;
            squares += deviation * deviation;
        }
        const double z = sum / MEMBERS / (spread * sqrt(1.0 / MEMBERS + 1.0 / ORACLE_MEMBERS));
        const double ratio = sqrt((squares - sum * sum / MEMBERS) / (MEMBERS - 1)) / spread;
        REQUIRE(isfinite(z) && isfinite(ratio));
        found->largest_z = fmax(found->largest_z, fabs(z));
        found->least_ratio = fmin(found->least_ratio, ratio);
        found->largest_ratio = fmax(found->largest_ratio, ratio);
        found->mean_ratio += (ratio - found->mean_ratio) / (double)++found->count;
    }
}

/* A repeated column has another number, and so is another realisation. */
static statistics counter_statistics(lks_recipe recipe)
{
    const lks_dataset *out = run_recipe(
        MCICA(optics(), "generator=counter", text_of("cells=%d", COLUMNS * MEMBERS)), recipe);
    statistics found = {.least_ratio = HUGE_VAL};
    for (size_t f = 0; f < LKS_COUNT(flux_names); f++) {
        add_flux(values_of(out, flux_names[f]), flux_names[f], 0, &found);
        add_flux(values_of(out, flux_names[f]), flux_names[f], ROWS - 1, &found);
    }
    print_message("%zu fluxes: |z| at most %.2f; spread %.2f to %.2f of ecRad's, %.3f on average\n",
                  found.count, found.largest_z, found.least_ratio, found.largest_ratio,
                  found.mean_ratio);
    assert_true(found.count > 100);
    return found;
}

/* One spread from 100 members is uncertain by 7% if they are Gaussian, and more in skewed columns.
 */
TEST(the_counter_generator_has_the_mean_and_spread_of_ecrad)
{
    skip_under_sanitizers();
    const statistics found = counter_statistics((lks_recipe){.backend = LKS_BACKEND_REFERENCE});
    assert_true(found.largest_z < 5.0);
    assert_true(found.least_ratio > 0.5 && found.largest_ratio < 2.0);
    assert_close(found.mean_ratio, 1.0, 0.05);
}

TEST(one_subcolumn_for_all_gpoints_fails_the_test_of_spread)
{
    require_compiler();
    const statistics found = counter_statistics(
        (lks_recipe){.backend = LKS_BACKEND_CPU,
                     .edits = {{"setup->spectrum, g, level}", "setup->spectrum, 0, level}"}},
                     .edit_count = 1});
    assert_true(found.mean_ratio > 1.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clear_and_minstd_fluxes_are_those_of_ecrad),
        cmocka_unit_test(homogeneous_fluxes_are_those_of_ecrad),
        cmocka_unit_test(single_precision_draws_the_same_clouds),
        cmocka_unit_test(the_counter_generator_has_the_mean_and_spread_of_ecrad),
        cmocka_unit_test(one_subcolumn_for_all_gpoints_fails_the_test_of_spread),
    };
    skip_program_without_data();
    return cmocka_run_group_tests(tests, NULL, NULL);
}

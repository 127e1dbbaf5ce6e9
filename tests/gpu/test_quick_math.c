/* What a GPU computes under fast, run on the host against the C library's long doubles. */
#define STRICT 0
#define QUICK 1
#include "gpu/kernels/quick_math.h"

#include "core/random.h"
#include "tests/support/support.h"

#include <float.h>

enum { DRAWS = 200000 };

/* Evenly in its logarithm. */
static double draw(lks_random *random, double least, double most)
{
    return exp(log(least) + (log(most) - log(least)) * lks_random_uniform(random));
}

static void assert_within(double value, long double exact, double epsilons)
{
    assert_close(value, (double)exact, epsilons * DBL_EPSILON * fabs((double)exact) + DBL_TRUE_MIN);
}

TEST(quotients_and_roots_are_within_two_epsilons)
{
    lks_random random = {1};
    for (int i = 0; i < DRAWS; i++) {
        const double x = draw(&random, 1e-300, 1e300);
        assert_within(reciprocal(x), 1.0L / x, 1);
        assert_within(quotient(3, -x), -3.0L / x, 2);
        assert_within(root(x), sqrtl(x), 2);
        assert_within(over(1, root_divisor(2, x)), 0.5L / sqrtl(x), 2);
    }
}

/* ln(2) has only 53 bits here, which costs less than the rounding of x itself. */
TEST(exponentials_are_as_good_as_their_argument)
{
    lks_random random = {2};
    for (int i = 0; i < DRAWS; i++) {
        const double x = draw(&random, 1e-20, 707), epsilons = 2 + x / 6;
        assert_within(decay(x), expl(-x), epsilons);
        assert_within(growth(x), expl(x), epsilons);
        assert_within(growth(-x), expl(-x), epsilons);
    }
}

TEST(exponentials_underflow_gradually_and_overflow_to_a_reciprocal_of_zero)
{
    for (int x = 700; x < 800; x++)
        assert_within(decay(x), expl(-x), 2 + x / 6.0);
    assert_true(decay(0) == 1 && decay(1e300) == 0 && decay(lks_infinity()) == 0);
    assert_true(reciprocal(growth(710) + 1e259) == 0 && reciprocal(growth(1e300)) == 0);
}

/* The series is off by up to 1.6e-17, beside a logarithm as small as 2^-9. */
TEST(the_logarithm_is_within_40_epsilons_and_its_short_cut_changes_no_bit)
{
    lks_random random = {3};
    for (int i = 0; i < DRAWS; i++) {
        const double small = draw(&random, 1e-20, 0.999);
        const double arguments[] = {small, -small, draw(&random, 1e-15, 1) - 1,
                                    draw(&random, 1, 0x1p43)};
        for (size_t a = 0; a < LKS_COUNT(arguments); a++) {
            const double x = arguments[a], full = log_of_one_plus(x, false);
            assert_within(full, log1pl(x), 40);
            assert_true(log_of_one_plus(x, is_slight(x)) == full);
        }
    }
    assert_true(is_slight(-0.001) && !is_slight(0.002));
}

TEST(what_is_negative_becomes_all_but_zero)
{
    assert_true(not_negative(0.1) == 0.1);
    assert_true(not_negative(-0.1) >= 0 && not_negative(-0.1) < DBL_MIN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotients_and_roots_are_within_two_epsilons),
        cmocka_unit_test(exponentials_are_as_good_as_their_argument),
        cmocka_unit_test(exponentials_underflow_gradually_and_overflow_to_a_reciprocal_of_zero),
        cmocka_unit_test(the_logarithm_is_within_40_epsilons_and_its_short_cut_changes_no_bit),
        cmocka_unit_test(what_is_negative_becomes_all_but_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

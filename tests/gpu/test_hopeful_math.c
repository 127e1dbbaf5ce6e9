/* Division without a branch, against the processor's own. */
#include "gpu/kernels/hopeful_math.h"

#include "core/random.h"
#include "tests/support/support.h"

#include <float.h>

enum { DRAWS = 300000 };

/* Long runs of zeros or ones bring a quotient closest to a tie. */
static double draw(lks_random *random, int most_exponent)
{
    const uint64_t mask = (UINT64_C(1) << 52) - 1, kind = lks_random_below(random, 3);
    const uint64_t bits =
        (lks_random_next(random) & mask) >> (kind ? lks_random_below(random, 52) : 0);
    const double significand = 1.0 + 0x1p-52 * (double)(kind == 1 ? mask - bits : bits);
    const int exponent = (int)lks_random_below(random, 2 * (size_t)most_exponent) - most_exponent;
    return ldexp(lks_random_below(random, 2) ? significand : -significand, exponent);
}

TEST(what_is_not_in_doubt_is_correctly_rounded)
{
    lks_random random = {1};
    int certain = 0;
    for (int i = 0; i < DRAWS; i++) {
        const double divisor = draw(&random, 256);
        const double x = i % 2 ? draw(&random, 300) : divisor * draw(&random, 40);
        bool doubt = false;
        const double inverse = hopeful_inverse(divisor, &doubt);
        const double quotient = hopeful_quotient(x, divisor, &doubt);
        certain += !doubt;
        assert_true(doubt || (inverse == 1.0 / divisor && quotient == x / divisor));
    }
    assert_true(certain > 0.95 * DRAWS);
}

TEST(rare_divisors_are_in_doubt)
{
    const double rare[] = {0.0,     DBL_TRUE_MIN, 0x1.fp-257, 0x1p256,
                           DBL_MAX, INFINITY,     NAN,        0x1.fffffffffffffp3};
    for (size_t i = 0; i < 2 * LKS_COUNT(rare); i++) {
        bool doubt = false;
        hopeful_inverse(i % 2 ? rare[i / 2] : -rare[i / 2], &doubt);
        assert_true(doubt);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(what_is_not_in_doubt_is_correctly_rounded),
                                       cmocka_unit_test(rare_divisors_are_in_doubt)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

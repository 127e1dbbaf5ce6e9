/* The dealing of a factorisation's columns to workers. */
#include "tests/support/support.h"

#include "core/random.h"
#include "gpu/chemistry/rounds.h"

enum { MOST_COLUMNS = 60, MOST_STATEMENTS = MOST_COLUMNS * 12 };

static size_t random_columns(lks_random *random, lks_statement *statements)
{
    size_t finish[MOST_COLUMNS], count = 0;
    const size_t columns = 1 + lks_random_below(random, MOST_COLUMNS);
    for (size_t column = 0; column < columns; column++) {
        for (size_t left = 1 + lks_random_below(random, 12); left-- > 0;) {
            const size_t needed = lks_random_below(random, 2 * column + 1);
            statements[count++] =
                (lks_statement){.terms = lks_random_below(random, left % 3 ? 20 : 200),
                                .needs = needed < column ? finish[needed] : LKS_NO_STATEMENT,
                                .ends_column = left == 0};
        }
        finish[column] = count - 1;
    }
    return count;
}

TEST(no_statement_runs_before_what_it_needs)
{
    lks_random random = {5};
    lks_statement s[MOST_STATEMENTS];
    for (size_t trial = 0; trial < 300; trial++) {
        const size_t count = random_columns(&random, s), rounds = lks_deal_rounds(s, count);
        size_t reached[LKS_DIVIDED_WORKERS] = {0};
        for (size_t at = 0; at < count; at++) {
            REQUIRE(s[at].worker < LKS_DIVIDED_WORKERS);
            assert_in_range(s[at].round, reached[s[at].worker], rounds - 1);
            reached[s[at].worker] = s[at].round;
            if (!s[at].ends_column)
                assert_int_equal(s[at + 1].worker, s[at].worker);
            if (s[at].needs != LKS_NO_STATEMENT && s[s[at].needs].worker != s[at].worker)
                assert_true(s[s[at].needs].round < s[at].round);
        }
    }
}

TEST(independent_columns_are_shared_evenly_in_one_round)
{
    lks_statement s[3 * LKS_DIVIDED_WORKERS];
    size_t dealt[LKS_DIVIDED_WORKERS] = {0};
    for (size_t at = 0; at < LKS_COUNT(s); at++)
        s[at] = (lks_statement){.terms = 10, .needs = LKS_NO_STATEMENT, .ends_column = true};
    assert_int_equal(lks_deal_rounds(s, LKS_COUNT(s)), 1);
    for (size_t at = 0; at < LKS_COUNT(s); at++)
        dealt[s[at].worker]++;
    for (size_t worker = 0; worker < LKS_DIVIDED_WORKERS; worker++)
        assert_int_equal(dealt[worker], 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_statement_runs_before_what_it_needs),
        cmocka_unit_test(independent_columns_are_shared_evenly_in_one_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

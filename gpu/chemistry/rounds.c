#include "gpu/chemistry/rounds.h"

/* Shorter rounds lose more at their barriers, and longer ones more to workers that wait. */
enum { ROUND_TERMS = 120 };

/* Claims the next column, and returns its first statement. */
static size_t claim_column(const lks_statement *statements, size_t count, size_t *unclaimed)
{
    const size_t first = *unclaimed;
    if (first == count)
        return LKS_NO_STATEMENT;
    do
        ++*unclaimed;
    while (!statements[*unclaimed - 1].ends_column);
    return first;
}

static bool is_ready(const lks_statement *statements, size_t at, size_t worker, size_t round)
{
    if (at == LKS_NO_STATEMENT)
        return false;
    const size_t needs = statements[at].needs;
    return needs == LKS_NO_STATEMENT || statements[needs].round < round ||
           (statements[needs].round == round && statements[needs].worker == worker);
}

static size_t least_loaded(const size_t load[LKS_DIVIDED_WORKERS])
{
    size_t least = 0;
    for (size_t worker = 1; worker < LKS_DIVIDED_WORKERS; worker++)
        if (load[worker] <= load[least])
            least = worker;
    return least;
}

/* Columns are claimed in order, so the first unfinished one can go on in every round. */
size_t lks_deal_rounds(lks_statement *statements, size_t count)
{
    size_t next[LKS_DIVIDED_WORKERS], unclaimed = 0, round = 0;
    for (size_t worker = 0; worker < LKS_DIVIDED_WORKERS; worker++)
        next[worker] = LKS_NO_STATEMENT;
    for (size_t at = 0; at < count; at++)
        statements[at].round = SIZE_MAX;
    for (size_t dealt = 0; dealt < count; round++) {
        size_t load[LKS_DIVIDED_WORKERS] = {0};
        for (size_t worker = least_loaded(load); load[worker] < ROUND_TERMS;
             worker = least_loaded(load)) {
            if (next[worker] == LKS_NO_STATEMENT)
                next[worker] = claim_column(statements, count, &unclaimed);
            if (!is_ready(statements, next[worker], worker, round)) {
                load[worker] = ROUND_TERMS;
                continue;
            }
            lks_statement *statement = &statements[next[worker]];
            statement->worker = worker;
            statement->round = round;
            load[worker] += statement->terms;
            next[worker] = statement->ends_column ? LKS_NO_STATEMENT : next[worker] + 1;
            dealt++;
        }
    }
    return round;
}

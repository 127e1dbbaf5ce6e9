#include "gpu/chemistry/schedule.h"

#include "core/sizes.h"

#include <stdlib.h>

#define NOBODY UINT32_MAX

/* One operation of a task: a term, its scaling, or for a task with neither just its start. */
typedef struct {
    const lks_task *task;
    uint32_t term;         /* past the task's last if it has none */
    bool first, last;      /* of its task */
    uint32_t waits_for[2]; /* the pieces that finish its operands, or NOBODY */
    uint32_t deadline;     /* the last level at which it delays nothing */
    uint32_t level, worker, turn;
} piece;

/* Consecutive pieces of one task that may run in the current level. */
typedef struct {
    size_t first, count, urgent, deadline;
} chain;

typedef struct {
    operation_kind kind;
    size_t workers;
    piece *pieces;
    size_t count;
    size_t levels;      /* so far */
    uint32_t *finisher; /* per slot, the last piece of the task that computes it */
    size_t *load;       /* per worker, its turns in the current level */
    chain *chains;
} scheduler;

static size_t piece_count(const lks_task *task)
{
    return lks_larger(1, task->term_count + (task->finish == THEN_SCALE));
}

static void split_task(scheduler *s, const lks_task *task)
{
    const size_t pieces = piece_count(task);
    for (uint32_t n = 0; n < pieces; n++) {
        piece *p = &s->pieces[s->count++];
        *p = (piece){.task = task,
                     .term = n,
                     .first = n == 0,
                     .last = n + 1 == pieces,
                     .waits_for = {NOBODY, NOBODY},
                     .level = NOBODY};
        if (s->kind == KIND_ELIMINATION && n < task->term_count) {
            p->waits_for[0] = s->finisher[task->terms[n].a];
            p->waits_for[1] = s->finisher[task->terms[n].b];
        } else if (task->finish == THEN_SCALE) {
            p->waits_for[0] = s->finisher[task->extra];
        }
    }
    s->finisher[task->target] = (uint32_t)s->count - 1;
}

/* Gives the pieces from `begin` on their deadlines, and returns the level after the last. */
static size_t set_deadlines(scheduler *s, size_t begin)
{
    size_t depth = 0;
    for (size_t n = s->count; n-- > begin;) {
        piece *p = &s->pieces[n]; /* for now, deadline counts levels from the end */
        if (!p->last)
            p->deadline = p[1].deadline;
        depth = lks_larger(depth, p->deadline + 1);
        for (size_t w = 0; w < LKS_COUNT(p->waits_for); w++)
            if (p->waits_for[w] != NOBODY)
                s->pieces[p->waits_for[w]].deadline =
                    (uint32_t)lks_larger(s->pieces[p->waits_for[w]].deadline, p->deadline + 1);
    }
    for (size_t n = begin; n < s->count; n++)
        s->pieces[n].deadline = (uint32_t)(s->levels + depth - 1) - s->pieces[n].deadline;
    return s->levels + depth;
}

static bool is_ready(const scheduler *s, const piece *p)
{
    for (size_t w = 0; w < LKS_COUNT(p->waits_for); w++)
        if (p->waits_for[w] != NOBODY && s->pieces[p->waits_for[w]].level == NOBODY)
            return false;
    return true;
}

/* The earliest deadline first, and then the longest. */
static int by_urgency(const void *a, const void *b)
{
    const chain *x = a, *y = b;
    if (x->deadline != y->deadline)
        return x->deadline < y->deadline ? -1 : 1;
    if (x->count != y->count)
        return x->count > y->count ? -1 : 1;
    return x->first < y->first ? -1 : 1;
}

static size_t find_chains(scheduler *s, size_t begin)
{
    size_t count = 0;
    for (size_t n = begin; n < s->count; n++) {
        const piece *p = &s->pieces[n];
        if (p->level != NOBODY || (!p->first && p[-1].level == NOBODY))
            continue;
        chain found = {.first = n, .deadline = p->deadline};
        for (; is_ready(s, p); p++) {
            found.count++;
            found.urgent += p->deadline == s->levels;
            if (p->last)
                break;
        }
        if (found.count > 0)
            s->chains[count++] = found;
    }
    qsort(s->chains, count, sizeof *s->chains, by_urgency);
    return count;
}

static size_t whole_batches(size_t turns)
{
    return lks_divide_up(turns, BATCH) * BATCH;
}

/* The first worker with room for all of a chain, so that few warps run, or else the freest. */
static size_t choose_worker(const scheduler *s, size_t count, size_t turns)
{
    size_t freest = 0;
    for (size_t worker = 0; worker < s->workers; worker++) {
        if (s->load[worker] + count <= turns)
            return worker;
        freest = s->load[worker] < s->load[freest] ? worker : freest;
    }
    return freest;
}

/* Places what is due, and then whatever fits into the level's turns. Returns the pieces placed. */
static size_t fill_level(scheduler *s, size_t begin, size_t turns)
{
    const size_t chains = find_chains(s, begin);
    size_t placed = 0;
    for (size_t worker = 0; worker < s->workers; worker++)
        s->load[worker] = 0;
    for (const chain *c = s->chains; c < s->chains + chains; c++) {
        const size_t worker = choose_worker(s, c->count, whole_batches(turns));
        turns = whole_batches(lks_larger(turns, s->load[worker] + c->urgent));
        for (size_t n = 0; n < c->count && s->load[worker] < turns; n++, placed++) {
            piece *p = &s->pieces[c->first + n];
            p->level = (uint32_t)s->levels;
            p->worker = (uint32_t)worker;
            p->turn = (uint32_t)s->load[worker]++;
        }
    }
    return placed;
}

static void place_list(scheduler *s, const lks_task_list *list, size_t slots)
{
    const size_t begin = s->count;
    for (size_t slot = 0; slot < slots; slot++)
        s->finisher[slot] = NOBODY;
    for (size_t t = 0; t < list->count; t++)
        split_task(s, &list->tasks[t]);

    const size_t end = set_deadlines(s, begin);
    for (size_t left = s->count - begin; s->levels < end; s->levels++)
        left -= fill_level(s, begin,
                           lks_larger(1, lks_divide_up(left, s->workers * (end - s->levels))));
}

static bool runs_on(const piece *before, const piece *after)
{
    return before->level == after->level && before->worker == after->worker &&
           before->turn + 1 == after->turn;
}

static lks_operation idle_operation(operation_kind kind)
{
    return (lks_operation){{[FIELD_A] = kind == KIND_PRODUCT ? SLOT_ONE : SLOT_ZERO}};
}

static lks_operation encode(operation_kind kind, const piece *p)
{
    const lks_task *task = p->task;
    lks_operation op = idle_operation(kind);
    uint32_t control = p->first ? task->start : runs_on(p - 1, p) ? 0 : START_SLOT;
    control |= p->last ? task->finish | THEN_STORE : runs_on(p, p + 1) ? 0 : THEN_STORE;
    if (p->term < task->term_count) {
        control |= HAS_TERM;
        op.fields[FIELD_A] = task->terms[p->term].a;
        op.fields[FIELD_B] = task->terms[p->term].b;
    }
    if (control & THEN_SCALE || (kind == KIND_PRODUCT && p->first))
        op.fields[FIELD_B] = task->extra;
    op.fields[FIELD_TARGET] = task->target;
    op.fields[FIELD_CONTROL] = control;
    return op;
}

/* One batch for each of a group's workers, `rounds` times. */
static bool append_idle_batches(lks_streams *streams, operation_kind kind, size_t rounds)
{
    for (size_t n = 0; n < rounds * streams->group * BATCH; n++) {
        streams->operations = lks_arena_grow(streams->arena, streams->operations,
                                             streams->operation_count, sizeof(lks_operation));
        if (!streams->operations)
            return false;
        streams->operations[streams->operation_count++] = idle_operation(kind);
    }
    return true;
}

/* turns[level] gives a group's turns in each level, and is replaced by where they start. */
static bool append_stream(lks_streams *streams, operation_kind kind, size_t *turns, size_t levels)
{
    streams->starts =
        lks_arena_grow(streams->arena, streams->starts, streams->start_count, sizeof(uint32_t));
    if (!streams->starts)
        return false;
    streams->starts[streams->start_count++] = (uint32_t)(streams->operation_count / BATCH);
    for (size_t level = 0, idle = 0; level < levels; level += 1 + idle) {
        const size_t start = streams->operation_count;
        if (!append_idle_batches(streams, kind, lks_larger(1, lks_divide_up(turns[level], BATCH))))
            return false;
        turns[level] = start;
        for (idle = 0; idle < MOST_IDLE && level + idle + 1 < levels && !turns[level + idle + 1];)
            idle++;
        for (size_t n = streams->operation_count - streams->group * BATCH;
             n < streams->operation_count; n += BATCH)
            streams->operations[n].fields[FIELD_CONTROL] =
                (uint32_t)(LEVEL_ENDS | idle << IDLE_SHIFT);
    }
    return append_idle_batches(streams, kind, 1); /* the kernel reads one ahead */
}

static bool write_streams(const scheduler *s, lks_streams *streams, lks_arena *scratch)
{
    const size_t groups = streams->workers / streams->group;
    size_t *turns = LKS_NEW(scratch, size_t, groups * s->levels);
    if (!turns)
        return false;
    for (const piece *p = s->pieces; p < s->pieces + s->count; p++) {
        size_t *most = &turns[p->worker / streams->group * s->levels + p->level];
        *most = lks_larger(*most, p->turn + 1);
    }
    for (size_t group = 0; group < groups; group++)
        if (!append_stream(streams, s->kind, turns + group * s->levels, s->levels))
            return false;
    for (const piece *p = s->pieces; p < s->pieces + s->count; p++) {
        const size_t start = turns[p->worker / streams->group * s->levels + p->level];
        const size_t batch = p->turn / BATCH * streams->group + p->worker % streams->group;
        lks_operation *op = &streams->operations[start + batch * BATCH + p->turn % BATCH];
        const uint32_t level_bits = op->fields[FIELD_CONTROL];
        *op = encode(s->kind, p);
        op->fields[FIELD_CONTROL] |= level_bits;
    }
    return true;
}

lks_status lks_schedule(lks_streams *streams, operation_kind kind, const lks_task_list *lists,
                        size_t list_count, program *out, lks_error *err)
{
    size_t pieces = 0;
    for (size_t l = 0; l < list_count; l++)
        for (size_t t = 0; t < lists[l].count; t++)
            pieces += piece_count(&lists[l].tasks[t]);
    lks_arena scratch = {0};
    scheduler s = {.kind = kind,
                   .workers = streams->workers,
                   .pieces = LKS_NEW(&scratch, piece, pieces),
                   .finisher = LKS_NEW(&scratch, uint32_t, streams->slots),
                   .load = LKS_NEW(&scratch, size_t, streams->workers),
                   .chains = LKS_NEW(&scratch, chain, pieces)};
    bool done = s.pieces && s.finisher && s.load && s.chains;
    if (done) {
        for (size_t l = 0; l < list_count; l++)
            place_list(&s, &lists[l], streams->slots);
        s.levels = lks_larger(1, s.levels);
        *out = (program){(uint32_t)s.levels, (uint32_t)streams->start_count};
        done = write_streams(&s, streams, &scratch);
    }
    lks_arena_free(&scratch);
    return done ? LKS_OK : lks_no_memory(err);
}

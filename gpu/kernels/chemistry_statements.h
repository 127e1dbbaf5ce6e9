/* What the two unrolled chemistry ports share: the places that the statements of
 * gpu/chemistry/unroll.c name.
 *
 * The recipe defines the sizes below; FRESH, with a bit for each stage that takes a new tendency;
 * and the statements FACTOR, TENDENCY and SOLVE, which work on an array x and a number p. The port
 * defines VECTOR, the room for a value of each species. */
#ifndef LKS_GPU_KERNELS_CHEMISTRY_STATEMENTS_H
#define LKS_GPU_KERNELS_CHEMISTRY_STATEMENTS_H

#include "gpu/kernels/chemistry_control.h"
#include "gpu/kernels/chemistry_rates.h"
#include "gpu/kernels/hopeful_math.h"

#ifndef SOLVE /* for tools that read a source on its own */
enum { LANES = 1, WORKERS = 2, OWNED = 2, BLOCKS_PER_UNIT = 1 };
enum { SPECIES = 1, REACTIONS = 1, ENTRIES = 1, STAGES = 2, FRESH = 3 };
#define SOLVE x[0] *= ENTRY(0);
#endif

/* `work` is on the chip: the state at which the kinetics are wanted, and the LU factors. A lane's
 * slots lie in pairs, which one instruction moves. */
enum { PAIR = 2, FIRST_ENTRY = (VECTOR + 1) / PAIR * PAIR };
enum { SLOTS = FIRST_ENTRY + (ENTRIES + 1) / PAIR * PAIR };
#define STATE(i) work[(i) / PAIR * PAIR * LANES + (i) % PAIR]
#define ENTRY(entry) STATE(FIRST_ENTRY + (entry))

/* `kept` is in main memory, but small enough to stay in its cache. */
enum { PITCH = (LANES + KEPT_ALIGNMENT - 1) / KEPT_ALIGNMENT * KEPT_ALIGNMENT };
enum { KEPT_ROWS = REACTIONS + (1 + STAGES) * VECTOR };
#define RATE(r) kept[(r)*PITCH]
#define START(i) RATE(REACTIONS + (i))
#define SAVED_TENDENCY(i) START(VECTOR + (i))
#define STAGE(j, i) START((2 + (j)) * VECTOR + (i))

#if defined(__CUDACC__)
extern __shared__ __align__(16) double on_chip[];
#define LANE_ON_CHIP(lane) ((double *)__builtin_assume_aligned(on_chip + (lane)*PAIR, 16))
/* The compiler would keep every value that it has seen in a register, and then spill them. */
#define FORGET_LOADS() asm volatile("" ::: "memory")
#define TIMES __dmul_rn /* never fused, so that fast has the bits of chemistry.c */
#else
#define LANE_ON_CHIP(lane) (on_chip + (size_t)(lane)*PAIR)
#define FORGET_LOADS() ((void)0)
#define TIMES(a, b) ((a) * (b))
#endif

/* A loop is unrolled whole only where it names registers, since the code has to stay small. */
#if ON_HOST
#define ROLLED
#define BY_DOZENS
#else
#define ROLLED _Pragma("unroll 1")
#define BY_DOZENS _Pragma("unroll 12")
#endif

/* tolerances holds atol and rtol for each species in turn. */
FUNCTION double tolerance_of(GLOBAL const double *tolerances, size_t i, double y, double y_new)
{
    return tolerances[2 * i] + tolerances[2 * i + 1] * lks_max(lks_abs(y), lks_abs(y_new));
}

/* A species that is left out of the norm has an infinite tolerance. */
FUNCTION double scale_hopefully(double error, double tolerance, bool *doubt)
{
    const bool left_out = is_infinite(tolerance);
    return hopeful_quotient(left_out ? 0.0 * error : error, left_out ? 1.0 : tolerance, doubt);
}

#endif

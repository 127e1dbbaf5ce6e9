/* How the solver's block of LANES cells, each shared by WORKERS threads, maps to a device.
 *
 * On a GPU a thread is one worker of one cell. On the host there is one worker, and a value of
 * type `lanes` is a SIMD vector of all the block's cells. A GPU's recipe defines LANES, WORKERS,
 * GROUP, BLOCKS_PER_UNIT, OWNED, IN_REGISTERS, STAGES, SHARED_SLOTS (0 if the workspace does not
 * fit on the chip), INDEX_BITS and TAIL; the host's sizes are known only at run time. */
#ifndef LKS_GPU_KERNELS_CHEMISTRY_LANES_H
#define LKS_GPU_KERNELS_CHEMISTRY_LANES_H

#include "gpu/kernels/chemistry_layout.h"
#include "gpu/kernels/dialect.h"

#if ON_HOST
/* clang splits a vector that is wider than a register, but gcc passes it through the stack. */
#if defined(__AVX512F__) || defined(__clang__)
enum { LANES = HOST_LANES };
#elif defined(__AVX__)
enum { LANES = 4 };
#else
enum { LANES = 2 };
#endif
enum { WORKERS = 1, GROUP = 1, THREAD_LANES = LANES, SLOT_STRIDE = 1 };
#define INDEX_BITS 32
#define SHARED_SLOTS 0
#define TAIL 0
#define OWNED (setup->species)
#define STAGES (own->stages)
#define KEPT_STAGES STAGES
typedef double lanes __attribute__((vector_size(LANES * sizeof(double))));
#define LANE(value, lane) (value)[lane]
#define WORKER 0u
#define FIRST_LANE 0u
#define SLOT_AT(index) (*(const lanes *)((const char *)work + (size_t)(index)*LANES))
/* A loop over lanes becomes SIMD only if it is not unrolled first. */
#define AS_VECTOR _Pragma("GCC unroll 1")
/* Loops over terms and stages must go even at -O2, or they would not fold into constants. */
#undef UNROLL
#define UNROLL _Pragma("GCC unroll 6")
#else
enum { THREAD_LANES = 1, SLOT_STRIDE = LANES };
typedef double lanes;
#define KEPT_STAGES (STAGES - 1u) /* the last is used at once, and takes no registers till then */
#define LANE(value, lane) (value)
#if defined(__CUDACC__)
/* Read anew at each use. Otherwise all that follows from it is worked out before the solver's loop,
 * and takes the registers that would let a batch's loads overlap. */
FUNCTION lks_u32 worker_index(void)
{
    lks_u32 thread = 0;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
    __builtin_assume(thread < LANES * WORKERS);
    return thread / LANES;
}
#define WORKER worker_index()
#else
#define WORKER (THREAD_INDEX / LANES)
#endif
#define FIRST_LANE (THREAD_INDEX % LANES)
#define AS_VECTOR
#endif

/* A recipe with a tail is for one mechanism anyway, and defines this too. */
#ifndef SPECIES
#define SPECIES (setup->species)
#endif

#if SHARED_SLOTS
#define WORKSPACE SHARED
#else
#define WORKSPACE GLOBAL
#endif

#if SHARED_SLOTS && defined(__CUDACC__)
extern __shared__ lanes on_chip[];
#endif

/* A slot of this thread's cells; `work` points at their first slot. */
#define SLOT(slot) work[(slot)*SLOT_STRIDE]

#define FOR_EACH_LANE(lane)                                                                        \
    for (lks_u32 lane = FIRST_LANE; (lane) < FIRST_LANE + THREAD_LANES; (lane)++)

/* Species i is this worker's n-th. Unrolling keeps its vectors in registers, if they fit there. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared. */
#if !ON_HOST && IN_REGISTERS
#define FOR_EACH_OWNED(n, i)                                                                       \
    UNROLL for (lks_u32 n = 0, i = WORKER; (n) < OWNED;                                            \
                (n)++, (i) += WORKERS) if (((n) + 1) * WORKERS <= species || (i) < species)
#else
#define FOR_EACH_OWNED(n, i) for (lks_u32 n = 0, i = WORKER; (i) < species; (n)++, (i) += WORKERS)
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

FUNCTION lanes in_all_lanes(double value)
{
    const lanes zero = {0.0};
    return zero + value;
}

#endif

/* What every physics reference starts from. Each is compiled four times: in both precisions, and
 * with and without fused multiply-add, which gives an ensemble members that round otherwise. */
#ifndef LKS_REFERENCE_PHYSICS_H
#define LKS_REFERENCE_PHYSICS_H

#include "physics/real.h"
#include "physics/work.h"

#ifndef FUSED
#define FUSED 0
#endif

#if FUSED
/* A vendor's function may be an ulp or two off. Perturbed input does not show what that does where
 * the result hardly depends on it, as in 1 - exp(-x) for small x. So these members move one result
 * in two by an ulp, as its argument's bits decide; but not an exact one, and never across 1. */
static inline real as_a_vendor_might(double x, real value)
{
    const lks_u64 lot = lks_bits_of(x) * 0x9e3779b97f4a7c15u >> 62;
    const real moved = VENDOR(nextafter)(value, lot == 0 ? 0 : 2 * value);
    return lot > 1 || x == 0.0 || (value <= 1) != (moved <= 1) ? value : moved;
}
#undef REAL_MATH
#define REAL_MATH(name, x) as_a_vendor_might((double)(x), (real)lks_##name((double)(x)))
#endif

/* For a quotient of values that an ensemble may leave alone, if what follows magnifies its last
 * bit. A port may multiply by the reciprocal, so these members do. */
static inline double quotient(double a, double b)
{
    return FUSED ? a * (1 / b) : a / b;
}

/* Every name that is not static goes through this, so that the four builds do not clash. */
#if SINGLE && FUSED
#define VARIANT(name) name##_single_fused
#elif SINGLE
#define VARIANT(name) name##_single
#elif FUSED
#define VARIANT(name) name##_double_fused
#else
#define VARIANT(name) name##_double
#endif

/* Fills every output. `order` is 0, or asks for long sums in another order, as a member of an
 * ensemble; it must keep no state, because members run in parallel. */
typedef lks_status lks_reference(const lks_work *work, uint64_t order, lks_error *err);

/* Opens the definition of a kernel's reference. */
#define REFERENCE_OF(kernel)                                                                       \
    lks_reference VARIANT(lks_##kernel##_reference);                                               \
    lks_status VARIANT(lks_##kernel##_reference)

/* Records a value of a stage's field if the call is staged. Returns it, or the given one. */
static inline real tap(const lks_work *work, size_t field, size_t index, real value)
{
    if (!work->traced[field])
        return value;
    const lks_field *given = work->given[field];
#if FUSED
    /* A stage that reads only given values sees nothing of a member's perturbed input. */
    value = given ? as_a_vendor_might((double)value, value) : value;
#endif
    ((real *)work->traced[field]->data)[index] = value;
    return given ? ((const real *)given->data)[index] : value;
}

#endif

/* The random numbers of one subcolumn, layer by layer from its first cloud down. */
#ifndef LKS_GPU_KERNELS_MCICA_RANDOM_H
#define LKS_GPU_KERNELS_MCICA_RANDOM_H

#include "gpu/kernels/mcica/runs.h"
#include "physics/mcica/constants.h"

/* MINSTD: the states of the runs of draws in one stream, which advance side by side, so that no
 * number is stored. Philox: the four words of a layer. */
typedef struct {
    lks_u32 top, fill, rank, keep;
} random_words;

FUNCTION lks_u64 wide_product(lks_u32 a, lks_u32 b)
{
    return (lks_u64)a * b;
}

/* Modulo 2^31 - 1, in which 2^31 is 1. */
FUNCTION lks_u32 minstd_times(lks_u32 state, lks_u32 multiplier)
{
    const lks_u64 product = wide_product(state, multiplier);
    const lks_u32 folded = (lks_u32)(product & MCICA_MINSTD_MODULUS) + (lks_u32)(product >> 31);
    return folded < MCICA_MINSTD_MODULUS ? folded : folded - MCICA_MINSTD_MODULUS;
}

FUNCTION lks_u32 minstd_next(lks_u32 state)
{
    return minstd_times(state, MCICA_MINSTD_MULTIPLIER);
}

/* The multiplier that skips so many draws. */
FUNCTION lks_u32 minstd_leap(lks_u32 draws)
{
    lks_u32 leap = 1;
    for (lks_u32 power = MCICA_MINSTD_MULTIPLIER; draws > 0; draws >>= 1) {
        leap = draws & 1u ? minstd_times(leap, power) : leap;
        power = minstd_times(power, power);
    }
    return leap;
}

FUNCTION random_words minstd_open(lks_u32 start, mcica_column column)
{
    const lks_u32 top = minstd_next(minstd_next(start));
    const random_words words = {top, top, minstd_times(top, column.rank_leap),
                                minstd_times(top, column.keep_leap)};
    return words;
}

/* On to the next cloudy layer, which lies so many further down. Clear layers use up ranks too. */
FUNCTION random_words minstd_layer(random_words words, lks_u32 further)
{
    for (lks_u32 l = 0; l < further; l++)
        words.rank = minstd_next(words.rank);
    words.fill = minstd_next(words.fill);
    words.keep = minstd_next(words.keep);
    return words;
}

/* `key` holds a column's iseed and its number in the case. */
FUNCTION random_words philox_layer(setup_buffer setup, GLOBAL const lks_u32 *key, lks_u32 g,
                                   lks_u32 level)
{
    random_words words = {key[1], setup->spectrum, g, level};
    const lks_u32 seed = setup->seed, iseed = key[0];
    UNROLL
    for (lks_u32 pass = 0; pass < MCICA_PHILOX_ROUNDS; pass++) {
        const lks_u64 left = wide_product(words.top, MCICA_PHILOX_MULTIPLIER_0);
        const lks_u64 right = wide_product(words.rank, MCICA_PHILOX_MULTIPLIER_1);
        const random_words mixed = {
            (lks_u32)(right >> 32) ^ words.fill ^ (seed + pass * MCICA_PHILOX_KEY_STEP_0),
            (lks_u32)right,
            (lks_u32)(left >> 32) ^ words.keep ^ (iseed + pass * MCICA_PHILOX_KEY_STEP_1),
            (lks_u32)left};
        words = mixed;
    }
    return words;
}

/* MINSTD's is word / (2^31 - 1). Three terms of its geometric series give the same bits for every
 * word, whether or not the sum is fused. */
FUNCTION double uniform_of(lks_u32 word, bool counter)
{
    const double x = (double)word;
    return counter ? (x + 0.5) * 0x1p-32 : x * 0x1p-31 + x * (0x1p-62 + 0x1p-93);
}

#endif

/* Deals the columns of a factorisation out to workers that meet after each round. */
#ifndef LKS_GPU_CHEMISTRY_ROUNDS_H
#define LKS_GPU_CHEMISTRY_ROUNDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LKS_NO_STATEMENT SIZE_MAX
enum { LKS_DIVIDED_WORKERS = 8 }; /* warps whose threads can each have 255 registers */

typedef struct {
    size_t terms;
    size_t needs; /* the last statement of an earlier column, or LKS_NO_STATEMENT */
    bool ends_column;
    size_t worker, round; /* as dealt */
} lks_statement;

/* A column's statements go to one worker, in their order. What one of them needs is done by
 * that worker, or in an earlier round. Returns the number of rounds. */
size_t lks_deal_rounds(lks_statement *statements, size_t count);

#endif

/* The species that multiply a rate constant, in the order of the reference. */
#ifndef LKS_GPU_CHEMISTRY_FACTORS_H
#define LKS_GPU_CHEMISTRY_FACTORS_H

#include "mechanism/mechanism.h"

/* Finds the n-th of a reaction's reactants below `variables`, each counted by its order, and
 * `omitted` once less. Returns false past the last. */
static inline bool lks_nth_factor(const lks_reaction *reaction, size_t variables, size_t omitted,
                                  size_t n, size_t *species)
{
    for (size_t j = 0; j < reaction->reactant_count; j++) {
        *species = reaction->reactants[j].index;
        const size_t order = (size_t)reaction->reactants[j].coefficient - (*species == omitted);
        if (*species >= variables)
            continue;
        if (n < order)
            return true;
        n -= order;
    }
    return false;
}

#endif

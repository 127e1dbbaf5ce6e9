/* Where emissions come from: a sketch of the continents. */
#ifndef LKS_LONGRUN_WORLD_REGIONS_H
#define LKS_LONGRUN_WORLD_REGIONS_H

#include "longrun/world/globe.h"

typedef enum {
    LKS_INDUSTRY,
    LKS_FARMS,
    LKS_FORESTS,
    LKS_OCEAN,
    LKS_LIGHTNING,
    LKS_STRATOSPHERE, /* where N2O is oxidised */
    LKS_EMITTER_COUNT
} lks_emitter;

extern const char *const lks_emitter_names[LKS_EMITTER_COUNT];

/* The cells that a source reaches, from the first on: the lowest level, or aloft all. */
size_t lks_emitter_cells(const lks_globe *globe, lks_emitter source);
/* Sets the share of the source that falls in each of them, where `shares` held zeros. */
void lks_emitter_shares(const lks_globe *globe, lks_emitter source, double *shares);

#endif

/* What adds a species to the air or takes it out: emissions, the ground and rain. */
#ifndef LKS_LONGRUN_WORLD_SURFACE_H
#define LKS_LONGRUN_WORLD_SURFACE_H

#include "longrun/world/regions.h"
#include "longrun/world/sun.h"
#include "longrun/world/world.h"

typedef struct {
    double emissions[LKS_EMITTER_COUNT]; /* [mol yr-1] */
    double deposition;                   /* [cm s-1] */
    double scavenging;                   /* the share that rain can reach */
    double surface;                      /* the mole fraction to which the ground draws it */
    double surface_velocity;             /* [cm s-1] of that exchange */
} lks_species_budget;

typedef struct {
    double dt;                         /* [s] */
    double *shares[LKS_EMITTER_COUNT]; /* in the annual mean, by cell */
    double *added[LKS_EMITTER_COUNT];  /* to the fractions in this step, for 1 mol yr-1 */
    double emitted[LKS_EMITTER_COUNT]; /* [mol] in this step, for 1 mol yr-1 */
    double *washed;                    /* the share of a soluble gas lost in this step, by cell */
    size_t wet_cells;                  /* whole levels, above which that is 0 */
} lks_surface;

lks_status lks_surface_init(lks_surface *out, const lks_globe *globe, double dt, lks_arena *arena,
                            lks_error *err);
void lks_surface_set(lks_surface *surface, const lks_globe *globe, lks_moment now);

/* Sets the amounts [mol]. The scratch holds one level. */
void lks_surface_run(const lks_surface *surface, const lks_globe *globe,
                     const lks_species_budget *budget, double *fractions, double *scratch,
                     double amounts[LKS_PROCESS_COUNT]);

#endif

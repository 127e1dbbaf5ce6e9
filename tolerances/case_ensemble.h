/* Tolerances for a case, from an ensemble of its reference. No port takes part, so that a port's
 * bug can never widen the gate that judges it. */
#ifndef LKS_TOLERANCES_CASE_ENSEMBLE_H
#define LKS_TOLERANCES_CASE_ENSEMBLE_H

#include "cases/baseline.h"
#include "tolerances/calibrate.h"

enum { LKS_USUAL_MEMBERS = 10 };

typedef struct {
    size_t members; /* 0: the usual number */
    uint64_t seed;
    double amplitude; /* 0: as in perturb */
    lks_calibration_options calibration;
} lks_case_ensemble_options;

/* Runs the members in parallel on the baseline's cells, and appends the tolerance file to *yaml.
 * Each member has a perturbed input, every second one fuses multiply-add, and all but the first two
 * sum in another order. */
lks_status lks_calibrate_case(const lks_baseline *baseline,
                              const lks_case_ensemble_options *options, lks_text *yaml,
                              lks_check *check, lks_error *err);

/* The case's own tolerance file; else the built-in one that was made for the very same controls
 * and cells; else new ones. Says which in `check`. The caller frees *out. */
lks_status lks_case_tolerances(const lks_baseline *baseline, lks_tolerances **out, lks_check *check,
                               lks_error *err);

/* Adds to *out a copy of a kernel's input in which all but the coordinates is perturbed. */
lks_status lks_perturb_input(const lks_declaration *declaration, const lks_dataset *in,
                             uint64_t seed, double amplitude, lks_dataset *out, lks_error *err);

/* Refuses a file that cannot be read, before it is known whether anything will be judged by it.
 * Accepts NULL. */
lks_status lks_vet_tolerance_file(const char *path, lks_error *err);

#endif

/* Tolerances for a command case, from an ensemble of its reference and that one's peers. The
 * candidate takes no part. */
#ifndef LKS_TOLERANCES_COMMAND_ENSEMBLE_H
#define LKS_TOLERANCES_COMMAND_ENSEMBLE_H

#include "cases/command/run.h"
#include "tolerances/case_ensemble.h"

/* The tolerances of one output: `path` itself, or if the case has several, a file in that folder.
 */
lks_status lks_command_tolerance_file(const lks_command_case *subject, const char *path,
                                      size_t output, char file[LKS_PATH_SIZE], lks_error *err);

/* Runs the members one after another, writes the tolerances to `path`, and removes the members. */
lks_status lks_calibrate_command(const lks_command_case *subject, const lks_workspace *workspace,
                                 const lks_command_run *reference,
                                 const lks_case_ensemble_options *options, const char *path,
                                 lks_check *check, lks_error *err);

/* lks_vet_tolerance_file for each file of the case's tolerances, if it names any. */
lks_status lks_vet_command_tolerances(const lks_command_case *subject, lks_error *err);

#endif

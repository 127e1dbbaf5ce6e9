/* Which kinds of evidence a report has for each kernel, and which it lacks. */
#ifndef LKS_TOOLS_REPORT_EVIDENCE_H
#define LKS_TOOLS_REPORT_EVIDENCE_H

#include "core/result.h"

/* Such as "Long run". */
const char *report_evidence_title(const json_t *result);

/* Adds what a result shows to `evidence`, an object that starts empty. `adopted` is the result as a
 * check, whose verdicts have been worked out again. */
lks_status report_note_evidence(json_t *evidence, const json_t *result, const lks_check *adopted,
                                lks_error *err);

/* Adds a check for each kind of evidence that a kernel lacks, and returns their number. */
size_t report_add_gaps(const json_t *evidence, lks_check *merged);

#endif

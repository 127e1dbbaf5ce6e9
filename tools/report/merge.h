/* Joins stored results into one, from which the revalidation report is drawn.
 *
 * Its children are the results, in order, then a check of the kind "mismatch" for each way in which
 * they do not belong together, and one of the kind "gap" for each kind of evidence that is missing.
 * Its provenance has "title", and "results": each one's "title", "path", "xxh128" and "provenance".
 */
#ifndef LKS_TOOLS_REPORT_MERGE_H
#define LKS_TOOLS_REPORT_MERGE_H

#include "core/result.h"

enum { LKS_MOST_RESULTS = 100, LKS_LARGEST_RESULT = 256 << 20, LKS_DEEPEST_RESULT = 64 };

/* A path is a result's JSON, or a folder with result.json, whose other results come after those of
 * all paths. `title` may be NULL. */
lks_status lks_merge_results(const char *const *paths, size_t count, const char *title,
                             lks_check *merged, lks_error *err);

/* Adds the mismatches among the entries of "results", and returns their number. */
size_t report_flag_mismatches(const json_t *results, lks_check *merged);

#endif

/* One seeded field, with one fault planted or none, and what the scan made of it. */
#ifndef LKS_TESTS_SCAN_TRIAL_H
#define LKS_TESTS_SCAN_TRIAL_H

#include "compare/scan/scan.h"
#include "tests/scan/fields.h"

typedef enum { STALE, ZEROED, TRIPLED, THIRDED, FAULTS } fault;
typedef enum { ANYWHERE, AT_POLE, AT_EDGE, AT_TERMINATOR, PLACES } place;

extern const char *const fault_names[FAULTS], *const place_names[PLACES];

typedef struct {
    field_recipe recipe;

    fault fault;
    place place;
    bool is_run;
    bool is_cap;  /* a step at one latitude with no record before it, as nature makes too */
    bool steep;   /* in a file: two neighbours within two cells of the fault differed by half */
    bool is_full; /* the changed cells hold a block of 4 by 4, or a run of 16 */
    size_t planted, changed; /* cells; a zero at night stays as it was */
    size_t found;            /* of the changed cells */
    size_t excess;           /* cells reported that were not planted */
} trial;

/* From this seed on, the latitudes and the law of the day vary too. */
enum { FIRST_VARIED_SEED = 1000000000 };

trial planted_trial(uint64_t seed);
trial clean_trial(uint64_t seed);
/* A fault of the least size in a model's file, in one of its variables on (time, lev, lat, lon). */
trial trial_in_file(const char *path, uint64_t seed);

/* Every changed cell was reported, and none that was not planted. */
bool is_exact(const trial *done);
/* These fail the test unless each seed's fault is found exactly, or each clean field passes. */
void assert_located(const uint64_t *seeds, size_t count);
void assert_passed(const uint64_t *seeds, size_t count);

/* For each value of a variable, whether its check's `where` holds it. The caller frees this. */
bool *reported_cells(const lks_check *result, const char *name, const lks_shape *shape);

#endif

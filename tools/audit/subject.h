/* What an audit builds and runs: a kernel's port, or a user's program. */
#ifndef LKS_TOOLS_AUDIT_SUBJECT_H
#define LKS_TOOLS_AUDIT_SUBJECT_H

#include "cases/case.h"
#include "tools/audit/recipes.h"

typedef enum {
    LKS_TRIAL_RAN,
    LKS_TRIAL_MISSING,      /* this machine lacks a program or a device */
    LKS_TRIAL_INAPPLICABLE, /* to this case */
    LKS_TRIAL_BROKEN        /* it did not build, crashed or hung */
} lks_trial_state;

/* One build and its run. */
typedef struct {
    lks_trial_state state;
    lks_error cause; /* unless it ran */
    lks_checksum bits;
    bool varies;    /* a second run gave other bits */
    double seconds; /* NaN if they say nothing of its speed */
    lks_backend_report report;
} lks_trial;

typedef struct lks_audit_subject lks_audit_subject;

struct lks_audit_subject {
    const char *name, *kernel;
    json_t *provenance; /* its entry among the result's "cases" */
    json_t *origin;     /* strings: whatever could change the reference's bits */
    lks_checksum reference_bits;
    double reference_seconds;
    const char *inexact; /* why no recipe can have those bits, or NULL */
    bool may_vary;       /* from run to run, as the case says */
    bool has_numerics;   /* they are those of a numerics version */

    /* Builds with the chosen flags and runs, `twice` for the timing and to see that it repeats. The
     * next three calls are about the last trial, which must have run. */
    void (*run)(lks_audit_subject *subject, const lks_audit_recipe *recipe, uint64_t flags,
                bool twice, lks_trial *out);
    /* Adds the checks of that arithmetic, "agreement" among them. */
    lks_status (*judge)(lks_audit_subject *subject, lks_arithmetic arithmetic, lks_check *group,
                        lks_error *err);
    /* Adds a check of kind "stage", named after the first that differs from the reference's. */
    lks_status (*locate)(lks_audit_subject *subject, const lks_audit_recipe *recipe,
                         lks_check *parent, lks_error *err);
    /* Optional. Adds a check of kind "culprit", named after the first stage that is outside its
     * own tolerances, if one is. */
    lks_status (*find_culprit)(lks_audit_subject *subject, const lks_audit_recipe *recipe,
                               lks_check *parent, lks_error *err);
    /* Fills an empty digest (digest.h) with every stage; with no recipe, the reference's. */
    lks_status (*digest)(lks_audit_subject *subject, const lks_audit_recipe *recipe, json_t *digest,
                         lks_error *err);
    void (*close)(lks_audit_subject *subject);
};

typedef struct {
    lks_case_request request;
    const char *tolerances_path; /* in place of the case's, or NULL */
    double time_limit;           /* [s] of a build or a run; 0 leaves it to the subject */
    bool all_cells;              /* unless the case has the key "sample" */
    const char *folder;          /* for a program's builds and runs */
} lks_subject_options;

/* Runs the reference, and adds its checks to `result`, which must outlive the subject. A recipe for
 * OpenCL is repeated in the matrix for each device. The caller closes *out unless it is NULL, also
 * on failure. */
lks_status lks_kernel_subject_open(const lks_subject_options *options, lks_matrix *matrix,
                                   lks_check *result, lks_audit_subject **out, lks_error *err);

/* The same for a case with "kernel: command". */
lks_status lks_program_subject_open(const lks_subject_options *options, const lks_matrix *matrix,
                                    lks_check *result, lks_audit_subject **out, lks_error *err);

static inline void lks_check_copy(const lks_check *check, lks_check *parent)
{
    lks_text packed = {0};
    lks_check_pack(check, &packed);
    lks_check_unpack(parent, lks_text_string(&packed), packed.length);
    lks_text_free(&packed);
}

/* Sets a string of an origin, unless it is empty. */
static inline void lks_origin_put(json_t *origin, const char *key, const char *text)
{
    if (text && *text)
        json_object_set_new(origin, key, lks_json_text(text));
}

#endif

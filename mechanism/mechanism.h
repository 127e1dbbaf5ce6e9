/* A chemical mechanism as read from KPP files: species, reactions and rate expressions. */
#ifndef LKS_MECHANISM_MECHANISM_H
#define LKS_MECHANISM_MECHANISM_H

#include "core/arena.h"
#include "core/embedded.h"
#include "core/hash.h"

#include <stdint.h>

enum { LKS_MAX_ORDER = 6 }; /* variable reactants in one reaction, counted with multiplicity */

typedef struct {
    size_t index; /* of a species or an atom, as its owner says */
    double coefficient;
} lks_term;

typedef struct {
    const char *name; /* as declared */
    double initial;   /* [molec cm-3], CFACTOR applied */
    lks_term *atoms;
    size_t atom_count;
    bool composition_known; /* declared without IGNORE */
    bool diagnostic;        /* a counter from #FAMILIES or #FLUX, not a chemical */
} lks_species;

/* rate = rate constant * product over reactants of concentration ^ coefficient */
typedef struct {
    const char *label;   /* its tag, or its number from 1 */
    const char *place;   /* "file:line" */
    lks_term *reactants; /* by rising species index; each coefficient is a whole number from 1 */
    size_t reactant_count;
    lks_term *changes; /* products less reactants, by rising species index; none is zero */
    size_t change_count;
    uint32_t rate;           /* the node that gives the rate constant, unless host_code is set */
    const char *host_code;   /* what the rate needs of the host model's own code, or NULL */
    bool untracked_products; /* they are PROD or left out, so atoms need not balance */
} lks_reaction;

typedef enum {
    LKS_OP_CONSTANT,      /* value */
    LKS_OP_INPUT,         /* inputs[a] */
    LKS_OP_CONCENTRATION, /* species[a] at the start of the step */
    LKS_OP_NEGATE,        /* from here to LKS_OP_COS: of node a */
    LKS_OP_ABS,
    LKS_OP_SQRT,
    LKS_OP_EXP,
    LKS_OP_LOG,
    LKS_OP_LOG10,
    LKS_OP_SIN,
    LKS_OP_COS,
    LKS_OP_ADD, /* from here to LKS_OP_EQUAL: of nodes a and b */
    LKS_OP_SUBTRACT,
    LKS_OP_MULTIPLY,
    LKS_OP_DIVIDE,
    LKS_OP_POWER,
    LKS_OP_MIN,
    LKS_OP_MAX,
    LKS_OP_LESS, /* comparisons give 1 or 0 */
    LKS_OP_EQUAL,
    LKS_OP_SELECT /* node a != 0 ? node b : node c */
} lks_op;

/* All rate expressions form one graph without repeats or unused nodes, in which operands come
 * before their uses. Rate laws, named rates and inline functions are expanded into it. */
typedef struct {
    lks_op op;
    uint32_t a, b, c;
    double value;
} lks_node;

/* A free symbol of the rate expressions. */
typedef struct {
    const char *name;     /* of its variable in the input file: TEMP, SUN, J_4, jx_ip_O1D */
    const char *spelling; /* as first written: J(4), jx(ip_O1D) */
    bool has_default;     /* CFACTOR, from #INITVALUES */
    double default_value;
} lks_rate_input;

typedef struct {
    const char *path;
    lks_checksum checksum;
} lks_source_file;

typedef struct {
    /* Variable species, then fixed ones, each in the order declared. As in KPP, those that take
     * part in no reaction are dropped, unless a rate expression reads them: these become inputs. */
    lks_species *species;
    size_t variable_count, fixed_count;
    const char **atoms; /* those that some species holds */
    size_t atom_count;
    lks_reaction *reactions; /* in file order */
    size_t reaction_count;
    lks_node *nodes;
    size_t node_count;
    lks_rate_input *inputs;
    size_t input_count;
    const char *input_hint; /* for a missing input: the CALL or USE that may set it, or NULL */
    const char **warnings;  /* each starts with "file:line: " */
    size_t warning_count;
    lks_source_file *files; /* every file read, the first one first */
    size_t file_count;
    lks_arena arena;
} lks_mechanism;

/* The caller frees *out, which is NULL on failure. A syntax error gives file, line and column. */
lks_status lks_mechanism_read(const char *path, lks_mechanism **out, lks_error *err);
/* The same for text in memory; `name` stands for its file. It can include only the elements. */
lks_status lks_mechanism_parse(const char *name, const char *text, size_t length,
                               lks_mechanism **out, lks_error *err);
/* Reads a file, or for "builtin:NAME" one of `builtins`, which may be NULL. */
lks_status lks_mechanism_open(const char *name, const lks_embedded *builtins, lks_mechanism **out,
                              lks_error *err);
bool lks_mechanism_is_builtin(const char *name);
void lks_mechanism_free(lks_mechanism *mechanism); /* accepts NULL */

/* The index of a species, ignoring case, or SIZE_MAX. */
size_t lks_mechanism_find(const lks_mechanism *mechanism, const char *name);

/* LKS_OK if every rate can be evaluated. Otherwise names the reactions that need the host model's
 * code, and the way out: RCONST in the input. */
lks_status lks_mechanism_require_rates(const lks_mechanism *mechanism, lks_error *err);

#endif

/* The tables that gpu/chemistry/ writes and the chemistry kernels read. */
#ifndef LKS_GPU_KERNELS_CHEMISTRY_LAYOUT_H
#define LKS_GPU_KERNELS_CHEMISTRY_LAYOUT_H

#include "core/portable_math.h"

enum { MAX_STAGES = 6, HOST_LANES = 8, RATE_TILE = 64 };
enum { KEPT_ALIGNMENT = 16 }; /* lanes in a line of a GPU's cache */

/* The values of lks_cell_status. */
enum {
    CELL_UNFINISHED = -1,
    CELL_CONVERGED,
    CELL_TOO_MANY_STEPS,
    CELL_STEP_TOO_SMALL,
    CELL_SINGULAR,
    CELL_BAD_RATE
};

/* The rows of the buffer of counts. */
enum { ROW_STATUS, ROW_ACCEPTED, ROW_REJECTED, ROW_TOTAL, ROW_MARK, COUNT_ROWS };

/* A cell's workspace is an array of slots: these, one per species, one per rate constant, the
 * matrix, and then the products that a sum is about to read. */
enum { SLOT_ZERO, SLOT_ONE, SLOT_SHIFT, SLOT_INVERSE_STEP, SLOT_SPECIES };

/* An operation is four numbers of 16 or 32 bits: where it stores, its control bits, and a term
 * (a, b). It updates an accumulator, which can run on through several operations. A worker takes a
 * batch of them at a time, and loads all their operands before it computes. */
enum { FIELD_TARGET, FIELD_CONTROL, FIELD_A, FIELD_B, OPERATION_FIELDS };
enum { BATCH = 4 };

typedef enum {
    KIND_PRODUCT,    /* accumulator *= slot a */
    KIND_SUM,        /* accumulator -= coefficient b * slot a; it is 0 after a store */
    KIND_ELIMINATION /* accumulator -= slot a * slot b */
} operation_kind;

enum {
    START_SLOT = 1, /* from the target, or a product from b */
    THEN_STORE = 2,
    THEN_SCALE = 4, /* by slot b, in place of a term */
    THEN_INVERT = 8,
    HAS_TERM = 16,   /* without it, a and b change nothing */
    LEVEL_ENDS = 32, /* in a batch's first operation */
    IDLE_SHIFT = 8,  /* and the bits from here count the levels to sit out after this one */
    MOST_IDLE = 255
};

/* The operations of one level are independent. Each group of workers has its own stream of
 * them, which starts where the table of starts says, from first_start on. */
typedef struct {
    lks_u32 levels, first_start;
} program;

/* What a worker does for its own species before a program starts, in this order. */
enum {
    DO_EXCHANGE = 1,    /* keep or drop the last attempt, and swap cells that are done */
    DO_KEEP_STAGE = 2,  /* take k of the stage before */
    DO_STAGE_STATE = 4, /* lay out the state at which the tendency is wanted */
    DO_KEEP_TENDENCY = 8,
    DO_RIGHT_SIDE = 16,
    DO_COMBINE = 32, /* the new state and its error */
    DO_STEER = 64,   /* judge the attempt */
    DO_FACTOR_TAIL = 128,
    DO_SOLVE_TAIL = 256
};

/* One attempt at a step is a list of phases. */
typedef struct {
    lks_u32 actions, stage, kind;
    program code; /* may have no levels */
} phase;

/* The Jacobian is built in parts, each by a phase of products and one of sums. */
enum { MAX_JACOBIAN_PARTS = 13, MAX_PHASES = 2 * MAX_JACOBIAN_PARTS + 1 + 4 * MAX_STAGES + 2 };

/* An instruction of the rate tape. Operands and the target are a bank plus an index. */
typedef struct {
    lks_u32 code, target, a, b, c;
} rate_instruction;

enum {
    BANK_REGISTER = 0,
    BANK_CONSTANT = 1 << 28,
    BANK_SOURCE = 2 << 28, /* a row of the input: species, then rate inputs */
    BANK_RATE = 3 << 28,   /* a row of the rate constants; only as a target */
    BANK_MASK = 3 << 28
};

/* From RATE_NEGATE on, the values of lks_op. */
enum {
    RATE_COPY = 2,
    RATE_NEGATE,
    RATE_ABS,
    RATE_SQRT,
    RATE_EXP,
    RATE_LOG,
    RATE_LOG10,
    RATE_SIN,
    RATE_COS,
    RATE_ADD,
    RATE_SUBTRACT,
    RATE_MULTIPLY,
    RATE_DIVIDE,
    RATE_POWER,
    RATE_MIN,
    RATE_MAX,
    RATE_LESS,
    RATE_EQUAL,
    RATE_SELECT
};

typedef struct {
    double dt, hmin, hmax, hstart, facmin, facmax, facrej, facsafe, norm_count;
    double gamma, a[MAX_STAGES][MAX_STAGES], c[MAX_STAGES][MAX_STAGES];
    double m[MAX_STAGES], e[MAX_STAGES];
    lks_u32 stages, order, max_steps, clip_negative;
    lks_u32 species, reactions, slots, phase_count;
    lks_u32 tape_length, tape_registers;
    lks_u32 cells; /* in this part; also the length of each row of the buffers */
    lks_u32 first_cell, mark_tag;
    phase phases[MAX_PHASES];
} chemistry_setup;

#endif

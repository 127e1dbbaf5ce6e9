/* No bug may read or write out of bounds, or part a block's threads at a barrier. */
#include "tolerances/planted.h"

#include "core/error.h"

#define LOAD_RATE "rates[r * cells + cell];"
#define STORE_STATE "advanced[i * cells + cell] = LANE(own->y[n], lane);"
#define SHIFT "1.0 / (h * setup->gamma)"
#define STAGE_TERM "(weights[j] * scale)"
#define FIRST_STEP "lks_max(setup->hmin, setup->hstart)"
#define ROOT "setup->order == 3 ? MATH(cbrt)(bounded) : lks_sqrt(bounded)"
#define NORM "lks_sqrt(LANE(squares, lane) / setup->norm_count)"
#define ERROR_SCALE "error / (tolerances[2 * i] + tolerances[2 * i + 1] * size)"
#define FLUX "flux[n] = coefficient * TERM_OR(ops[n], FIELD_A, HAS_TERM, 0.0);"
#define SUM_TERM "results[n] = sum - flux[n];"
#define ELIMINATION "results[n] = entry = first[n] - left[n] * right[n];"
/* The next operation is another term of the same task. */
#define RUNS_ON "n + 1 < count && !(CONTROL(ops[n]) & THEN_STORE) && CONTROL(ops[n + 1]) & HAS_TERM"

static const lks_change bugs[] = {
    EDIT("float-literals", "the literals of the rate expressions are floats",
         "return banks->constants[index];", "return (float)banks->constants[index];"),
    EDIT("float-exp", "exp is evaluated in single precision", "return MATH(exp)(a);",
         "return (float)MATH(exp)(a);"),
    EDIT("float-rates", "rate constants pass through a float", LOAD_RATE, "(float)" LOAD_RATE),
    EDIT("float-yields", "stoichiometric coefficients are floats",
         "const double coefficient =", "const float coefficient ="),
    EDIT("float-gamma", "the method's gamma is a float literal", SHIFT,
         "1.0 / (h * (float)setup->gamma)"),
    EDIT("float-time", "time is accumulated in a float", "lane->t += h;",
         "lane->t = (float)(lane->t + h);"),
    /* Without volatile, gcc 12 leaves this bug without effect on the host. */
    EDIT("float-pivot", "pivots are inverted in single precision", "return 1.0 / entry;",
         "FOR_EACH_LANE(lane) { volatile float inverse = (float)(1.0 / LANE(entry, lane)); "
         "LANE(entry, lane) = inverse; } return entry;"),
    EDIT("float-output", "the result passes through a float", STORE_STATE,
         "advanced[i * cells + cell] = (float)LANE(own->y[n], lane);"),
    EDIT("float-safety", "the step controller's safety factor is a float literal",
         "setup->facsafe / root", "(float)setup->facsafe / root"),
    EDIT("swapped-output-indices", "species and cell are swapped in the output", STORE_STATE,
         "advanced[cell * species + i] = LANE(own->y[n], lane);"),
    EDIT("swapped-tolerances", "atol and rtol are swapped", ERROR_SCALE,
         "error / (tolerances[2 * i + 1] + lks_min(tolerances[2 * i], 1e300) * size)"),
    EDIT("swapped-operands", "a rate expression divides the wrong way round", "return a / b;",
         "return b / a;"),
    EDIT("off-by-one-reaction", "the last rate constant is never loaded",
         "r < setup->reactions; r += WORKERS) LANE(",
         "r + 1 < setup->reactions; r += WORKERS) LANE("),
    EDIT("off-by-one-cell", "a cell takes its neighbour's rate constants", LOAD_RATE,
         "rates[r * cells + cell - (cell > 0)];"),
    EDIT("off-by-one-norm", "the error norm skips the first species",
         "for (lks_u32 i = 0; i < SPECIES; i++) squares",
         "for (lks_u32 i = 1; i < SPECIES; i++) squares"),
    EDIT("off-by-one-stage", "the last stage takes the coefficients of the one before",
         "setup->c[stage],", "setup->c[stage - (stage + 1 == setup->stages)],"),
    EDIT("skipped-last-block", "the last block of cells is never solved", "ticket < setup->cells ?",
         "ticket < (setup->cells - 1) / 32 * 32 ?"),
    /* A diagonal entry starts with the shift. The host counts slots in bytes. */
    EDIT("dropped-jacobian-term", "some diagonal entries of the Jacobian lack their first term",
         FLUX,
         "if (n != 1 || FIELD(ops[0], FIELD_A) != SLOT_SHIFT * (ON_HOST ? 8 : 1) || "
         "CONTROL(ops[0]) & THEN_STORE) " FLUX),
    EDIT("wrong-weight-digit", "the second stage's weights are wrong in their seventh digit",
         STAGE_TERM, "(weights[j] * (j == 1 ? 1.000001 : 1.0) * scale)"),
    EDIT("wrong-gamma-digit", "gamma is wrong in its ninth digit", SHIFT,
         "1.0 / (h * (setup->gamma + 1e-9))"),
    EDIT("first-rate-off", "the first rate constant is 0.001 % too large", LOAD_RATE,
         "(r == 0 ? 1.00001 : 1.0) * " LOAD_RATE),
    EDIT("middle-rate-off", "the middle rate constant is 0.001 % too large", LOAD_RATE,
         "(r == setup->reactions / 2 ? 1.00001 : 1.0) * " LOAD_RATE),
    EDIT("one-cell-off", "one cell's rate constants are 0.001 % too large", LOAD_RATE,
         "(cell == cells - 1 ? 1.00001 : 1.0) * " LOAD_RATE),
    EDIT("stale-tendency", "later stages reuse the first stage's tendency",
         "if (actions & DO_KEEP_TENDENCY)", "if (actions & DO_KEEP_TENDENCY && stage == 0)"),
    EDIT("stale-step", "the stages keep the inverse of a cell's first step",
         "LANE(SLOT(SLOT_INVERSE_STEP), lane) = 1.0 / h;",
         "LANE(SLOT(SLOT_INVERSE_STEP), lane) = 1.0 / setup->hstart;"),
    EDIT("wrong-first-step", "the first step is a tenth, as in KPP's C code", FIRST_STEP,
         "lks_max(setup->hmin, 0.1 * setup->hstart)"),
    EDIT("wrong-root", "the step controller takes the wrong root", ROOT,
         "setup->order != 3 ? MATH(cbrt)(bounded) : lks_sqrt(bounded)"),
    EDIT("wrong-norm", "the error norm is not divided by the number of species", NORM,
         "lks_sqrt(LANE(squares, lane))"),
    EDIT("wrong-error-scale", "the tolerance ignores the new state",
         "lks_max(lks_abs(LANE(y, lane)), lks_abs(LANE(y_new, lane)))", "lks_abs(LANE(y, lane))"),
    EDIT("overshoot", "the last step runs past the end",
         "lane->h = lks_min(lane->h, setup->dt - lane->t);",
         "lane->h = lks_min(lane->h, setup->dt);"),
    EDIT("natural-log", "LOG10 is the natural logarithm", "return MATH(log10)(a);",
         "return MATH(log)(a);"),
    EDIT("silent-clipping", "negative values are clipped without being asked",
         "const bool clip = setup->clip_negative;", "const bool clip = true;"),
};

static const lks_change harmless[] = {
    EDIT("fused", "fused multiply-add alone", "#define MATH(name) name",
         "#define MATH(name) lks_##name"),
    EDIT("sum-order", "tendencies and Jacobian entries are summed in another order", SUM_TERM,
         "if (" RUNS_ON ") { const lanes later = flux[n + 1]; flux[n + 1] = flux[n]; "
         "flux[n] = later; } " SUM_TERM),
    EDIT("elimination-order", "the LU decomposition and solves sum in another order", ELIMINATION,
         "if (" RUNS_ON ") { const lanes a = left[n + 1], b = right[n + 1]; left[n + 1] = left[n]; "
         "right[n + 1] = right[n]; left[n] = a; right[n] = b; } " ELIMINATION),
    EDIT("stage-order", "the stages are scaled before they are weighted",
         "start += (weights[j] * scale) * own->k[j * OWNED + n];",
         "start += weights[j] * (scale * own->k[j * OWNED + n]);"),
    EDIT("reciprocal", "rate expressions multiply by reciprocals", "return a / b;",
         "return a * (1.0 / b);"),
    EDIT("pow-root", "the step controller uses pow for its root", ROOT,
         "MATH(pow)(bounded, setup->order == 3 ? 1.0 / 3.0 : 0.5)"),
};

const lks_catalogue lks_chemistry_catalogue = {
    "chemistry", bugs, harmless, LKS_COUNT(bugs), LKS_COUNT(harmless), "max_steps"};

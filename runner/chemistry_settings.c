/* Reads the chemistry keys of a case. */
#include "runner/chemistry_setup.h"

#include "core/files.h"

#include <float.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>

typedef struct {
    double above, below;
    const char *words;
} open_range;

static const open_range positive = {0.0, HUGE_VAL, "above 0"};
static const open_range from_zero = {-DBL_TRUE_MIN, HUGE_VAL, "of at least 0"};
static const open_range fraction = {0.0, 1.0, "between 0 and 1"};

static lks_status read_in_range(const lks_yaml *node, open_range range, double *value,
                                lks_error *err)
{
    LKS_TRY(lks_yaml_number(node, value, err));
    if (node && !(*value > range.above && *value < range.below))
        return lks_yaml_fail(node, err, "expected a number %s, not %s", range.words, node->text);
    return LKS_OK;
}

size_t lks_chemistry_species(const lks_chemistry *chemistry)
{
    return chemistry->mechanism->variable_count - chemistry->invariants.tally_count;
}

static lks_status read_mechanism(const lks_yaml *settings, const lks_embedded *builtins,
                                 lks_chemistry *chemistry, lks_error *err)
{
    const lks_yaml *node = lks_yaml_get(settings, "mechanism");
    const char *name = NULL;
    LKS_TRY(lks_yaml_string(node, &name, err));
    if (!name)
        return lks_fail(err, LKS_EINPUT, "%s: chemistry needs \"mechanism: FILE\"", settings->file);
    lks_error cause;
    const lks_status status = lks_mechanism_open(name, builtins, &chemistry->mechanism, &cause);
    if (status == LKS_EINPUT &&
        lks_mechanism_is_builtin(name)) /* the key is at fault, not a file */
        return lks_yaml_fail(node, err, "%s", cause.message);
    if (status != LKS_OK)
        return lks_fail(err, status, "%s", cause.message);
    if (chemistry->mechanism->variable_count == 0)
        return lks_fail(err, LKS_EINPUT, "%s: no variable species takes part in a reaction", name);
    return LKS_OK;
}

/* Gives `value` to the species that match a name or pattern, which must match at least one. */
static lks_status assign(const lks_chemistry *chemistry, const lks_yaml *node, const char *pattern,
                         double value, double *values, lks_error *err)
{
    bool matched = false;
    for (size_t i = 0; i < lks_chemistry_species(chemistry); i++)
        if (fnmatch(pattern, chemistry->mechanism->species[i].name, FNM_CASEFOLD) == 0) {
            values[i] = value;
            matched = true;
        }
    return matched ? LKS_OK
                   : lks_yaml_fail(node, err, "\"%.80s\" matches no variable species", pattern);
}

/* One number, or a map from "default" and patterns of species to numbers; later patterns win. */
static lks_status read_tolerance(const lks_chemistry *chemistry, const lks_yaml *node,
                                 open_range range, double *values, lks_error *err)
{
    const bool by_species = node && node->kind == LKS_YAML_MAP;
    const lks_yaml *fallback = by_species ? lks_yaml_get(node, "default") : node;
    double value = values[0];
    LKS_TRY(read_in_range(fallback, range, &value, err));
    for (size_t i = 0; i < lks_chemistry_species(chemistry); i++)
        values[i] = value;
    for (size_t n = 0; by_species && n < node->count; n++) {
        const lks_yaml *item = &node->items[n];
        LKS_TRY(read_in_range(item, range, &value, err));
        if (item != fallback)
            LKS_TRY(assign(chemistry, item, item->key, value, values, err));
    }
    return LKS_OK;
}

static lks_status read_tolerances(const lks_yaml *settings, lks_chemistry *chemistry,
                                  lks_error *err)
{
    const lks_yaml *diagnostic = lks_yaml_get(settings, "diagnostic");
    lks_problem *problem = &chemistry->problem;
    const open_range relative = {10.0 * DBL_EPSILON, 1.0, "between 2.3e-15 and 1"};
    LKS_TRY(
        read_tolerance(chemistry, lks_yaml_get(settings, "rtol"), relative, problem->rtol, err));
    LKS_TRY(
        read_tolerance(chemistry, lks_yaml_get(settings, "atol"), positive, problem->atol, err));

    const bool listed = diagnostic && diagnostic->kind == LKS_YAML_LIST;
    for (size_t n = 0; diagnostic && n < (listed ? diagnostic->count : 1); n++) {
        const char *pattern = NULL;
        LKS_TRY(lks_yaml_string(listed ? &diagnostic->items[n] : diagnostic, &pattern, err));
        LKS_TRY(assign(chemistry, diagnostic, pattern, HUGE_VAL, problem->atol, err));
    }
    for (size_t i = lks_chemistry_species(chemistry); i < problem->plan.size; i++)
        problem->atol[i] = HUGE_VAL;
    if (diagnostic && lks_problem_norm_count(problem) == 0)
        return lks_yaml_fail(diagnostic, err, "leaves no species in the error norm");
    return LKS_OK;
}

static lks_status read_controls(const lks_yaml *settings, lks_chemistry *chemistry, lks_error *err)
{
    lks_step_controls *controls = &chemistry->problem.controls;
    const open_range timed = {LKS_LEAST_STEP, HUGE_VAL, "of seconds above 1e-12"};
    const struct {
        const char *key;
        open_range range;
        double *value;
    } numbers[] = {{"dt", timed, &controls->dt},
                   {"hmin", from_zero, &controls->hmin},
                   {"hmax", timed, &controls->hmax},
                   {"hstart", timed, &controls->hstart},
                   {"facmin", fraction, &controls->facmin},
                   {"facmax", {1.0, HUGE_VAL, "above 1"}, &controls->facmax},
                   {"facrej", fraction, &controls->facrej},
                   {"facsafe", {0.0, 1.0 + DBL_EPSILON, "between 0 and 1"}, &controls->facsafe}};
    for (size_t i = 0; i < LKS_COUNT(numbers); i++)
        LKS_TRY(read_in_range(lks_yaml_get(settings, numbers[i].key), numbers[i].range,
                              numbers[i].value, err));
    const lks_yaml *hmin = lks_yaml_get(settings, "hmin"),
                   *steps = lks_yaml_get(settings, "max_steps");
    if (hmin && controls->hmin > controls->hmax)
        return lks_yaml_fail(hmin, err, "is above hmax, which is %g s", controls->hmax);
    LKS_TRY(lks_yaml_size(steps, &controls->max_steps, err));
    if (steps && (controls->max_steps < 1 || controls->max_steps > 1000000000))
        return lks_yaml_fail(steps, err, "expected a number from 1 to 1e9");
    LKS_TRY(lks_yaml_bool(lks_yaml_get(settings, "clip_negative"), &controls->clip_negative, err));
    return LKS_OK;
}

static lks_status read_method(const lks_yaml *settings, lks_problem *problem, lks_error *err)
{
    static const char *const sources[] = {"expressions", "input"};
    const char *names[LKS_METHOD_COUNT];
    size_t method = (size_t)(problem->method - lks_rosenbrock_methods), source = 0;
    for (size_t i = 0; i < LKS_METHOD_COUNT; i++)
        names[i] = lks_rosenbrock_methods[i].name;
    LKS_TRY(
        lks_yaml_choice(lks_yaml_get(settings, "method"), names, LKS_METHOD_COUNT, &method, err));
    LKS_TRY(lks_yaml_choice(lks_yaml_get(settings, "rates"), sources, 2, &source, err));
    problem->method = &lks_rosenbrock_methods[method];
    problem->rates_given = source == 1;
    if (!problem->rates_given)
        LKS_TRY(lks_mechanism_require_rates(problem->mechanism, err));
    return LKS_OK;
}

lks_status lks_chemistry_configure(const lks_yaml *settings, const lks_embedded *builtins,
                                   lks_chemistry *chemistry, lks_error *err)
{
    bool budgets = false, clips = false;
    double dt = 720.0;
    chemistry->floor = 100.0;
    LKS_TRY(lks_yaml_bool(lks_yaml_get(settings, "budgets"), &budgets, err));
    LKS_TRY(lks_yaml_number(lks_yaml_get(settings, "dt"), &dt, err));
    LKS_TRY(read_in_range(lks_yaml_get(settings, "floor"), from_zero, &chemistry->floor, err));
    LKS_TRY(lks_yaml_bool(lks_yaml_get(settings, "clip_negative"), &clips, err));
    budgets = budgets && !clips; /* a tally would be clipped too */
    LKS_TRY(read_mechanism(settings, builtins, chemistry, err));
    LKS_TRY(lks_invariants_find(chemistry->mechanism, budgets, &chemistry->invariants, err));
    LKS_TRY(lks_problem_init(&chemistry->problem, chemistry->mechanism, dt, err));
    LKS_TRY(read_method(settings, &chemistry->problem, err));
    LKS_TRY(read_controls(settings, chemistry, err));
    return read_tolerances(settings, chemistry, err);
}

void lks_chemistry_free(lks_chemistry *chemistry)
{
    lks_problem_free(&chemistry->problem);
    lks_mechanism_free(chemistry->mechanism);
}

#include "tests/scan/trial.h"

#include "compare/source.h"
#include "core/netcdf_write.h"
#include "core/sizes.h"
#include "tests/support/support.h"

const char *const fault_names[FAULTS] = {"stale", "zeroed", "times 3", "over 3"};
const char *const place_names[PLACES] = {"anywhere", "at a pole", "at an edge",
                                         "at the terminator"};

static variation draw_variation(lks_random *random)
{
    static const double twilights[] = {0.0, 0.0, 0.0145, 0.1}; /* by refraction, and civil */
    variation drawn = {.spacing = (spacing)lks_random_below(random, SPACINGS)};
    drawn.southward = lks_random_below(random, 2);
    drawn.twilight = twilights[lks_random_below(random, LKS_COUNT(twilights))];
    drawn.steepening = lks_random_below(random, 2) ? lks_random_uniform(random) - 0.6 : 0.0;
    return drawn;
}

static field_recipe draw_recipe(lks_random *random, size_t families, uint64_t seed)
{
    static const size_t rows[] = {32, 48, 64, 90};
    field_recipe recipe = {.family = (family)lks_random_below(random, families)};
    recipe.layout = (layout)lks_random_below(random, LAYOUTS);
    recipe.lengths[TIME] = 1 + lks_random_below(random, 3);
    recipe.lengths[LEV] = 1 + lks_random_below(random, 3);
    recipe.lengths[LAT] = rows[lks_random_below(random, LKS_COUNT(rows))];
    recipe.lengths[LON] = 2 * recipe.lengths[LAT];
    recipe.magnitude = pow(10.0, 60.0 * lks_random_uniform(random) - 30.0);
    recipe.single = lks_random_below(random, 2);
    recipe.seed = lks_random_next(random);
    if (seed >= FIRST_VARIED_SEED)
        recipe.variation = draw_variation(random);
    return recipe;
}

static size_t flat_at(const made_field *made, const size_t *index)
{
    size_t flat = 0;
    for (size_t a = 0; a < AXES; a++)
        flat += index[a] * made->strides[a];
    return flat;
}

/* Half the faults have the least size that is promised. */
static size_t draw_size(lks_random *random, bool least, size_t smallest, size_t largest)
{
    return least ? smallest : smallest + lks_random_below(random, largest - smallest + 1);
}

static void draw_centre(lks_random *random, const made_field *made, const trial *plan,
                        size_t *index)
{
    do {
        for (size_t a = 0; a < AXES; a++)
            index[a] = lks_random_below(random, made->lengths[a]);
    } while (((plan->fault == STALE || !made->sun) && index[TIME] == 0) ||
             (plan->place == AT_TERMINATOR && fabs(made->sun[flat_at(made, index)]) > 0.05));
    const size_t axis = plan->place == AT_POLE && made->lengths[LAT] > 1 ? LAT : LON;
    if (plan->place == AT_POLE || plan->place == AT_EDGE)
        index[axis] = lks_random_below(random, 2) * (made->lengths[axis] - 1);
}

static size_t start_round(size_t centre, size_t size, size_t length)
{
    return lks_smaller(centre - lks_smaller(centre, size / 2), length - size);
}

static void choose_cells(lks_random *random, const made_field *made, const trial *plan,
                         bool *chosen)
{
    size_t centre[AXES], at[AXES];
    const bool least = lks_random_below(random, 2) || !made->sun;
    draw_centre(random, made, plan, centre);
    if (plan->is_run) {
        /* Where time varies slowest, a run stays within its record. */
        const size_t total = lks_shape_count(&made->field->shape), flat = flat_at(made, centre);
        const size_t span = plan->recipe.layout == TIME_LAST ? total : made->strides[TIME];
        const size_t length = draw_size(random, least, 16, 400);
        memset(chosen + flat / span * span + start_round(flat % span, length, span), 1, length);
        return;
    }
    const size_t rows = draw_size(random, least, 4, 16), columns = draw_size(random, least, 4, 24);
    const bool deep = lks_random_below(random, 2);
    at[TIME] = centre[TIME];
    for (at[LEV] = 0; at[LEV] < made->lengths[LEV]; at[LEV]++)
        for (size_t i = 0; i < rows * columns && (deep || at[LEV] == centre[LEV]); i++) {
            at[LAT] = start_round(centre[LAT], rows, made->lengths[LAT]) + i / columns;
            at[LON] = start_round(centre[LON], columns, made->lengths[LON]) + i % columns;
            chosen[flat_at(made, at)] = true;
        }
}

static void plant(const made_field *made, const trial *plan, const bool *chosen, bool *changed)
{
    double *values = made->field->data;
    for (size_t i = 0; i < lks_shape_count(&made->field->shape); i++) {
        if (!chosen[i])
            continue;
        const double value = plan->fault == STALE     ? values[i - made->strides[TIME]]
                             : plan->fault == ZEROED  ? 0.0
                             : plan->fault == TRIPLED ? values[i] * 3.0
                                                      : values[i] / 3.0;
        changed[i] = value != values[i];
        values[i] = value;
    }
}

bool *reported_cells(const lks_check *result, const char *name, const lks_shape *shape)
{
    json_t *json = NULL, *box = NULL;
    size_t number = 0;
    bool *reported = calloc(lks_shape_count(shape), 1);
    REQUIRE(reported);
    assert_ok(lks_result_json(result, &json, ERR));
    json_array_foreach (json_object_get(find_check(json, name), "where"), number, box) {
        size_t first[LKS_MAX_RANK], count[LKS_MAX_RANK], cells = 1;
        for (size_t d = 0; d < shape->rank; d++) {
            const json_t *range = json_object_get(box, shape->dims[d].name);
            REQUIRE(json_array_size(range) == 2);
            first[d] = (size_t)json_integer_value(json_array_get(range, 0));
            count[d] = (size_t)json_integer_value(json_array_get(range, 1)) + 1 - first[d];
            REQUIRE(count[d] > 0 && first[d] + count[d] <= shape->dims[d].length);
            cells *= count[d];
        }
        for (size_t i = 0; i < cells; i++) {
            size_t flat = 0;
            for (size_t d = shape->rank, rest = i, stride = 1; d-- > 0;
                 rest /= count[d], stride *= shape->dims[d].length)
                flat += (first[d] + rest % count[d]) * stride;
            reported[flat] = true;
        }
    }
    json_decref(json);
    return reported;
}

/* Only a file can hold a missing value. */
static lks_check *scan_made(made_field *made, const field_recipe *recipe)
{
    const lks_scan_options options = {.no_plots = true, .include = {(const char *[]){"q"}, 1}};
    lks_check *result = lks_result_new("scan", "scan");
    if (recipe->single)
        lks_field_narrow(made->field, LKS_F32);
    if (recipe->family == COAST_MISSING) {
        assert_ok(lks_dataset_write(&made->set, NULL, scratch_path("trial.nc"), ERR));
        assert_ok(lks_scan_file(scratch_path("trial.nc"), &options, result, ERR));
    } else {
        assert_ok(lks_scan_dataset(&made->set, &options, result, ERR));
    }
    return result;
}

static bool is_steep(const made_field *made, const bool *chosen)
{
    const double *values = made->field->data;
    for (size_t i = 0; i < lks_shape_count(&made->field->shape); i++)
        for (size_t axis = LAT; axis <= LON && chosen[i]; axis++) {
            const size_t stride = made->strides[axis], at = i / stride % made->lengths[axis];
            for (size_t k = at - lks_smaller(at, 2); k < at + 2 && k + 1 < made->lengths[axis];
                 k++) {
                const double *own = &values[i + (k - at) * stride];
                if (fmax(own[0], own[stride]) > 1.5 * fmin(own[0], own[stride]))
                    return true;
            }
        }
    return false;
}

/* Whether the first record is touched, and each touched level just beyond one latitude. */
static bool is_cap(const made_field *made, const bool *chosen)
{
    bool in_first = false;
    for (size_t plane = 0; plane < made->lengths[TIME] * made->lengths[LEV]; plane++) {
        double low[2] = {HUGE_VAL, HUGE_VAL}, high[2] = {-HUGE_VAL, -HUGE_VAL}; /* sound, chosen */
        size_t at[AXES] = {plane / made->lengths[LEV], plane % made->lengths[LEV]};
        for (at[LAT] = 0; at[LAT] < made->lengths[LAT]; at[LAT]++)
            for (at[LON] = 0; at[LON] < made->lengths[LON]; at[LON]++) {
                const size_t i = flat_at(made, at);
                low[chosen[i]] = fmin(low[chosen[i]], made->latitude[i]);
                high[chosen[i]] = fmax(high[chosen[i]], made->latitude[i]);
            }
        if (low[1] <= high[0] && high[1] >= low[0])
            return false;
        in_first |= at[TIME] == 0 && isfinite(low[1]);
    }
    return in_first;
}

static bool holds_a_box(const made_field *made, const bool *changed)
{
    const size_t *strides = made->strides, *lengths = made->lengths;
    for (size_t i = 0, run = 0; i < lks_shape_count(&made->field->shape); i++) {
        bool block = changed[i] && i / strides[LAT] % lengths[LAT] + 4 <= lengths[LAT] &&
                     i / strides[LON] % lengths[LON] + 4 <= lengths[LON];
        for (size_t k = 0; k < 16 && block; k++)
            block = changed[i + k / 4 * strides[LAT] + k % 4 * strides[LON]];
        run = changed[i] ? run + 1 : 0;
        if (block || run == 16)
            return true;
    }
    return false;
}

/* Frees the field. */
static void carry_out(lks_random *random, made_field made, trial *plan, bool planted)
{
    const size_t count = lks_shape_count(&made.field->shape);
    bool *chosen = calloc(2 * count, 1), *changed = chosen + count;
    REQUIRE(chosen);
    if (planted) {
        choose_cells(random, &made, plan, chosen);
        plan->steep = !made.sun && is_steep(&made, chosen);
        plan->is_cap = made.sun && is_cap(&made, chosen);
        plant(&made, plan, chosen, changed);
        plan->is_full = holds_a_box(&made, changed);
    }
    lks_check *result = scan_made(&made, &plan->recipe);
    bool *reported = reported_cells(result, "q", &made.field->shape);
    for (size_t i = 0; i < count; i++) {
        plan->planted += chosen[i];
        plan->changed += changed[i];
        plan->found += changed[i] && reported[i];
        plan->excess += reported[i] && !chosen[i];
    }
    const bool anything = memchr(reported, 1, count) != NULL;
    assert_int_equal(lks_check_verdict(result), anything ? LKS_FAIL : LKS_PASS);
    lks_result_free(result);
    free(reported);
    free(chosen);
    free_field(&made);
}

trial planted_trial(uint64_t seed)
{
    lks_random random = {seed};
    trial plan = {.recipe = draw_recipe(&random, PLANTED_FAMILIES, seed)};
    plan.fault = (fault)lks_random_below(&random, FAULTS);
    plan.place = (place)lks_random_below(&random, PLACES);
    plan.is_run = lks_random_below(&random, 2) || plan.recipe.layout >= GRIDS;
    if (plan.fault == STALE) {
        plan.recipe.lengths[TIME] = lks_larger(plan.recipe.lengths[TIME], 2);
        plan.is_run &= plan.recipe.layout != TIME_LAST; /* it would span records */
    }
    carry_out(&random, make_field(&plan.recipe), &plan, true);
    return plan;
}

trial clean_trial(uint64_t seed)
{
    lks_random random = {~seed};
    trial plan = {.recipe = draw_recipe(&random, FAMILIES, seed)};
    carry_out(&random, make_field(&plan.recipe), &plan, false);
    return plan;
}

bool is_exact(const trial *done)
{
    return done->found == done->changed && done->excess == 0;
}

void assert_located(const uint64_t *seeds, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const trial done = planted_trial(seeds[i]);
        if (done.changed == 0 || !is_exact(&done))
            FAIL("the fault of seed %llu was not located", (unsigned long long)seeds[i]);
    }
}

void assert_passed(const uint64_t *seeds, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (clean_trial(seeds[i]).excess > 0)
            FAIL("an alarm on the clean field of seed %llu", (unsigned long long)seeds[i]);
}

static made_field read_field(const char *path, lks_random *random, trial *plan)
{
    lks_source source;
    assert_ok(lks_source_open(path, &source, ERR));
    const lks_variable *variable = NULL;
    for (size_t i = 0, seen = 0; i < source.count; i++) {
        const lks_variable *own = &source.variables[i];
        if (own->shape.rank == AXES && own->storage == LKS_AS_DOUBLE &&
            strcmp(own->units, "mol mol-1") == 0 && lks_random_below(random, ++seen) == 0)
            variable = own;
    }
    REQUIRE(variable && variable->shape.dims[TIME].length > 1);
    made_field made = {0};
    for (size_t a = AXES, stride = 1; a-- > 0; stride *= made.lengths[a]) {
        made.lengths[a] = plan->recipe.lengths[a] = variable->shape.dims[a].length;
        made.strides[a] = stride;
    }
    assert_ok(lks_dataset_add(&made.set, "q", "", LKS_F64, &variable->shape, &made.field, ERR));
    assert_ok(source.read(&source, variable, (size_t[LKS_MAX_RANK]){0}, made.lengths,
                          made.field->data, NULL, ERR));
    lks_source_close(&source);
    return made;
}

trial trial_in_file(const char *path, uint64_t seed)
{
    lks_random random = {seed};
    trial plan = {.recipe = {.layout = LEV_LAT_LON}, .place = ANYWHERE};
    plan.fault = (fault)lks_random_below(&random, FAULTS);
    plan.is_run = lks_random_below(&random, 2);
    carry_out(&random, read_field(path, &random, &plan), &plan, true);
    return plan;
}

#include "longrun/world/settings.h"

#include "longrun/world/usual.h"
#include "runner/chemistry.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* Raised whenever the model's bits change, so that no run continues under another model. */
enum { WORLD_VERSION = 1 };

typedef enum { VARIABLE_SPECIES, ANY_SPECIES, RATE_INPUTS } scope;

/* A key that maps names or patterns to values. */
typedef struct {
    const char *key;
    scope names;
    double lowest, highest;
    const char *expected;
    void (*set)(lks_world_settings *settings, size_t field, double value);
} map_key;

static void set_initial(lks_world_settings *settings, size_t field, double value)
{
    settings->fields[field].form = LKS_AS_MIXED;
    settings->fields[field].value = value;
}

static void set_constant(lks_world_settings *settings, size_t field, double value)
{
    settings->fields[field].form = LKS_AS_CONSTANT;
    settings->fields[field].value = value;
}

static void set_photolysis(lks_world_settings *settings, size_t field, double value)
{
    settings->fields[field].form = LKS_AS_SUNLIT;
    settings->fields[field].value = value;
}

/* Replaces all the species' usual sources. */
static void set_emission(lks_world_settings *settings, size_t field, double value)
{
    lks_species_budget *budget = &settings->budgets[field];
    *budget = (lks_species_budget){.emissions[LKS_INDUSTRY] = value,
                                   .deposition = budget->deposition,
                                   .scavenging = budget->scavenging};
}

static void set_deposition(lks_world_settings *settings, size_t field, double value)
{
    settings->budgets[field].deposition = value;
}

static void set_scavenging(lks_world_settings *settings, size_t field, double value)
{
    settings->budgets[field].scavenging = value;
}

static void set_surface(lks_world_settings *settings, size_t field, double value)
{
    settings->budgets[field].surface = value;
    settings->budgets[field].surface_velocity = LKS_FIRM_HOLD;
}

#define FRACTION 0.0, 1.0, "a mole fraction from 0 to 1"
static const map_key
    INITIAL = {"initial", ANY_SPECIES, FRACTION, set_initial},
    SURFACE = {"surface", VARIABLE_SPECIES, FRACTION, set_surface},
    EMISSIONS = {"emissions", VARIABLE_SPECIES, 0.0, 1e20, "from 0 to 1e20 mol a year",
                 set_emission},
    DEPOSITION = {"deposition", VARIABLE_SPECIES,       0.0,
                  100.0,        "from 0 to 100 cm s-1", set_deposition},
    SCAVENGING = {"scavenging", VARIABLE_SPECIES, 0.0, 1.0, "a share from 0 to 1", set_scavenging},
    CONSTANTS = {"constants", RATE_INPUTS, -HUGE_VAL, HUGE_VAL, "a number", set_constant},
    PHOTOLYSIS = {"photolysis",  RATE_INPUTS, 0.0, HUGE_VAL, "a frequency of at least 0 s-1",
                  set_photolysis};

static lks_status read_value(const map_key *key, const lks_yaml *node, double *value,
                             lks_error *err)
{
    LKS_TRY(lks_yaml_number(node, value, err));
    if (node && (*value < key->lowest || *value > key->highest))
        return lks_yaml_fail(node, err, "under %s, expected %s, not %.80s", key->key, key->expected,
                             node->text);
    return LKS_OK;
}

static lks_status read_sources(const lks_yaml *map, double *emissions, lks_error *err)
{
    LKS_TRY(lks_yaml_check_keys(map, lks_emitter_names, LKS_EMITTER_COUNT, err));
    for (lks_emitter source = 0; source < LKS_EMITTER_COUNT; source++)
        LKS_TRY(read_value(&EMISSIONS, lks_yaml_get(map, lks_emitter_names[source]),
                           &emissions[source], err));
    return LKS_OK;
}

static lks_status read_entry(lks_world_settings *settings, const map_key *key,
                             const lks_yaml *entry, lks_error *err)
{
    static const char *const kinds[] = {"variable species", "species", "input of the rates"};
    const size_t ends[] = {settings->variable_count, settings->species_count,
                           settings->field_count};
    const bool by_source = key == &EMISSIONS && entry->kind == LKS_YAML_MAP;
    bool matched = false;
    double value = 0.0;

    LKS_TRY(read_value(key, by_source ? NULL : entry, &value, err));
    for (size_t i = key->names == RATE_INPUTS ? settings->species_count : 0; i < ends[key->names];
         i++) {
        if (fnmatch(entry->key, settings->fields[i].name, FNM_CASEFOLD) != 0)
            continue;
        matched = true;
        key->set(settings, i, value);
        if (by_source)
            LKS_TRY(read_sources(entry, settings->budgets[i].emissions, err));
    }
    return matched
               ? LKS_OK
               : lks_yaml_fail(entry, err, "under %s, matches no %s", key->key, kinds[key->names]);
}

/* Later entries win. */
static lks_status read_map(lks_world_settings *settings, const map_key *key, const lks_yaml *keys,
                           lks_error *err)
{
    const lks_yaml *map = lks_yaml_get(keys, key->key);

    if (map && map->kind != LKS_YAML_MAP)
        return lks_yaml_fail(map, err, "expected {NAME: VALUE, ...}, where a value is %s",
                             key->expected);
    for (size_t n = 0; map && n < map->count; n++)
        LKS_TRY(read_entry(settings, key, &map->items[n], err));
    return LKS_OK;
}

static lks_status read_scavenging(lks_world_settings *settings, const lks_yaml *keys,
                                  lks_error *err)
{
    const lks_yaml *node = lks_yaml_get(keys, SCAVENGING.key);
    bool rains = true;

    if (!node || node->kind != LKS_YAML_SCALAR)
        return read_map(settings, &SCAVENGING, keys, err);
    LKS_TRY(lks_yaml_bool(node, &rains, err));
    for (size_t i = 0; !rains && i < settings->variable_count; i++)
        set_scavenging(settings, i, 0.0);
    return LKS_OK;
}

static lks_status refuse_other_cells(const lks_case *subject, lks_error *err)
{
    static const char *const keys[] = {"input", "cells", "shuffle"};

    if (subject->model.kernel != &lks_chemistry_kernel)
        return lks_fail(err, LKS_EINPUT, "%s: the global test model runs only chemistry",
                        subject->name);
    for (size_t i = 0; i < LKS_COUNT(keys); i++) {
        const lks_yaml *node = lks_yaml_get(&subject->settings, keys[i]);
        if (node)
            return lks_yaml_fail(node, err,
                                 "the global test model makes its own cells from \"grid\"; remove "
                                 "this key with --set %s=",
                                 keys[i]);
    }
    const lks_chemistry *chemistry = subject->model.data;
    if (chemistry->problem.rates_given)
        return lks_yaml_fail(
            lks_yaml_get(&subject->settings, "rates"), err,
            "the global test model needs the rate expressions, since RCONST cannot follow the sun");
    return LKS_OK;
}

/* A rate input that nothing supplies is a constant NaN. */
static lks_field_setting usual_field(const lks_world_settings *settings, size_t index,
                                     const lks_field_spec *spec, const lks_mechanism *mechanism,
                                     bool profiles)
{
    const lks_known_input *known = lks_find_known_input(spec->name);
    const double air = lks_initial_air_density(mechanism);

    if (index >= settings->species_count) {
        if (known)
            return (lks_field_setting){spec->name, LKS_AS_KNOWN, known->what, 1.0};
        return (lks_field_setting){.name = spec->name,
                                   .form = spec->optional ? LKS_AS_MIXED : LKS_AS_CONSTANT,
                                   .value = spec->optional ? spec->fallback / air : (double)NAN};
    }
    const lks_species *species = &mechanism->species[lks_mechanism_find(mechanism, spec->name)];
    if (known && known->what >= LKS_AIR && (profiles || species->initial == 0.0))
        return (lks_field_setting){spec->name, LKS_AS_KNOWN, known->what, 1.0};
    return (lks_field_setting){.name = spec->name,
                               .form = profiles && index < settings->variable_count ? LKS_AS_PROFILE
                                                                                    : LKS_AS_MIXED,
                               .value = species->initial / air};
}

static lks_status read_fields(lks_world_settings *out, const lks_case *subject, lks_error *err)
{
    const lks_chemistry *chemistry = subject->model.data;
    bool profiles = true;

    LKS_TRY(lks_yaml_bool(lks_yaml_get(&subject->settings, "profiles"), &profiles, err));
    for (size_t i = 0; i < out->field_count; i++)
        out->fields[i] = usual_field(out, i, &subject->model.declaration.inputs[i],
                                     chemistry->mechanism, profiles);
    LKS_TRY(read_map(out, &INITIAL, &subject->settings, err));
    LKS_TRY(read_map(out, &PHOTOLYSIS, &subject->settings, err));
    return read_map(out, &CONSTANTS, &subject->settings, err);
}

static lks_status require_inputs(const lks_world_settings *settings, const char *name,
                                 lks_error *err)
{
    enum { ROOM = 200 }; /* for names, so that the message keeps its end */
    lks_text names = {0};
    size_t missing = 0;
    lks_status status = LKS_OK;

    for (size_t i = settings->species_count; i < settings->field_count; i++) {
        if (!isnan(settings->fields[i].value))
            continue;
        if (names.length < ROOM)
            lks_text_printf(&names, "%s%s", missing > 0 ? ", " : "", settings->fields[i].name);
        missing++;
    }
    if (missing > 0)
        status =
            lks_fail(err, LKS_EINPUT,
                     "%s: the global test model cannot supply %zu of the rates' inputs (%s%s); "
                     "give them under \"constants\" or \"photolysis\"",
                     name, missing, lks_text_string(&names), names.length < ROOM ? "" : " ...");
    lks_text_free(&names);
    return status;
}

static lks_status read_budgets(lks_world_settings *out, const lks_case *subject, lks_error *err)
{
    const lks_chemistry *chemistry = subject->model.data;

    for (size_t i = 0; i < out->variable_count; i++)
        if (out->fields[i].form != LKS_AS_KNOWN)
            out->budgets[i] = lks_usual_budget(chemistry->mechanism, i, out->fields[i].value);
    LKS_TRY(read_map(out, &EMISSIONS, &subject->settings, err));
    LKS_TRY(read_map(out, &SURFACE, &subject->settings, err));
    LKS_TRY(read_map(out, &DEPOSITION, &subject->settings, err));
    return read_scavenging(out, &subject->settings, err);
}

lks_status lks_world_settings_read(lks_world_settings *out, const lks_case *subject,
                                   lks_arena *arena, lks_error *err)
{
    LKS_TRY(refuse_other_cells(subject, err));
    const lks_chemistry *chemistry = subject->model.data;
    const size_t variable = lks_chemistry_species(chemistry);
    const size_t fields = subject->model.declaration.input_count;

    *out = (lks_world_settings){.dt = chemistry->problem.controls.dt,
                                .fields = LKS_NEW(arena, lks_field_setting, fields),
                                .variable_count = variable,
                                .species_count = variable + chemistry->mechanism->fixed_count,
                                .field_count = fields,
                                .budgets = LKS_NEW(arena, lks_species_budget, variable)};
    if (!out->fields || !out->budgets)
        return lks_no_memory(err);
    if (out->dt > LKS_SECONDS_IN_DAY)
        return lks_yaml_fail(lks_yaml_get(&subject->settings, "dt"), err,
                             "the global test model takes steps of at most a day");
    LKS_TRY(lks_chemistry_grid(subject, &out->grid, err));
    LKS_TRY(read_fields(out, subject, err));
    LKS_TRY(require_inputs(out, subject->name, err));
    return read_budgets(out, subject, err);
}

/* Leaves out a zero. */
static bool put(json_t *object, const char *key, double value)
{
    return value == 0.0 || json_object_set_new(object, key, json_real(value)) == 0;
}

static json_t *field_json(const lks_world_settings *settings, size_t index)
{
    static const char *const forms[] = {"known", "profile", "mixed", "constant", "sunlit"};
    const lks_field_setting *field = &settings->fields[index];
    json_t *json = json_pack("{sf}", forms[field->form], field->value);

    if (index >= settings->variable_count)
        return json;
    const lks_species_budget *budget = &settings->budgets[index];
    bool whole =
        put(json, "deposition", budget->deposition) &&
        put(json, "scavenging", budget->scavenging) && put(json, "surface", budget->surface) &&
        put(json, "surface_velocity", budget->surface > 0.0 ? budget->surface_velocity : 0.0);
    for (lks_emitter source = 0; source < LKS_EMITTER_COUNT; source++)
        whole = whole && put(json, lks_emitter_names[source], budget->emissions[source]);
    if (whole)
        return json;
    json_decref(json);
    return NULL;
}

json_t *lks_world_settings_json(const lks_world_settings *settings)
{
    const lks_grid grid = settings->grid;
    json_t *fields = json_object();

    for (size_t i = 0; fields && i < settings->field_count; i++) {
        if (json_object_set_new(fields, settings->fields[i].name, field_json(settings, i)) != 0) {
            json_decref(fields);
            return NULL;
        }
    }
    return json_pack("{si s[III] sf so}", "version", WORLD_VERSION, "grid",
                     (json_int_t)grid.longitudes, (json_int_t)grid.latitudes,
                     (json_int_t)grid.levels, "dt", settings->dt, "fields", fields);
}

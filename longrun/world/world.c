#include "longrun/world/world.h"

#include "compare/vector_code.h"
#include "longrun/world/air.h"
#include "longrun/world/mixing.h"
#include "longrun/world/transport.h"
#include "longrun/world/winds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SUBSTEPS = 200 };
/* Far less than one molecule in the whole atmosphere, and far from the subnormal numbers, which
 * are slow and could round below zero. */
static const double NOTHING = 1e-100;

struct lks_world {
    lks_world_settings settings;
    lks_globe globe;
    lks_winds winds;
    lks_transport transport;
    lks_mixing meridional, vertical;
    lks_surface surface;
    lks_air air;
    double **inputs; /* by field of the settings; NULL for a variable species */
    json_t *controls;
    lks_arena arena;
};

static lks_status add_inputs(lks_world *world, lks_error *err)
{
    const lks_world_settings *settings = &world->settings;

    world->inputs = LKS_NEW(&world->arena, double *, settings->field_count);
    if (!world->inputs)
        return lks_no_memory(err);
    for (size_t i = settings->variable_count; i < settings->field_count; i++)
        LKS_TRY(LKS_NEW_ARRAYS(&world->arena, world->globe.cells, err, &world->inputs[i]));
    return LKS_OK;
}

static lks_status build(lks_world *world, const lks_case *subject, lks_error *err)
{
    const lks_globe *globe = &world->globe;
    lks_arena *arena = &world->arena;

    LKS_TRY(lks_world_settings_read(&world->settings, subject, arena, err));
    const double dt = world->settings.dt;
    LKS_TRY(lks_globe_init(&world->globe, world->settings.grid, arena, err));
    LKS_TRY(lks_winds_init(&world->winds, globe, arena, err));
    LKS_TRY(lks_transport_init(&world->transport, globe, arena, err));
    LKS_TRY(lks_mixing_init(&world->meridional, globe, LKS_NORTHWARD, lks_meridional_diffusivity,
                            dt, arena, err));
    LKS_TRY(lks_mixing_init(&world->vertical, globe, LKS_UPWARD, lks_vertical_diffusivity, dt,
                            arena, err));
    LKS_TRY(lks_surface_init(&world->surface, globe, dt, arena, err));
    LKS_TRY(lks_air_init(&world->air, globe, arena, err));
    LKS_TRY(add_inputs(world, err));
    lks_world_set_step(world, 0); /* near the solstice, when the winds are strongest */
    if (world->transport.substeps > MOST_SUBSTEPS)
        return lks_fail(err, LKS_EINPUT,
                        "%s: grid: its winds need %zu sub-steps in a dt of %g s, and the limit is "
                        "%d; take a coarser grid or a shorter dt",
                        subject->name, world->transport.substeps, dt, MOST_SUBSTEPS);
    world->controls = lks_world_settings_json(&world->settings);
    return world->controls ? LKS_OK : lks_no_memory(err);
}

lks_status lks_world_open(const lks_case *subject, lks_world **out, lks_error *err)
{
    lks_world *world = calloc(1, sizeof *world);
    const lks_status status = world ? build(world, subject, err) : lks_no_memory(err);

    *out = status == LKS_OK ? world : NULL;
    if (status != LKS_OK)
        lks_world_close(world);
    return status;
}

void lks_world_close(lks_world *world)
{
    if (!world)
        return;
    json_decref(world->controls);
    lks_dataset_free(&world->globe.fields);
    lks_arena_free(&world->arena);
    free(world);
}

const lks_shape *lks_world_shape(const lks_world *world)
{
    return &world->globe.shape;
}

const lks_dataset *lks_world_grid(const lks_world *world)
{
    return &world->globe.fields;
}

const json_t *lks_world_controls(const lks_world *world)
{
    return world->controls;
}

void lks_world_describe(const lks_world *world, lks_check *parent)
{
    const lks_world_settings *settings = &world->settings;
    size_t emitted = 0, held = 0, deposited = 0, scavenged = 0;
    char shape[LKS_PLACE_SIZE];

    for (size_t i = 0; i < settings->variable_count; i++) {
        const lks_species_budget *budget = &settings->budgets[i];
        bool has_source = false;
        for (lks_emitter source = 0; source < LKS_EMITTER_COUNT; source++)
            has_source |= budget->emissions[source] > 0.0;
        emitted += has_source;
        held += budget->surface > 0.0;
        deposited += budget->deposition > 0.0;
        scavenged += budget->scavenging > 0.0;
    }
    lks_check_set(lks_check_add(parent, "test model", "description"), LKS_INFO,
                  "Steps of %g s on (%s). Of %zu species, %zu are emitted, %zu held at the ground, "
                  "%zu deposited and %zu scavenged.",
                  settings->dt, lks_shape_describe(&world->globe.shape, shape),
                  settings->variable_count, emitted, held, deposited, scavenged);
}

void lks_world_initial(lks_world *world, size_t species, double *fractions)
{
    lks_air_initial(&world->globe, &world->settings.fields[species], fractions);
}

void lks_world_set_step(lks_world *world, size_t step)
{
    const lks_world_settings *settings = &world->settings;
    const lks_globe *globe = &world->globe;
    const lks_moment middle = lks_moment_at(((double)step + 0.5) * settings->dt);

    lks_winds_set(&world->winds, globe, middle);
    lks_transport_plan(&world->transport, globe, world->winds.flux, settings->dt, step % 2 == 1);
    lks_surface_set(&world->surface, globe, middle);
    lks_air_set(&world->air, globe, middle);
    for (size_t i = settings->variable_count; i < settings->field_count; i++)
        lks_air_input(&world->air, globe, &settings->fields[i], world->inputs[i]);
}

const double *lks_world_input(const lks_world *world, const char *name)
{
    for (size_t i = world->settings.variable_count; i < world->settings.field_count; i++)
        if (strcmp(world->settings.fields[i].name, name) == 0)
            return world->inputs[i];
    return NULL;
}

const double *lks_world_air(const lks_world *world)
{
    return world->air.density;
}

size_t lks_world_scratch(const lks_world *world)
{
    return LKS_TRANSPORT_SCRATCH * world->globe.cells;
}

LKS_VECTOR_CODE static void flush_traces(size_t cells, double *fractions)
{
    for (size_t c = 0; c < cells; c++)
        fractions[c] = fabs(fractions[c]) < NOTHING ? 0.0 : fractions[c];
}

void lks_world_advance(const lks_world *world, size_t species, double *fractions, double *scratch,
                       double amounts[LKS_PROCESS_COUNT])
{
    lks_transport_run(&world->transport, fractions, scratch);
    lks_mixing_run(&world->meridional, fractions, scratch);
    lks_mixing_run(&world->vertical, fractions, scratch);
    lks_surface_run(&world->surface, &world->globe, &world->settings.budgets[species], fractions,
                    scratch, amounts);
    flush_traces(world->globe.cells, fractions);
}

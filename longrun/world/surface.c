#include "longrun/world/surface.h"

#include "cases/climate.h"
#include "compare/vector_code.h"
#include "core/portable_math.h"

#include <string.h>

/* A source's gain at the summer pole. */
static const double SUMMER_GAIN[LKS_EMITTER_COUNT] = {-0.2, 0.7, 1.0, 0.8, 1.0, 0.8};

lks_status lks_surface_init(lks_surface *out, const lks_globe *globe, double dt, lks_arena *arena,
                            lks_error *err)
{
    out->dt = dt;
    for (lks_emitter source = 0; source < LKS_EMITTER_COUNT; source++) {
        LKS_TRY(LKS_NEW_ARRAYS(arena, lks_emitter_cells(globe, source), err, &out->shares[source],
                               &out->added[source]));
        lks_emitter_shares(globe, source, out->shares[source]);
    }
    return LKS_NEW_ARRAYS(arena, globe->cells, err, &out->washed);
}

static void set_source(lks_surface *surface, const lks_globe *globe, lks_emitter source,
                       double season)
{
    const double years = surface->dt / (LKS_DAYS_IN_YEAR * LKS_SECONDS_IN_DAY);
    const size_t width = globe->size.longitudes;

    surface->emitted[source] = 0.0;
    for (size_t row = 0; row * width < lks_emitter_cells(globe, source); row++) {
        const double gain =
            1.0 + SUMMER_GAIN[source] * season * globe->north[row % globe->size.latitudes];
        for (size_t c = row * width; c < (row + 1) * width; c++) {
            const double emitted = years * gain * surface->shares[source][c];
            surface->added[source][c] = emitted / globe->amount[c];
            surface->emitted[source] += emitted;
        }
    }
}

/* [day-1] below the cloud tops: a tropical belt that follows the sun, and the storm tracks. */
static double washout(double north, double season)
{
    return 0.1 + 0.3 * lks_bell(north - 0.15 * season, 0.25) +
           0.15 * lks_bell(lks_abs(north) - 0.75, 0.15);
}

static void set_rain(lks_surface *surface, const lks_globe *globe, double season)
{
    const size_t width = globe->size.longitudes;

    surface->wet_cells = 0;
    for (size_t row = 0; row < globe->rows; row++) {
        const size_t level = row / globe->size.latitudes;
        const double north = globe->north[row % globe->size.latitudes];
        const double wet = lks_globe_share(globe, level, 0.0, 0.75 * lks_climate_tropopause(north));
        if (wet == 0.0)
            continue;
        const double washed =
            -lks_expm1(-wet * washout(north, season) * surface->dt / LKS_SECONDS_IN_DAY);
        for (size_t c = row * width; c < (row + 1) * width; c++)
            surface->washed[c] = washed;
        surface->wet_cells = (level + 1) * globe->columns;
    }
}

void lks_surface_set(lks_surface *surface, const lks_globe *globe, lks_moment now)
{
    for (lks_emitter source = 0; source < LKS_EMITTER_COUNT; source++)
        set_source(surface, globe, source, now.season);
    set_rain(surface, globe, now.season);
}

LKS_VECTOR_CODE static void emit(size_t cells, double rate, const double *restrict added,
                                 double *restrict fractions)
{
    for (size_t c = 0; c < cells; c++)
        fractions[c] += rate * added[c];
}

/* Draws the lowest level to a fraction at a velocity [cm s-1], and counts each column's net. */
static void relax(const lks_surface *surface, const lks_globe *globe, double velocity,
                  double target, double *fractions, double amounts[LKS_PROCESS_COUNT])
{
    /* [cm] of the level, at the density of the ground */
    const double depth =
        1.0e5 * LKS_SCALE_HEIGHT * (1.0 - globe->pressure_edge[1] / globe->pressure_edge[0]);
    const double part = -lks_expm1(-velocity * surface->dt / depth);
    double gained = 0.0, lost = 0.0;

    for (size_t c = 0; c < globe->columns; c++) {
        const double change = part * (target - fractions[c]), amount = change * globe->amount[c];
        fractions[c] += change;
        gained += amount > 0.0 ? amount : 0.0;
        lost -= amount > 0.0 ? 0.0 : amount;
    }
    amounts[LKS_EMITTED] += gained;
    amounts[LKS_DEPOSITED] += lost;
}

/* Sums each column first, which fixes the order and still lets the loop be vectorised. */
LKS_VECTOR_CODE static double scavenge(const lks_surface *surface, const lks_globe *globe,
                                       double share, double *restrict fractions,
                                       double *restrict by_column)
{
    const size_t columns = globe->columns;
    const double *washed = surface->washed, *amount = globe->amount;
    double total = 0.0;

    memset(by_column, 0, columns * sizeof *by_column);
    for (size_t start = 0; start < surface->wet_cells; start += columns) {
        for (size_t i = 0; i < columns; i++) {
            const double lost = share * washed[start + i] * fractions[start + i];
            fractions[start + i] -= lost;
            by_column[i] += lost * amount[start + i];
        }
    }
    for (size_t i = 0; i < columns; i++)
        total += by_column[i];
    return total;
}

void lks_surface_run(const lks_surface *surface, const lks_globe *globe,
                     const lks_species_budget *budget, double *fractions, double *scratch,
                     double amounts[LKS_PROCESS_COUNT])
{
    memset(amounts, 0, LKS_PROCESS_COUNT * sizeof *amounts);
    for (lks_emitter source = 0; source < LKS_EMITTER_COUNT; source++) {
        if (budget->emissions[source] > 0.0) {
            emit(lks_emitter_cells(globe, source), budget->emissions[source],
                 surface->added[source], fractions);
            amounts[LKS_EMITTED] += budget->emissions[source] * surface->emitted[source];
        }
    }
    if (budget->surface > 0.0)
        relax(surface, globe, budget->surface_velocity, budget->surface, fractions, amounts);
    if (budget->deposition > 0.0)
        relax(surface, globe, budget->deposition, 0.0, fractions, amounts);
    if (budget->scavenging > 0.0)
        amounts[LKS_SCAVENGED] = scavenge(surface, globe, budget->scavenging, fractions, scratch);
}

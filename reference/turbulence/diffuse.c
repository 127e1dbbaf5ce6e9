/* One step of diffusion with frozen coefficients: explicit along the levels, then implicit across
 * them. */
#include "reference/turbulence/grid.h"

static real mean(real a, real b)
{
    return REAL(0.5) * (a + b);
}

/* An update of the state may round the same way in every step, so in a long run its form matters
 * more than a perturbed start. Some members of an ensemble therefore take the other forms. The
 * traced steps keep these, and with them their tight limits. */
enum { DIRECTIONS_IN_TURN = 2, WEIGHTED_TERMS = 4 };

static bool takes_form(const grid *g, uint64_t form)
{
    return g->order & form && g->step >= TURBULENCE_TRACED_STEPS;
}

/* A coefficient at the points where a field lives. */
static void move_to_points(const grid *g, size_t field, const real *centred, real *moved)
{
    for (size_t k = 0; k < g->nz; k++)
        for (size_t j = 0; j < g->ny; j++)
            for (size_t i = 0; i < g->nx; i++) {
                const cell c = cell_at(g, k, j, i);
                const real *own = centred + c.at;
                moved[c.at] = field == TURBULENCE_U   ? mean(own[0], own[c.east])
                              : field == TURBULENCE_V ? mean(own[0], own[c.north])
                                                      : g->heat_ratio * own[0];
            }
}

static real inflow(const real *phi, const real *kh, ptrdiff_t neighbour)
{
    return mean(kh[0], kh[neighbour]) * (phi[neighbour] - phi[0]);
}

static void mix_horizontally(const grid *g, const real *phi, const real *kh, real *mixed)
{
    const bool in_turn = takes_form(g, DIRECTIONS_IN_TURN);
    for (size_t k = 0; k < g->nz; k++) {
        const real rate = g->dt / (g->levels[k].rho * (g->dx * g->dx));
        for (size_t j = 0; j < g->ny; j++)
            for (size_t i = 0; i < g->nx; i++) {
                const cell c = cell_at(g, k, j, i);
                const real *own = phi + c.at, *own_kh = kh + c.at;
                const real zonal = inflow(own, own_kh, c.west) + inflow(own, own_kh, c.east);
                const real meridional = inflow(own, own_kh, c.south) + inflow(own, own_kh, c.north);
                mixed[c.at] = in_turn ? own[0] + rate * zonal + rate * meridional
                                      : own[0] + rate * (zonal + meridional);
            }
    }
}

/* Solves  m[k] (x[k] - phi[k]) = c[k] (x[k+1] - x[k]) - c[k-1] (x[k] - x[k-1])  for x, where
 * m = rho dz, and c = dt K_v / (z[k+1] - z[k]) couples a level to the next.
 *
 * Eliminating the levels below k leaves  M[k] (x[k] - psi[k]) = c[k] (x[k+1] - x[k]),  with
 *   pull[k] = c[k] / (M[k] + c[k]),   M[k] = m[k] + pull[k-1] M[k-1],
 * and psi[k] the mean of phi[k] and psi[k-1], weighted by those two terms. In this form of Thomas's
 * algorithm every value is a weighted mean, so the error does not grow with the stiffness, and an
 * uncoupled or uniform column keeps its bits.
 *
 * It overwrites phi by psi, and kv by pull. */
static void eliminate_upward(const grid *g, real *phi, real *kv, real *merged)
{
    const size_t plane = g->nx * g->ny;
    for (size_t k = 0; k < g->nz; k++) {
        const level *here = &g->levels[k];
        const size_t up = k + 1 < g->nz ? plane : 0;
        const real mass = here->rho * here->dz, reach = g->dt * here->per_above;
        for (size_t at = k * plane; at < (k + 1) * plane; at++) {
            merged[at] = mass;
            if (k > 0) {
                const real carried = kv[at - plane] * merged[at - plane];
                merged[at] += carried;
                phi[at] += carried / merged[at] * (phi[at - plane] - phi[at]);
            }
            const real coupling = reach * mean(kv[at], kv[at + up]);
            kv[at] = coupling / (merged[at] + coupling);
        }
    }
}

static void substitute_downward(const grid *g, size_t field, const real *psi, const real *pull,
                                real *x)
{
    const size_t plane = g->nx * g->ny;
    const bool weighted = takes_form(g, WEIGHTED_TERMS);
    for (size_t at = g->cells; at-- > 0;) {
        real value = psi[at];
        if (at + plane < g->cells)
            value = weighted ? pull[at] * x[at + plane] + (REAL(1) - pull[at]) * value
                             : value + pull[at] * (x[at + plane] - value);
        x[at] = tap_step(g, TURBULENCE_TAP_MIXED + field, at, value);
    }
}

void VARIANT(lks_turbulence_diffuse)(const grid *g, size_t field, real *scratch)
{
    lks_field *const *out = g->work->out;
    real *phi = out[field]->data;
    real *coefficient = scratch, *mixed = scratch + g->cells, *merged = scratch + 2 * g->cells;
    move_to_points(g, field, out[TURBULENCE_KH]->data, coefficient);
    mix_horizontally(g, phi, coefficient, mixed);
    move_to_points(g, field, out[TURBULENCE_KV]->data, coefficient);
    eliminate_upward(g, mixed, coefficient, merged);
    substitute_downward(g, field, mixed, coefficient, phi);
}

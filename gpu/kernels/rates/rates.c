/* The rates port. Two small kernels tabulate what both channels share. Each channel then sums over
 * the outgoing nodes into its own scratch, and over the incoming nodes into Gamma. One thread makes
 * each sum, in rising order, so no division of the work changes a bit.
 *
 *   pairs    [tile][bin_in][node_in][bin_out][node_out][zone of the tile]
 *   shares   [zone][bin_in][node_in]
 *   scratch  [channel][zone][bin_in][node_in][bin_out][angle]
 *   gamma    [zone][channel][bin_in][bin_out][angle]
 *
 * The driver keeps a batch so small that 32 bits index all of them. */
#include "gpu/kernels/quick_math.h"
#include "gpu/kernels/rates/setup.h"
#include "gpu/kernels/trace.h"
#include "physics/rates/constants.h"

#if ON_HOST
#define MOST_LANES RATES_HOST_RUN
#else
#define MOST_LANES 1
#endif

/* Neighbouring threads take neighbouring items. */
#define FOR_EACH_ITEM(item, count)                                                                 \
    for (lks_u32 item = BLOCK_INDEX * setup->block_items + THREAD_INDEX,                           \
                 item##_end = fewer((BLOCK_INDEX + 1) * setup->block_items, (count));              \
         (item) < item##_end; (item) += BLOCK_THREADS)
#define FOR_EACH_LANE(lane) for (lks_u32 lane = 0; (lane) < lanes; (lane)++)
/* A GPU fills a batch's last tile by repeating its last zone, and so needs no branch. */
#define FOR_EACH_MEMBER(slot)                                                                      \
    UNROLL                                                                                         \
    for (lks_u32 slot = 0; (slot) < (ON_HOST ? zones_in(setup, tile) : RATES_TILE); (slot)++)
#define ZONE(slot) fewer(tile *RATES_TILE + (slot), setup->zones - 1)

/* `row` is flat in the field's other dimensions. An angle that is not traced lies past the end. */
#define TAP_ANGLE(field, row, angle, value)                                                        \
    TAP(trace, field,                                                                              \
        grid->trace_slot[angle] < grid->traced_angles                                              \
            ? (row)*grid->traced_angles + grid->trace_slot[angle]                                  \
            : ~(lks_u64)0,                                                                         \
        value)
/* Flat in the whole case, where a zone has `count` entries, or `count` in each channel. */
#define IN_CASE(count, item) ((lks_u64)setup->first_zone * (count) + (item))
#define IN_CHANNEL(zone, count, entry)                                                             \
    ((IN_CASE(1, zone) * RATES_CHANNELS + setup->channel) * (count) + (entry))
#define TAP_POINT(field, value)                                                                    \
    TAP_ANGLE(field, IN_CHANNEL(ZONE(slot), ENERGIES *ENERGIES, ia *ENERGIES + jb),                \
              gas->first + lane, value)
#define ENERGIES (grid->bins * grid->nodes)

/* The alignment lets a GPU move two values at once. */
typedef struct __attribute__((aligned(16))) {
    rates_pair in[RATES_TILE];
} tile_pairs;

typedef GLOBAL const rates_setup *RESTRICT setup_buffer;
typedef GLOBAL const rates_grid *RESTRICT grid_buffer;
typedef GLOBAL const double *RESTRICT input_buffer;
typedef GLOBAL double *RESTRICT output_buffer;

FUNCTION lks_u32 fewer(lks_u32 a, lks_u32 b)
{
    return a < b ? a : b;
}

/* A constant on a GPU, so that the lanes' arrays become registers. */
FUNCTION lks_u32 lanes_from(setup_buffer setup, grid_buffer grid, lks_u32 first)
{
    return ON_HOST ? fewer(setup->run, grid->angles - first) : 1u;
}

FUNCTION lks_u32 scratch_of(setup_buffer setup, grid_buffer grid, lks_u32 channel)
{
    return channel * setup->zones * grid->bins * grid->nodes * grid->bins * grid->angles;
}

FUNCTION lks_u32 zones_in(setup_buffer setup, lks_u32 tile)
{
    return fewer(RATES_TILE, setup->zones - tile * RATES_TILE);
}

/* The energy given up, MeV. */
FUNCTION double omega_of(grid_buffer grid, lks_u32 from, lks_u32 to)
{
    return grid->energy[from] - grid->energy[to];
}

/* An item is a pair of energies in a tile. */
KERNEL(rates_tabulate_pairs)
(KERNEL_CONTEXT setup_buffer setup, grid_buffer grid, input_buffer temperature,
 GLOBAL tile_pairs *RESTRICT pairs, trace_buffer trace)
{
    (void)trace;
    const lks_u32 energies = ENERGIES, in_zone = energies * energies;
    FOR_EACH_ITEM (item, setup->tiles * in_zone) {
        const lks_u32 tile = item / in_zone, entry = item % in_zone;
        const double omega = omega_of(grid, entry / energies, entry % energies);
        tile_pairs pair = {0};
        FOR_EACH_MEMBER (slot) {
            const lks_u32 zone = ZONE(slot);
            const lks_u64 at = IN_CASE(in_zone, zone * in_zone + entry);
            const double z = TAP(trace, RATES_TAP_Z, at, quotient(omega, temperature[zone]));
            /* Not growth(): 1 + d y magnifies what these two disagree by, up to 20,000 times. */
            pair.in[slot].boltzmann = TAP(trace, RATES_TAP_BOLTZMANN, at, real_exp(-z));
            pair.in[slot].d = TAP(trace, RATES_TAP_D, at, -real_expm1(-z));
            pair.in[slot].by_d = divisor_of(pair.in[slot].d).held;
        }
        pairs[item] = pair;
    }
}

/* An item is a bin of a zone. Its nodes get their shares of its thermal neutrinos. */
KERNEL(rates_tabulate_shares)
(KERNEL_CONTEXT setup_buffer setup, grid_buffer grid, input_buffer temperature,
 output_buffer shares, trace_buffer trace)
{
    (void)trace;
    const lks_u32 nodes = grid->nodes;
    FOR_EACH_ITEM (item, setup->zones * grid->bins) {
        const double T = temperature[item / grid->bins];
        const lks_u32 lowest = item % grid->bins * nodes;
        double population = 0.0;
        for (lks_u32 a = 0; a < nodes; a++) {
            const double E = grid->energy[lowest + a];
            const double beta = grid->energy_weight[lowest + a] * E * E * real_exp(-E / T);
            shares[item * nodes + a] = beta;
            population += beta;
        }
        for (lks_u32 at = item * nodes; at < (item + 1) * nodes; at++)
            shares[at] = TAP(trace, RATES_TAP_SHARE, IN_CASE(grid->bins * nodes, at),
                             shares[at] / population);
    }
}

/* What a thread keeps while it goes through the pairs of nodes. */
typedef struct {
    lks_u32 tile, first, lanes;
    double mass, recoil;
    double eta[RATES_TILE], mass2_T[RATES_TILE];
    divisor by_2T[RATES_TILE];
    double bend[MOST_LANES], coupling[MOST_LANES]; /* the first is 1 - c */
} scatterer;

typedef double point_values[RATES_TILE][MOST_LANES];

/* The logarithm has a loop of its own, so that the host's compiler can vectorise the division. */
FUNCTION void take_logarithms(setup_buffer setup, const scatterer *gas,
                              GLOBAL const tile_pairs *pair, bool slight, point_values available)
{
    const lks_u32 tile = gas->tile, lanes = gas->lanes;
    FOR_EACH_MEMBER (slot) {
        const divisor by_d = {pair->in[slot].by_d};
        FOR_EACH_LANE (lane)
            available[slot][lane] =
                log_of_one_plus(pair->in[slot].d * available[slot][lane], slight);
        FOR_EACH_LANE (lane)
            available[slot][lane] = over(available[slot][lane], by_d);
    }
}

/* Turns y into log1p(d y) / d. Mostly d y is slight in all zones and at neighbouring angles. */
FUNCTION void block_final_states(setup_buffer setup, const scatterer *gas,
                                 GLOBAL const tile_pairs *pair, point_values available)
{
    const lks_u32 tile = gas->tile, lanes = gas->lanes;
    bool slight = true;
    FOR_EACH_MEMBER (slot)
        FOR_EACH_LANE (lane)
            slight &= is_slight(pair->in[slot].d * available[slot][lane]);
    if (slight)
        take_logarithms(setup, gas, pair, true, available);
    else
        take_logarithms(setup, gas, pair, false, available);
}

FUNCTION void load_boltzmann(GLOBAL const tile_pairs *pair, double boltzmann[RATES_TILE])
{
    UNROLL
    for (lks_u32 slot = 0; slot < RATES_TILE; slot++)
        boltzmann[slot] = pair->in[slot].boltzmann;
}

/* Adds the integrand from node ia to node jb. `boltzmann` is that of `pair`, and becomes that of
 * `next`: loaded so early, it brings the rest of `next` into a GPU's cache in time. */
FUNCTION void add_pair(setup_buffer setup, grid_buffer grid, const scatterer *gas, lks_u32 ia,
                       lks_u32 jb, GLOBAL const tile_pairs *pair, GLOBAL const tile_pairs *next,
                       double boltzmann[RATES_TILE], point_values sum, trace_buffer trace)
{
    (void)trace;
    const lks_u32 tile = gas->tile, lanes = gas->lanes;
    const double E = grid->energy[ia], E_out = grid->energy[jb], omega = omega_of(grid, ia, jb);
    const double weight = grid->energy_weight[jb];
    double threshold[MOST_LANES];
    divisor by_q2[MOST_LANES], by_pi_q[MOST_LANES];
    FOR_EACH_LANE (lane) {
        const double found = omega * omega + 2.0 * E * E_out * gas->bend[lane];
        double q2 = found;
        if (STAGED) { /* it is traced in each zone */
            FOR_EACH_MEMBER (slot)
                q2 = TAP_POINT(RATES_TAP_Q2, found);
        }
        const double excess = omega - q2 * gas->recoil;
        threshold[lane] = gas->mass * excess * excess;
        by_q2[lane] = divisor_of(q2);
        by_pi_q[lane] = root_divisor(RATES_PI, q2);
    }
    point_values available;
    FOR_EACH_MEMBER (slot) {
        FOR_EACH_LANE (lane) {
            const double x =
                TAP_POINT(RATES_TAP_X, over_both(threshold[lane], by_q2[lane], gas->by_2T[slot]));
            available[slot][lane] = reciprocal(growth(x - gas->eta[slot]) + boltzmann[slot]);
        }
    }
    load_boltzmann(next, boltzmann);
    /* It is 0 in all zones or in none. */
    if (pair->in[0].d != 0.0)
        block_final_states(setup, gas, pair, available);
    FOR_EACH_MEMBER (slot) {
        FOR_EACH_LANE (lane) {
            const double S = TAP_POINT(RATES_TAP_S, over(gas->mass2_T[slot], by_pi_q[lane]) *
                                                        available[slot][lane]);
            const double r =
                TAP_POINT(RATES_TAP_R, RATES_STRENGTH * E_out * E_out * gas->coupling[lane] * S);
            sum[slot][lane] += weight * r;
        }
    }
}

FUNCTION void prepare_gas(setup_buffer setup, grid_buffer grid, input_buffer temperature,
                          input_buffer degeneracy, lks_u32 tile, lks_u32 first, scatterer *gas)
{
    const double mass = rates_nucleons[setup->channel].mass;
    const double vector_coupling = rates_nucleons[setup->channel].vector;
    const double axial_coupling = rates_nucleons[setup->channel].axial;
    const lks_u32 lanes = lanes_from(setup, grid, first);
    gas->tile = tile;
    gas->first = first;
    gas->lanes = lanes;
    gas->mass = mass;
    gas->recoil = quotient(0.5, mass);
    FOR_EACH_MEMBER (slot) {
        const double T = temperature[ZONE(slot)];
        gas->eta[slot] = degeneracy[ZONE(slot)];
        gas->mass2_T[slot] = mass * mass * T;
        gas->by_2T[slot] = divisor_of(2.0 * T);
    }
    FOR_EACH_LANE (lane) {
        const double cosine = grid->cosine[first + lane];
        gas->bend[lane] = 1.0 - cosine;
        gas->coupling[lane] = vector_coupling * vector_coupling * (1.0 + cosine) +
                              axial_coupling * axial_coupling * (3.0 - cosine);
    }
}

/* An item is a run of angles in a tile, from one bin to another. Nearly all the work is here. */
KERNEL_WITH(rates_sum_outgoing, RATES_GPU_THREADS, RATES_UNIT_BLOCKS)
(KERNEL_CONTEXT setup_buffer setup, grid_buffer grid, input_buffer temperature,
 input_buffer degeneracy, GLOBAL const tile_pairs *RESTRICT pairs, output_buffer scratch,
 trace_buffer trace)
{
    const lks_u32 bins = grid->bins, nodes = grid->nodes, energies = bins * nodes;
    GLOBAL double *sums = scratch + scratch_of(setup, grid, setup->channel);
    FOR_EACH_ITEM (item, setup->tiles * bins * bins * setup->runs) {
        const lks_u32 row = item / setup->runs, first = item % setup->runs * setup->run;
        const lks_u32 tile = row / bins / bins, i = row / bins % bins, j = row % bins;
        const lks_u32 lanes = lanes_from(setup, grid, first);
        scatterer gas;
        prepare_gas(setup, grid, temperature, degeneracy, tile, first, &gas);
        GLOBAL const tile_pairs *pair =
            pairs + (tile * energies + i * nodes) * energies + j * nodes;
        double boltzmann[RATES_TILE];
        load_boltzmann(pair, boltzmann);
        for (lks_u32 a = 0; a < nodes; a++) {
            const lks_u32 ia = i * nodes + a,
                          to_next_node = a + 1 < nodes ? energies - nodes + 1 : 0;
            point_values sum = {{0}};
            for (lks_u32 b = 0; b < nodes; b++) {
                GLOBAL const tile_pairs *next = pair + (b + 1 < nodes ? 1 : to_next_node);
                add_pair(setup, grid, &gas, ia, j * nodes + b, pair, next, boltzmann, sum, trace);
                pair = next;
            }
            FOR_EACH_MEMBER (slot) {
                const lks_u32 target = ((ZONE(slot) * energies + ia) * bins + j) * grid->angles;
                FOR_EACH_LANE (lane)
                    sums[target + first + lane] = sum[slot][lane];
            }
        }
    }
}

/* An item is a run of angles, from one bin to another. */
KERNEL(rates_sum_incoming)
(KERNEL_CONTEXT setup_buffer setup, grid_buffer grid, input_buffer shares, input_buffer scratch,
 output_buffer gamma, trace_buffer trace)
{
    const lks_u32 bins = grid->bins, nodes = grid->nodes, angles = grid->angles;
    GLOBAL const double *own = scratch + scratch_of(setup, grid, setup->channel);
    FOR_EACH_ITEM (item, setup->zones * bins * bins * setup->runs) {
        const lks_u32 row = item / setup->runs, first = item % setup->runs * setup->run;
        const lks_u32 zone = row / bins / bins, i = row / bins % bins, j = row % bins;
        const lks_u32 lanes = lanes_from(setup, grid, first);
        double total[MOST_LANES];
        FOR_EACH_LANE (lane)
            total[lane] = 0.0;
        for (lks_u32 a = 0; a < nodes; a++) {
            const lks_u32 node = (zone * bins + i) * nodes + a;
            GLOBAL const double *into_bin = own + (node * bins + j) * angles + first;
            FOR_EACH_LANE (lane)
                total[lane] += shares[node] * into_bin[lane];
        }
        const lks_u32 target = ((zone * RATES_CHANNELS + setup->channel) * bins + i) * bins + j;
        FOR_EACH_LANE (lane)
            gamma[target * angles + first + lane] =
                TAP_ANGLE(RATES_TAP_GAMMA, IN_CHANNEL(zone, bins * bins, i * bins + j),
                          first + lane, total[lane]);
        const lks_u64 in_call = (lks_u64)setup->first_zone * RATES_CHANNELS * bins * bins + target;
        FOR_EACH_LANE (lane)
            mark_complete(trace, in_call * angles + first + lane);
    }
}

#define PORT_KERNELS(X)                                                                            \
    X(rates_tabulate_pairs) X(rates_tabulate_shares) X(rates_sum_outgoing) X(rates_sum_incoming)

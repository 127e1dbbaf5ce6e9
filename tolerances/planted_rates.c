/* No bug may read or write out of bounds. */
#include "tolerances/planted.h"

#include "core/error.h"

#define OMEGA "grid->energy[from] - grid->energy[to]"
#define Z "quotient(omega, temperature[zone])"
#define FERMI_EXPONENTIAL "growth(x - gas->eta[slot])"
#define OFF_DIAGONAL "if (pair->in[0].d != 0.0)"
#define PHASE_SPACE "RATES_STRENGTH * E_out * E_out * gas->coupling[lane] * S"
#define ADD_OUTGOING "sum[slot][lane] += weight * r;"
#define ADD_INCOMING "total[lane] += shares[node] * into_bin[lane];"
#define INCOMING_NODE "node = (zone * bins + i) * nodes + a;"

static const lks_change bugs[] = {
    BUG("kinematics", "omega-sign", "the energy transfer has the wrong sign", OMEGA,
        "grid->energy[to] - grid->energy[from]"),
    BUG("kinematics", "float-temperature", "z is formed with a float temperature", Z,
        "quotient(omega, (float)temperature[zone])"),
    BUG("kinematics", "off-by-one-zone", "z takes the temperature of the zone before", Z,
        "quotient(omega, temperature[zone - (zone > 0)])"),
    BUG("kinematics", "float-cosine", "the momentum transfer takes a float cosine",
        "bend[lane] = 1.0 - cosine;", "bend[lane] = 1.0 - (float)cosine;"),
    BUG("kinematics", "elastic-momentum", "the momentum transfer takes E for both energies",
        "2.0 * E * E_out *", "2.0 * E * E *"),
    BUG("kinematics", "one-mass", "protons recoil with the neutron's mass", "quotient(0.5, mass)",
        "quotient(0.5, rates_nucleons[RATES_NEUTRON].mass)"),

    BUG("response", "zero-over-zero", "the diagonal, where omega is 0, is not set apart",
        OFF_DIAGONAL, ""),
    BUG("response", "wide-diagonal", "the limit for z = 0 is used up to |z| = 0.01", OFF_DIAGONAL,
        "if (real_abs(pair->in[0].d) > 0.01)"),
    BUG("response", "exp-minus-one", "exp(x) - 1 stands for expm1", "-real_expm1(-z)",
        "1.0 - real_exp(-z)"),
    BUG("response", "log-one-plus", "log(1 + x) stands for log1p",
        "log_of_one_plus(pair->in[slot].d * available[slot][lane], slight)",
        "real_log(1.0 + pair->in[slot].d * available[slot][lane])"),
    BUG("response", "float-overflow", "exp(x - eta) keeps its digits, but overflows as a float",
        FERMI_EXPONENTIAL, "growth(x - gas->eta[slot] > 88.72 ? 1000.0 : x - gas->eta[slot])"),
    BUG("response", "clamped-exponent", "x - eta is capped at 600, for fear of overflow",
        FERMI_EXPONENTIAL, "growth(real_min(x - gas->eta[slot], 600.0))"),
    BUG("response", "float-boltzmann", "exp(-z) passes through a float", "at, real_exp(-z)",
        "at, (float)real_exp(-z)"),
    BUG("response", "float-pi", "pi is a float literal", "root_divisor(RATES_PI,",
        "root_divisor((float)RATES_PI,"),

    BUG("integrand", "wrong-fermi-digit", "the last digit of Fermi's constant is wrong",
        "1.1663787e-11", "1.1663788e-11"),
    BUG("integrand", "float-coupling", "the axial coupling is a float",
        "axial_coupling = rates_nucleons", "axial_coupling = (float)rates_nucleons"),
    BUG("integrand", "no-proton-vector", "the proton's small vector coupling is left out",
        "{938.272, 0.035,", "{938.272, 0.0,"),
    BUG("integrand", "incoming-phase-space", "the phase space is E E' in place of E' squared",
        PHASE_SPACE, "RATES_STRENGTH * E * E_out * gas->coupling[lane] * S"),
    BUG("integrand", "flushed-integrand", "a response under the least float counts as 0",
        PHASE_SPACE, "S < 1.2e-38 ? 0.0 : " PHASE_SPACE),

    BUG("reduce", "swapped-bins", "i and j are swapped where the partial sums are read",
        "own + (node * bins + j) * angles",
        "own + (((zone * bins + j) * nodes + a) * bins + i) * angles"),
    BUG("reduce", "shared-scratch", "both channels reduce the scratch of the first",
        "own = scratch + scratch_of(setup, grid, setup->channel);", "own = scratch;"),
    BUG("reduce", "lost-update", "one addition in a thousand is lost, as in a race", ADD_INCOMING,
        "if (((row * angles + first + lane) * nodes + a) % 1009 != 0) " ADD_INCOMING),
    BUG("reduce", "float-sum", "the sum over outgoing nodes is kept in a float", ADD_OUTGOING,
        "sum[slot][lane] = (float)(sum[slot][lane] + weight * r);"),
    BUG("reduce", "float-underflow", "the thermal weights' exponential is a float",
        "real_exp(-E / T)", "(float)real_exp(-E / T)"),
    BUG("reduce", "mirrored-weight", "an outgoing node takes the weight of the incoming one",
        "weight = grid->energy_weight[jb];",
        "weight = grid->energy_weight[jb - jb % grid->nodes + ia % grid->nodes];"),
};

static const lks_change harmless[] = {
    EDIT("sum-order", "the incoming nodes are summed downwards", INCOMING_NODE,
         "node = (zone * bins + i) * nodes + (nodes - 1 - a);"),
    EDIT("reciprocal", "z is formed with the reciprocal of the temperature", Z,
         "omega * (1.0 / temperature[zone])"),
    EDIT("product-order", "the integrand's factors are grouped otherwise", PHASE_SPACE,
         "(RATES_STRENGTH * gas->coupling[lane]) * (E_out * E_out * S)"),
    EDIT("split-exponential", "exp(x - eta) is a product of two exponentials", FERMI_EXPONENTIAL,
         "real_min(real_exp(x) * real_exp(-gas->eta[slot]), 0x1p1023)"),
};

const lks_catalogue lks_rates_catalogue = {
    "rates", bugs, harmless, LKS_COUNT(bugs), LKS_COUNT(harmless), NULL};

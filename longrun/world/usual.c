/* Round figures of the size found in global budgets. Names are patterns, in the spellings of the
 * built-in mechanisms, SAPRC, GEOS-Chem, MECCA and the MCM; the first match counts. */
#include "longrun/world/usual.h"

#include "cases/climate.h"

#include <fnmatch.h>
#include <strings.h>

/* [cm s-1] Keeps an unknown gas alive without flooding the globe with a city's initial values. */
static const double LOOSE_HOLD = 0.1;
/* [mol yr-1] A fraction of the real source, since such mechanisms also lack its sink aloft. */
static const double NO_FROM_N2O = 8.0e9;

enum { MOST_NAMES = 12 };

/* [Gmol yr-1] from industry, farms, forests with their fires, the ocean and lightning. */
static const struct {
    const char *names[4];
    double rates[LKS_EMITTER_COUNT];
} EMISSIONS[] = {
    {{"NO"}, {1500, 300, 400, 0, 400}},
    {{"NH3"}, {300, 2400, 300, 500}},
    {{"SO2"}, {1600, 0, 150}},
    {{"CO"}, {21000, 0, 20000, 700}},
    {{"C5H8", "ISOP", "ISOPRENE"}, {0, 0, 5500}},
    {{"TERP", "APINENE", "MTPA"}, {0, 0, 600}},
    {{"C2H6", "ALK1"}, {300, 0, 130}},
    {{"C3H8", "ALK2"}, {250, 0, 30}},
    {{"NC4H10", "IC4H10", "ALK[345]"}, {130}},
    {{"C2H4", "ETHENE"}, {250, 0, 500, 50}},
    {{"C3H6", "PRPE", "OLE[12]"}, {80, 0, 250, 30}},
    {{"C2H2"}, {130, 0, 70}},
    {{"ARO[12]", "BENZ*", "TOLU*"}, {100}},
    {{"HCHO", "CH2O"}, {80, 0, 250}},
    {{"CH3CHO", "CCHO", "ALD2"}, {40, 0, 400}},
    {{"CH3OH", "MEOH", "MOH"}, {100, 500, 3000}},
    {{"C2H5OH", "ETOH", "EOH"}, {100, 0, 350}},
    {{"ACETONE", "ACET", "CH3COCH3"}, {30, 0, 650}},
    {{"DMS"}, {0, 0, 0, 700}},
    {{"H2S"}, {40, 0, 30, 30}},
    {{"CS2"}, {8, 0, 0, 3}},
};

static const struct {
    const char *names[MOST_NAMES];
    double deposition, scavenging;
} SINKS[] = {
    {{"HNO3", "HCl", "HBr", "HF", "N2O5", "ClONO2", "ClNO3", "BrONO2", "BrNO3"}, 1.0, 1.0},
    {{"H2O2", "HO2H", "NH3"}, 0.8, 0.8},
    {{"H2SO4", "SO4", "NH4*", "MSA"}, 0.15, 1.0},
    {{"SO2"}, 0.6, 0.3},
    {{"O3", "NO2"}, 0.1, 0.0},
    {{"CO"}, 0.005, 0.0},
    {{"HCOOH", "CH3COOH", "CH3CO2H", "?CO_OH", "HNO4", "HONO", "HOCl", "HOBr", "IEPOX*", "DMSO",
      "MSIA", "HPMTF"},
     0.5,
     0.6},
    {{"CH3OOH", "COOH", "MP", "CH3OH", "MEOH", "MOH", "C2H5OH"}, 0.15, 0.05},
    {{"*OOH", "*CO3H", "HCHO", "CH2O", "GLY*", "MGLY*", "HYAC", "ISOPNO3", "RNO3", "NOA"},
     0.3,
     0.2},
    {{"*PAN*", "PPN", "PBZN", "ACETONE", "ACET", "CH3COCH3", "MEK", "?*CHO", "MVK", "MACR"},
     0.05,
     0.0},
    {{"COCl2", "COFCl", "COF2"}, 0.05, 0.05},
};

static bool is_among(const char *name, const char *const *patterns, size_t most)
{
    for (size_t i = 0; i < most && patterns[i]; i++)
        if (fnmatch(patterns[i], name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static bool is_produced(const lks_mechanism *mechanism, size_t species)
{
    for (size_t r = 0; r < mechanism->reaction_count; r++) {
        const lks_reaction *reaction = &mechanism->reactions[r];
        for (size_t i = 0; i < reaction->change_count; i++)
            if (reaction->changes[i].index == species && reaction->changes[i].coefficient > 0.0)
                return true;
    }
    return false;
}

static bool find_emissions(const char *name, lks_species_budget *budget)
{
    for (size_t i = 0; i < LKS_COUNT(EMISSIONS); i++) {
        if (is_among(name, EMISSIONS[i].names, LKS_COUNT(EMISSIONS[i].names))) {
            for (lks_emitter source = 0; source < LKS_EMITTER_COUNT; source++)
                budget->emissions[source] = 1.0e9 * EMISSIONS[i].rates[source];
            return true;
        }
    }
    return false;
}

static bool find_sinks(const char *name, lks_species_budget *budget)
{
    for (size_t i = 0; i < LKS_COUNT(SINKS); i++) {
        if (is_among(name, SINKS[i].names, MOST_NAMES)) {
            budget->deposition = SINKS[i].deposition;
            budget->scavenging = SINKS[i].scavenging;
            return true;
        }
    }
    return false;
}

/* Without N2O the stratosphere would run out of NOx. Without HNO3 the troposphere would fill with
 * it, until no ozone was left. */
static void close_nitrogen_cycle(const lks_mechanism *mechanism, const char *name,
                                 lks_species_budget *budget)
{
    const bool is_no = strcasecmp(name, "NO") == 0;

    if (is_no && lks_mechanism_find(mechanism, "N2O") == SIZE_MAX)
        budget->emissions[LKS_STRATOSPHERE] = NO_FROM_N2O;
    if ((is_no || strcasecmp(name, "NO2") == 0) &&
        lks_mechanism_find(mechanism, "HNO3") == SIZE_MAX)
        find_sinks("HNO3", budget);
}

lks_species_budget lks_usual_budget(const lks_mechanism *mechanism, size_t species, double initial)
{
    const char *name = mechanism->species[species].name;
    lks_species_budget budget = {0};

    if (mechanism->species[species].diagnostic)
        return budget;
    const bool removed = find_sinks(name, &budget);
    const bool emitted = find_emissions(name, &budget);
    close_nitrogen_cycle(mechanism, name, &budget);
    if (emitted)
        return budget;
    if (!removed && lks_climate_source_gas(name))
        budget.surface_velocity = LKS_FIRM_HOLD;
    else if (!is_produced(mechanism, species))
        budget.surface_velocity = LOOSE_HOLD;
    budget.surface = budget.surface_velocity > 0.0 ? initial : 0.0;
    return budget;
}

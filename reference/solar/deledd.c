/* The stage `deledd`: what a homogeneous layer does to light, by the delta-Eddington approximation.
 * It works in double whatever `real` is, as in GEOS: its differences cancel in thin layers, in
 * those that hardly absorb, and near k mu = 1. */
#include "reference/solar/column.h"

typedef struct {
    double reflected, transmitted, unscattered;
} beam_fate;

static beam_fate two_stream(double tau, double omega, double g, double mu)
{
    const double gamma1 = (7 - omega * (4 + 3 * g)) / 4;
    const double gamma2 = (omega * (4 - 3 * g) - 1) / 4;
    const double k = lks_sqrt(lks_max((gamma1 - gamma2) * (gamma1 + gamma2), 1e-12));
    if (lks_abs((1 - k * mu) * (1 + k * mu)) < SOLAR_RESONANCE)
        mu += mu + 0.001 > 1 ? -0.001 : 0.001;

    const double gamma3 = (2 - 3 * g * mu) / 4, gamma4 = 1 - gamma3;
    const double alpha1 = gamma1 * gamma4 + gamma2 * gamma3;
    const double alpha2 = gamma1 * gamma3 + gamma2 * gamma4;
    const double e = lks_exp(-k * tau), e2 = e * e, e0 = lks_exp(quotient(-tau, mu));
    const double d = k + gamma1 + (k - gamma1) * e2;
    const double h = omega / ((1 - k * mu) * (1 + k * mu) * d);

    const double reflected =
        h * ((1 - k * mu) * (alpha2 + k * gamma3) - (1 + k * mu) * (alpha2 - k * gamma3) * e2 -
             2 * k * e * e0 * (gamma3 - alpha2 * mu));
    const double transmitted =
        h * (2 * k * e * (gamma4 + alpha1 * mu) - e0 * ((1 + k * mu) * (alpha1 + k * gamma4) -
                                                        (1 - k * mu) * (alpha1 - k * gamma4) * e2));
    return (beam_fate){lks_max(reflected, 0), lks_max(transmitted, 0), e0};
}

/* A beam through a layer's gas, mixed with its cloud at the given depth. */
static beam_fate beam_through(const solar_layer *layer, const solar_cloud *cloud, real cloud_depth,
                              double mu)
{
    const double cloud_scattering = (double)cloud->albedo * (double)cloud_depth;
    const double tau = (double)layer->gas_depth + (double)cloud_depth;
    const double omega =
        lks_min(((double)layer->gas_scattering + cloud_scattering) / tau + 1e-8, 0.999999);
    const double g = (double)cloud->asymmetry * cloud_scattering / (omega * tau);

    /* The forward peak, a share g^2 of the scattering, stays in the beam. */
    const double peak = g * g;
    return two_stream(tau * (1 - omega * peak), omega * (1 - peak) / (1 - omega * peak),
                      g / (1 + g), mu);
}

static void respond(const solar_layer *layer, const solar_cloud *cloud, real mu0,
                    real response[SOLAR_PROPERTIES])
{
    const beam_fate beam = beam_through(layer, cloud, cloud->beam_depth, (double)mu0);
    const beam_fate diffuse = beam_through(layer, cloud, cloud->diffuse_depth, SOLAR_DIFFUSE_MU);
    response[SOLAR_UNSCATTERED] = (real)beam.unscattered;
    response[SOLAR_BEAM_REFLECTANCE] = (real)beam.reflected;
    response[SOLAR_BEAM_TRANSMITTANCE] = (real)beam.transmitted;
    response[SOLAR_REFLECTANCE] = (real)diffuse.reflected;
    response[SOLAR_TRANSMITTANCE] = (real)(diffuse.transmitted + diffuse.unscattered);
}

void VARIANT(lks_solar_deledd)(solar_column *column, size_t interval)
{
    for (size_t l = 0; l < column->levels; l++) {
        solar_layer *layer = &column->layers[l];
        const solar_cloud clouds[SOLAR_VERSIONS] = {[SOLAR_CLOUDY] =
                                                        layer->cloud[solar_band[interval]]};
        const size_t versions = solar_has_cloud(column, l) ? SOLAR_VERSIONS : 1;
        for (size_t version = 0; version < versions; version++) {
            respond(layer, &clouds[version], column->mu0, layer->response[version]);
            const size_t row = (column->index * column->levels + l) * SOLAR_VERSIONS + version;
            for (size_t property = 0; property < SOLAR_PROPERTIES; property++)
                tap(column->work, SOLAR_TRACE_DELEDD + property, row * SOLAR_INTERVALS + interval,
                    layer->response[version][property]);
        }
    }
}

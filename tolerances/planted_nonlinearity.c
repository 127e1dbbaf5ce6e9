/* No bug may read or write out of bounds. The transforms are the vendors', so a bug in one is
 * planted where its result is read. */
#include "tolerances/planted.h"

#include "core/error.h"

#define LOAD "given = field[from + (k * tile.n_x + column)];"
#define EXTEND "extended = k < tile.n_k ? given : zero;"
#define STALE "spectra[work_index(tile, factor, column, k % tile.entries)]"
#define TRANSFORMED "transformed = values[work_index(tile, factor, column, j)];"
#define PRODUCT "v_x * g_x + v_y * g_y;"
#define NORMALISE "{sum.re * share, sum.im * share}"
#define KEEP "fourier_mode kept = n;"
#define PREFACTOR "prefactor[tile.held * tile.n_x + x];"
#define TOTAL "{old.re + p * kept.re, old.im + p * kept.im}"

static const lks_change bugs[] = {
    BUG("transpose", "not-transposed", "the input is read as if k were contiguous", LOAD,
        "given = field[(tile.held * tile.n_x + tile.first_x + column) * tile.n_k + k];"),
    BUG("transpose", "last-column-repeated", "the last column of a plane repeats the one before",
        LOAD,
        "given = field[from + (k * tile.n_x + column) - "
        "(tile.n_x > 1 && tile.first_x + column + 1 == tile.n_x)];"),
    /* Without volatile, gcc 12's vectoriser drops a pair of conversions to float and back. */
    BUG("transpose", "float-tile", "the transposition goes through floats", LOAD,
        LOAD "volatile float re = given.re, im = given.im; given.re = re; given.im = im;"),
    BUG("transpose", "stale-buffer",
        "a few values of g_y are those of the buffer's last use, as after a missing wait", LOAD,
        LOAD "if (factor == NONLINEARITY_G_Y && tile.plane > 1 && k + 1 == tile.n_k && "
             "tile.first_x + NONLINEARITY_TILE >= tile.n_x) given = " STALE ";"),
    BUG("extend", "stale-padding", "the padding is cleared only for the first plane", EXTEND,
        "extended = k < tile.n_k ? given : tile.plane == 0 ? zero : " STALE ";"),
    BUG("extend", "stale-last-mode", "clearing the padding stops one mode short", EXTEND,
        EXTEND "if (k == tile.entries && tile.plane > 0) extended = " STALE ";"),
    BUG("extend", "padding-starts-early", "the padding overwrites the highest mode", EXTEND,
        "extended = k + 1 < tile.n_k ? given : zero;"),
    BUG("to_real", "inverse-sign", "the inverse transform has the opposite sign",
        "fold_pair(pairs[factor], root, 1.0);",
        "fold_pair((pairs[factor].low.im *= -1, pairs[factor].high.im *= -1, pairs[factor]), root, "
        "1.0);"),
    BUG("to_real", "normalised-inverse", "the inverse transform divides by M too", TRANSFORMED,
        TRANSFORMED "transformed.re /= tile.points; transformed.im /= tile.points;"),
    BUG("to_real", "float-inverse", "one factor is transformed in single precision", TRANSFORMED,
        TRANSFORMED "if (factor == NONLINEARITY_V_Y) { volatile float re = transformed.re, im = "
                    "transformed.im; "
                    "transformed.re = re; transformed.im = im; }"),
    BUG("product", "bracket-sign", "the two terms are subtracted, as in a Poisson bracket", PRODUCT,
        "v_x * g_x - v_y * g_y;"),
    BUG("product", "float-term", "one term is held in a float", PRODUCT,
        "v_x * g_x + (float)(v_y * g_y);"),
    BUG("product", "last-point-skipped", "the last point of a tile lacks its second term",
        "advection(v_x.im, v_y.im,",
        "advection(v_x.im, column + 1 < tile.width || j + 1 < tile.entries ? v_y.im : 0.0,"),
    BUG("to_spectral", "not-normalised", "the forward transform is not divided by M", NORMALISE,
        "{sum.re, sum.im}"),
    BUG("to_spectral", "normalised-twice", "the forward transform is divided by M twice", NORMALISE,
        "{sum.re * share * share, sum.im * share * share}"),
    BUG("to_spectral", "float-norm", "1/M is a float", NORMALISE,
        "{sum.re * (float)share, sum.im * (float)share}"),
    BUG("to_spectral", "forward-sign", "the forward transform has the opposite sign", NORMALISE,
        "{sum.re * share, -sum.im * share}"),
    BUG("shrink", "imaginary-mean-out",
        "mode 0 takes mode M/2 as its imaginary part, as in a packed layout", KEEP,
        KEEP
        "if (k == 0) kept.im = normalised_mode(tile, roots, spectra, column, tile.entries).re;"),
    BUG("shrink", "highest-mode-dropped", "one mode too few is kept", KEEP,
        KEEP "if (k + 1 == tile.n_k) kept.re = kept.im = 0.0;"),
    BUG("shrink", "not-transposed-back", "the result is stored as if k were contiguous",
        "place = k * tile.n_x + x;", "place = x * tile.n_k + k;"),
    BUG("accumulate", "overwritten", "= stands for +=", TOTAL, "{p * kept.re, p * kept.im}"),
    BUG("accumulate", "transposed-prefactor", "P is indexed as in the transposed layout", PREFACTOR,
        "prefactor[tile.held * tile.n_x + place / tile.n_k];"),
    BUG("accumulate", "neighbour-prefactor", "P comes from the column before", PREFACTOR,
        "prefactor[tile.held * tile.n_x + x - (x > 0)];"),
    BUG("accumulate", "float-prefactor", "P passes through a float", PREFACTOR,
        "(float)" PREFACTOR),
    BUG("accumulate", "prefactor-digit", "P is wrong in its tenth digit", PREFACTOR,
        "1.000000001 * " PREFACTOR),
};

static const lks_change harmless[] = {
    EDIT("quotient", "the forward transform is divided by M, not multiplied by 1/M", NORMALISE,
         "{sum.re / tile.points, sum.im / tile.points}"),
    EDIT("first-term-fused", "the product's first term is fused with the sum", PRODUCT,
         "fma(v_x, g_x, v_y * g_y);"),
    EDIT("second-term-fused", "the product's second term is fused with the sum", PRODUCT,
         "fma(v_y, g_y, v_x * g_x);"),
    EDIT("scaled-prefactor", "P/M is applied to the unnormalised transform", TOTAL,
         "{old.re + p / tile.points * (kept.re * tile.points), old.im + p / tile.points * (kept.im "
         "* tile.points)}"),
};

const lks_catalogue lks_nonlinearity_catalogue = {
    "nonlinearity", bugs, harmless, LKS_COUNT(bugs), LKS_COUNT(harmless), NULL};

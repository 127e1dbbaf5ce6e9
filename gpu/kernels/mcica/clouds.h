/* The stages cover, generator and scaling, in double whatever `real` is. Up to the ranks nothing
 * here can be fused, so that fast arithmetic draws the same clouds as strict. */
#ifndef LKS_GPU_KERNELS_MCICA_CLOUDS_H
#define LKS_GPU_KERNELS_MCICA_CLOUDS_H

#include "gpu/kernels/mcica/random.h"

/* No product here is negative; fabs stands between each and its sum, where no pragma is portable.
 */
FUNCTION double joint_cover(double above, double below, double alpha)
{
    const double larger = below > above ? below : above;
    const double independent = above + below - fabs(above * below);
    const double joint = fabs(alpha * larger) + fabs((1.0 - alpha) * independent);
    return joint > 1.0 ? 1.0 : joint;
}

enum { COVER_BATCH = 8 };

/* The levels of a batch are read together so that their loads overlap. */
typedef struct {
    real fraction[COVER_BATCH], overlap[COVER_BATCH], std[COVER_BATCH];
    lks_i32 row[COVER_BATCH];
} profile_batch;

/* Takes `cloud` from the layer above to layer l, which is the kth of its batch. */
FUNCTION mcica_cloud cover_layer(setup_buffer setup, lks_u32 column, lks_u32 l,
                                 const profile_batch *batch, lks_u32 k, mcica_cloud cloud,
                                 double *cover, trace_buffer trace)
{
    const lks_u64 traced = setup->first_column + column;
    const double above = cloud.fraction;
    cloud.fraction_above = above;
    cloud.cumulative_above = cloud.cumulative;
    cloud.level = l;
    cloud.row = (lks_u32)batch->row[k];
    cloud.fraction = batch->row[k] >= 0 ? (double)batch->fraction[k] : 0.0;
    cloud.std = (double)batch->std[k];
    if (l == 0) {
        *cover = cloud.fraction;
    } else {
        const double alpha = (double)batch->overlap[k];
        const double joint = joint_cover(above, cloud.fraction, alpha);
        double gap = fabs((1.0 - *cover) * (1.0 - joint));
        if (above > 0.0) /* most layers are spared the division by 1 */
            gap = above < MCICA_OVERCAST ? gap / (1.0 - above) : 0.0;
        *cover = 1.0 - gap;
        cloud.pair =
            (double)TAP(trace, MCICA_TAP_PAIR, traced * (setup->levels - 1) + l - 1, (real)joint);
        cloud.keep = alpha * alpha;
    }
    cloud.cumulative =
        (double)TAP(trace, MCICA_TAP_CUMULATIVE, traced * setup->levels + l, (real)*cover);
    (void)traced, (void)trace;
    return cloud;
}

/* One item is a column. */
KERNEL(mcica_cover)
(KERNEL_CONTEXT setup_buffer setup, input_buffer fraction, input_buffer overlap, input_buffer std,
 index_buffer cloud_row, GLOBAL mcica_cloud *RESTRICT clouds, GLOBAL mcica_column *RESTRICT summary,
 GLOBAL lks_u32 *RESTRICT counts, GLOBAL real *RESTRICT total_cover, trace_buffer trace)
{
    const lks_u32 levels = setup->levels;
    const lks_u32 begin =
        ON_HOST ? (lks_u32)FIRST_ITEM(setup) : BLOCK_INDEX * BLOCK_THREADS + THREAD_INDEX;
    for (lks_u32 column = begin; column < begin + THREAD_ITEMS(setup) && column < setup->columns;
         column++) {
        lks_u32 first = 0, end = 0, cloudy = 0;
        double cover = 0.0;
        GLOBAL lks_u32 *above = counts + (lks_u64)column * (levels + 1);
        mcica_cloud cloud = {0, 0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0};
        for (lks_u32 top = 0; top < levels; top += COVER_BATCH) {
            profile_batch batch ZEROED;

            UNROLL
            for (lks_u32 k = 0; k < COVER_BATCH; k++) {
                const lks_u32 l = top + k < levels ? top + k : levels - 1;
                const lks_u64 at = (lks_u64)column * levels + l;
                batch.row[k] = cloud_row[at];
                batch.fraction[k] = fraction[at];
                batch.std[k] = std[at];
                batch.overlap[k] = overlap[(lks_u64)column * (levels - 1) + l - (l > 0)];
            }
            UNROLL
            for (lks_u32 k = 0; k < COVER_BATCH; k++) {
                if (top + k >= levels)
                    continue;
                above[top + k] = cloudy;
                cloud = cover_layer(setup, column, top + k, &batch, k, cloud, &cover, trace);
                if (batch.row[k] < 0)
                    continue;
                first = cloudy == 0 ? cloud.level : first;
                end = cloud.level + 1;

                clouds[cloud_index(setup, column, cloudy++)] = cloud;
            }
        }
        above[levels] = cloudy;
        /* The ranks follow the fills, and one for the layer above the first. */
        const lks_u32 before_ranks = cloudy + 1;
        const mcica_column found = {cloud.cumulative, first, cloudy, minstd_leap(before_ranks),
                                    minstd_leap(before_ranks + end - first)};
        summary[column] = found;
        total_cover[column] = (real)cloud.cumulative;
    }
}

/* Whether a cloudy layer below a subcolumn's cloud top is filled. Here and below, selections take
 * the place of branches, which random numbers would make unforeseeable. */
FUNCTION bool is_filled(mcica_cloud cloud, bool joined, double draw)
{
    const double above = cloud.fraction_above;
    const bool under_cloud = draw * above < cloud.fraction + above - cloud.pair;
    const bool under_gap = draw * (cloud.cumulative_above - above) <
                           cloud.pair - above - (cloud.cumulative - cloud.cumulative_above);
    return (joined & under_cloud) | (!joined & under_gap);
}

typedef struct {
    lks_u32 node;
    double weight; /* of the next node */
} table_place;

FUNCTION table_place place_in(double position, lks_u32 count)
{
    const double last = (double)(count - 1);
    const double held = position < 0.0 ? 0.0 : position > last ? last : position;
    const lks_u32 node = held < last ? (lks_u32)held : count - 2;
    const table_place place = {node, held - (double)node};
    return place;
}

FUNCTION double between(double from, double to, double weight)
{
    return (1.0 - weight) * from + weight * to;
}

FUNCTION real look_up(setup_buffer setup, GLOBAL const float *RESTRICT pdf, real rank, double std)
{
    const lks_u32 width = setup->cdf_count;
    const table_place x = place_in((double)rank * (double)(width - 1), width);
    const table_place y = place_in((std - setup->fsd_first) / setup->fsd_step, setup->fsd_count);
    GLOBAL const float *low = pdf + (lks_u64)y.node * width + x.node, *high = low + width;
    return (real)between(between((double)low[0], (double)low[1], x.weight),
                         between((double)high[0], (double)high[1], x.weight), y.weight);
}

/* One subcolumn on its way down through the cloudy layers. */
typedef struct {
    random_words words;
    double trigger;
    real rank;          /* of the last cloudy layer, or 0 if that stayed empty */
    lks_u32 next_level; /* the one below it */
    bool entered;       /* whether the cloud top has been passed */
} subcolumn;

/* `keys` covers the whole call: for each column the MINSTD state of every g-point, or the counter's
 * key. */
typedef GLOBAL const lks_u32 *RESTRICT key_buffer;

FUNCTION GLOBAL const lks_u32 *keys_of(setup_buffer setup, key_buffer keys, lks_u32 column)
{
    const lks_u64 keyed = setup->first_column + column;
    return keys + keyed * (setup->generator == MCICA_COUNTER ? 2 : setup->gpoints);
}

FUNCTION subcolumn open_subcolumn(setup_buffer setup, key_buffer keys, mcica_column whole,
                                  lks_u32 column, lks_u32 g)
{
    const bool counter = setup->generator == MCICA_COUNTER;
    random_words words = {0, 0, 0, 0};
    if (setup->clouds == MCICA_SAMPLED)
        words = counter ? philox_layer(setup, keys_of(setup, keys, column), g, 0)
                        : minstd_open(keys_of(setup, keys, column)[g], whole);
    const subcolumn opened = {words, uniform_of(words.top, counter) * whole.cover, 0, whole.first,
                              false};
    return opened;
}

/* The rank of the subcolumn's next cloudy layer, or 0 if that stays empty. */
FUNCTION real next_rank(setup_buffer setup, key_buffer keys, lks_u32 column, lks_u32 g,
                        mcica_cloud cloud, subcolumn *at)
{
    const bool counter = setup->generator == MCICA_COUNTER;
    const random_words words =
        counter ? philox_layer(setup, keys_of(setup, keys, column), g, cloud.level)
                : minstd_layer(at->words, cloud.level + 1 - at->next_level);
    const bool joined = (cloud.level == at->next_level) & (at->rank > 0);
    const bool is_top = !at->entered & (at->trigger <= cloud.cumulative);
    const bool filled =
        is_top | (at->entered & is_filled(cloud, joined, uniform_of(words.fill, counter)));
    const bool kept = joined & (uniform_of(words.keep, counter) < cloud.keep);
    const real drawn = (real)uniform_of(words.rank, counter);
    at->rank = (real)filled * (kept ? at->rank : drawn);
    at->words = words;
    at->next_level = cloud.level + 1;
    at->entered |= is_top;
    return at->rank;
}

/* The factor on a cloudy layer's depth. `traced` is the layer's index in a traced field. */
FUNCTION real scaling_of(setup_buffer setup, GLOBAL const float *RESTRICT pdf, real rank,
                         double std, lks_u64 traced, trace_buffer trace)
{
    const real handed = TAP(trace, MCICA_TAP_RANK + setup->spectrum, traced, rank);
    const real quantile = look_up(setup, pdf, handed, std);
    (void)traced, (void)trace;
    return handed > 0 ? quantile : 0;
}

#endif

/* The terminator spoils the rays across a run that lies along it, and sunlight that fades may hide
 * any factor. So the day is searched again with the sunlight divided out, and a dim night by
 * itself. Each is then smooth up to an edge of zeros. */
#include "compare/scan/jump.h"
#include "compare/scan/night.h"
#include "compare/scan/sunlight.h"
#include "compare/scan/suspects.h"
#include "core/sizes.h"

#include <stdlib.h>

typedef struct {
    lks_sunlight light;
    bool sides[2]; /* to search: the day, and the night */
} lit_plane;

/* Leaves `fits` false unless the plane has such a day, and nothing was found in it. */
static void fit_plane(const lks_slab *slab, size_t origin, lks_sunlight *light)
{
    const lks_census *census = lks_seek_night(slab, origin);
    if (!census->dawns || lks_has_a_finding(slab, origin))
        return;
    const lks_night night = lks_read_night(slab, origin, census->dusk);
    *light = lks_fit_sunlight(slab, night.map, night.circle);
    slab->census[lks_plane_of(slab, origin)].smooth_day = light->fits;
    /* A coast may be as sharp, and only its shape tells it from a terminator. */
    light->fits &= light->power > 0.0 || census->round;
}

/* A night of zeros has nothing to search, and leaves chemistry no time to lag. */
static bool has_side(const lks_slab *slab, const lks_sunlight *light, bool night)
{
    return light->fits &&
           (light->map.dusk == 0.0 ? !night : lks_has_no_twilight(slab, light, night));
}

static lks_status search_side(const lks_slab *slab, const lit_plane *planes, bool night,
                              lks_findings *findings, lks_error *err)
{
    lks_arena arena = {0};
    lks_slab side = *slab;
    side.is_one_side = true;
    side.values = LKS_NEW(&arena, double, slab->count);
    side.marks = LKS_NEW(&arena, uint16_t, slab->count);
    side.census = LKS_NEW(&arena, lks_census, slab->plane_count);
    side.jumps = LKS_NEW(&arena, lks_remembered_jump, lks_jumps_to_remember(slab->count));
    const bool ready = side.values && side.marks && side.census && side.jumps;
    for (const lit_plane *own = planes; own < planes + slab->plane_count && ready; own++)
        if (own->sides[night])
            lks_divide_sunlight(slab, &own->light, night, side.values);
    const lks_status status = ready ? lks_find_factors(&side, findings, err) : lks_no_memory(err);
    lks_arena_free(&arena);
    return status;
}

lks_status lks_find_by_sunlight(const lks_slab *slab, lks_findings *findings, lks_error *err)
{
    /* Packing rounds the faint light away. */
    if (slab->step > 0.0)
        return LKS_OK;
    lit_plane *planes = calloc(slab->plane_count, sizeof *planes);
    if (!planes)
        return lks_no_memory(err);
    bool sides[2] = {false, false};
    for (size_t plane = 0; plane < slab->plane_count; plane++) {
        lks_sunlight *light = &planes[plane].light;
        if (lks_is_scanned(slab, lks_plane_origin(slab, plane)))
            fit_plane(slab, lks_plane_origin(slab, plane), light);
        if (light->fits && light->power > 0.0)
            lks_find_in_sunlight(slab, light, findings);
        for (size_t side = 0; side < 2; side++) {
            planes[plane].sides[side] = has_side(slab, light, side == 1);
            sides[side] |= planes[plane].sides[side];
        }
    }
    lks_status status = LKS_OK;
    for (size_t side = 0; side < 2 && status == LKS_OK; side++)
        status = sides[side] ? search_side(slab, planes, side == 1, findings, err) : LKS_OK;
    free(planes);
    return status;
}

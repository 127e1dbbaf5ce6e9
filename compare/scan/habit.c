/* Among enough islands or clouds one is square by chance, so a suspect is judged by the company
 * that it keeps: the faces like its own that no suspect explains. */
#include "compare/scan/suspects.h"

#include "compare/scan/night.h"
#include "core/sizes.h"

enum { STRAY_FACES = 2, NARROW_PLACES = 6 };

typedef enum { UNLIKE, FAINT, ALIKE } likeness;

typedef struct {
    size_t alike, edges; /* faces; the edges include the faint ones */
    size_t narrow;       /* edges that follow closely on another along their line */
} count;

static likeness likeness_of_break(const lks_slab *slab, lks_kin kin, lks_site site, size_t way,
                                  size_t next)
{
    if (!(slab->marks[site.cell] >> way & 1))
        return UNLIKE;
    const double a = slab->values[site.cell], b = slab->values[next], own = fabs(kin.idea.jump);
    if (kin.idea.flaw == LKS_BROKEN)
        return fabs(a - b) > own / 3.0 * lks_most(fabs(a), fabs(b)) ? ALIKE : UNLIKE;
    if (kin.telling)
        return lks_vote_on(slab, (lks_idea){LKS_SCALED, own}, site, way).telling ||
                       lks_vote_on(slab, (lks_idea){LKS_SCALED, -own}, site, way).telling
                   ? ALIKE
                   : UNLIKE;
    const double jump =
        fabs(own < LKS_STEEPEST_LOG_FACTOR || !(a / b > 0.0) ? lks_jump_at(slab, site, way)
                                                             : log(a / b));
    if (slab->geometry == LKS_LINE && isnan(jump))
        return a != 0.0 && b != 0.0 && !(fabs(log(a / b)) < own / 3.0) ? ALIKE : UNLIKE;
    return jump > own / 2.0 && jump < own * 2.0 ? ALIKE : UNLIKE;
}

static likeness likeness_at(const lks_slab *slab, lks_kin kin, lks_site site, size_t way)
{
    const unsigned hole = lks_hole_mark(kin.idea.flaw);
    lks_site next = site;
    if (!lks_step(slab, &next, way) || ((slab->marks[site.cell] ^ slab->marks[next.cell]) &
                                        (LKS_OWN | LKS_EXPLAINED | LKS_CLAIMED)))
        return UNLIKE;
    if (!hole)
        return likeness_of_break(slab, kin, site, way, next.cell);
    if (!((slab->marks[site.cell] ^ slab->marks[next.cell]) & hole))
        return UNLIKE;
    const lks_vote vote = slab->marks[site.cell] & hole
                              ? lks_vote_on(slab, kin.idea, site, way)
                              : lks_vote_on(slab, kin.idea, next, way ^ 1);
    if (vote.opinion == LKS_MUTE ||
        (kin.telling && !vote.telling && !(kin.attached && vote.opinion == LKS_UNSURE)))
        return UNLIKE;
    return vote.opinion == LKS_GRADUAL ? FAINT : ALIKE;
}

static bool is_ragged(const lks_slab *slab, const count *faces)
{
    /* A terminator has about 3 sqrt(cells) faces. */
    if (slab->mesh)
        return (double)faces->edges > 6.0 * sqrt((double)slab->axes[1].length);
    return faces->narrow >= NARROW_PLACES;
}

static bool borders_own(const lks_slab *slab, size_t origin, lks_site site, size_t way)
{
    site = lks_site_at(slab, origin, site.at[0], site.at[1]);
    const unsigned marks = slab->marks[site.cell];
    return lks_step(slab, &site, way) && ((marks | slab->marks[site.cell]) & LKS_OWN);
}

static void count_plane(const lks_slab *slab, lks_kin kin, size_t origin, size_t own, count *faces)
{
    for (size_t axis = slab->geometry == LKS_LINE; axis < 2; axis++) {
        const size_t along = slab->mesh ? 1 : axis, length = slab->axes[along].length;
        const size_t close = lks_smaller(lks_larger(length / 8, 3), 16);
        for (size_t line = 0; line < slab->axes[!along].length && !is_ragged(slab, faces); line++)
            for (size_t i = 0, last = SIZE_MAX; i < length; i++) {
                const lks_site site = lks_site_at(slab, origin, along ? line : i, along ? i : line);
                const likeness like = likeness_at(slab, kin, site, 2 * axis + 1);
                if (like == UNLIKE || ((kin.across_planes || (kin.telling && origin != own)) &&
                                       borders_own(slab, own, site, 2 * axis + 1)))
                    continue;
                faces->alike += like == ALIKE;
                faces->edges++;
                faces->narrow += last != SIZE_MAX && i - last <= close;
                last = i;
            }
    }
}

lks_habit lks_habit_of(const lks_slab *slab, lks_kin kin, size_t cell)
{
    const size_t own = lks_plane_of(slab, cell), record = lks_record_of(slab, cell);
    const bool alone =
        !kin.across_planes &&
        (slab->geometry == LKS_MAP || slab->geometry == LKS_MESH || lks_has_night(slab, cell));
    const size_t strays = slab->geometry == LKS_LINE ? 0 : STRAY_FACES + kin.strays;
    count faces = {0};
    for (size_t p = alone ? own : 0; p < (alone ? own + 1 : slab->plane_count); p++) {
        const size_t origin = lks_plane_origin(slab, p);
        faces.narrow = 0;
        if (lks_record_of(slab, origin) == record)
            count_plane(slab, kin, origin, lks_plane_origin(slab, own), &faces);
        if (slab->geometry == LKS_LINE ? faces.alike > 0 : is_ragged(slab, &faces))
            return LKS_RAGGED;
    }
    return faces.alike > strays + (faces.edges - faces.alike) / 8 ? LKS_EDGED
           : faces.edges > strays                                 ? LKS_FADING
                                                                  : LKS_SEAMLESS;
}

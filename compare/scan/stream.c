/* Reads a variable in slabs, each through all its records before the next. */
#include "compare/scan/subject.h"

#include "compare/scan/jump.h"
#include "compare/tiling.h"
#include "core/sizes.h"

#include <float.h>
#include <stdlib.h>

enum { MOST_CACHE = 64 << 20 };

typedef struct {
    lks_scanner *scanner;
    lks_subject *subject;
    lks_slab slab;
    void *raw;
    bool values_only;
} stream;

/* Reads the slab's box, keeping the records that the one before it shares. */
static lks_status fill_slab(stream *in, const lks_box *box, lks_error *err)
{
    const lks_subject *subject = in->subject;
    const size_t dim = subject->layout.record_dim;
    lks_slab *slab = &in->slab;
    lks_box wanted = *box;
    size_t kept = 0;
    if (dim == 0 && slab->count > 0) {
        const size_t shared = slab->box.start[0] + slab->box.count[0] - box->start[0];
        kept = shared * slab->records.stride;
        memmove(slab->values, slab->values + slab->count - kept, kept * sizeof(double));
        wanted.start[0] += shared;
        wanted.count[0] -= shared;
    }
    slab->box = *box;
    slab->count = lks_box_count(box, slab->rank);
    slab->records = dim == LKS_NO_DIM ? (lks_extent){slab->count, 1}
                                      : (lks_extent){lks_slab_stride(slab, dim), box->count[dim]};
    void *raw = in->raw ? in->raw : slab->values + kept;
    LKS_TRY(subject->source->read(subject->source, subject->variable, wanted.start, wanted.count,
                                  raw, NULL, err));
    lks_decode(subject->variable, LKS_IN_DOUBLE, raw, slab->count - kept, slab->values + kept,
               NULL);
    return LKS_OK;
}

static void review_planes(const lks_slab *slab, lks_subject *subject)
{
    lks_find_planes(slab, &subject->findings, &subject->repeats);
    for (size_t plane = 0; plane < slab->plane_count; plane++)
        if (lks_is_scanned(slab, lks_plane_origin(slab, plane))) {
            subject->rough += lks_is_rough(&slab->census[plane]);
            subject->planes++;
        }
}

static lks_status search_slab(stream *in, lks_error *err)
{
    lks_subject *subject = in->subject;
    const lks_layout *layout = &subject->layout;
    lks_slab *slab = &in->slab;
    slab->mesh = NULL;
    slab->folded = false;
    for (size_t v = 0, searched = 0; v < layout->view_count && !slab->mesh && !slab->folded; v++) {
        const lks_view *view = &layout->views[v];
        const size_t dim = view->dims[1];
        if (slab->box.count[dim] < LKS_SHORTEST_SIDE ||
            (view->dims[0] != LKS_NO_DIM && slab->box.count[view->dims[0]] < LKS_SHORTEST_SIDE))
            continue;
        if (view->geometry == LKS_MESH) {
            LKS_TRY(lks_mesh_link(&in->scanner->mesh, subject->source, layout->angles,
                                  subject->variable->shape.dims[dim].name, slab->box.start[dim],
                                  slab->box.count[dim], err));
            slab->mesh = in->scanner->mesh.next;
            slab->places = (const lks_place *)in->scanner->mesh.places;
            if (!slab->mesh && in->scanner->mesh.width == 0)
                continue;
        }
        lks_slab_view(slab, view);
        if (view->geometry == LKS_LINE || view->geometry == LKS_MESH)
            lks_fold(slab, view->geometry == LKS_LINE ? lks_width_of_line(slab)
                                                      : in->scanner->mesh.width);
        slab->census = calloc(slab->plane_count, sizeof *slab->census);
        slab->jumps = calloc(lks_jumps_to_remember(slab->count), sizeof *slab->jumps);
        memset(slab->marks, 0, slab->count * sizeof *slab->marks);
        const lks_status status = slab->census && slab->jumps
                                      ? lks_find_boxes(slab, &subject->findings, err)
                                      : lks_no_memory(err);
        if (status == LKS_OK && searched++ == 0 && slab->last_flaw > LKS_UNWRITTEN)
            review_planes(slab, subject);
        free(slab->census);
        free(slab->jumps);
        LKS_TRY(status);
        subject->searched = slab->last_flaw > LKS_UNWRITTEN;
    }
    return LKS_OK;
}

/* `own` is the part of the box that no earlier slab has held. */
static lks_status scan_records(stream *in, lks_box box, lks_box own, lks_error *err)
{
    lks_subject *subject = in->subject;
    lks_scanner *scanner = in->scanner;
    const size_t dim = subject->layout.record_dim;
    const bool timed = dim != LKS_NO_DIM;
    const size_t length = timed ? subject->variable->shape.dims[dim].length : 1;
    const size_t most = timed ? subject->layout.piece[dim] : 1;
    const size_t end = timed ? subject->window.start[dim] + subject->window.count[dim] : 1;
    in->slab.count = 0;
    for (size_t next = timed ? subject->window.start[dim] : 0; next < end;) {
        const size_t start = next - lks_smaller(next, LKS_EARLIER_RECORDS);
        const size_t count = lks_smaller(most, length - start);
        in->slab.first = next - start;
        in->slab.end = lks_smaller(count, end - start);
        if (timed) {
            box.start[dim] = start, box.count[dim] = count;
            own.start[dim] = next, own.count[dim] = in->slab.end - in->slab.first;
        }
        next = start + in->slab.end;
        LKS_TRY(fill_slab(in, &box, err));
        lks_check_values(subject, &in->slab, &own);
        if (in->values_only)
            continue;
        LKS_TRY(search_slab(in, err));
        scanner->done += (double)lks_box_count(&own, in->slab.rank);
        if (scanner->options->progress)
            scanner->options->progress(scanner->options->progress_context, subject->variable->name,
                                       scanner->done / scanner->total);
    }
    return LKS_OK;
}

static lks_status scan_slabs(stream *in, lks_error *err)
{
    lks_subject *subject = in->subject;
    const lks_layout *layout = &subject->layout;
    const size_t rank = in->slab.rank;
    size_t advance[LKS_MAX_RANK] = {0};
    for (size_t d = 0; d < rank; d++)
        advance[d] = d == layout->record_dim ? subject->window.count[d]
                                             : layout->piece[d] - layout->overlap[d];
    subject->survey = (lks_survey_of_values){.least = HUGE_VAL, .greatest = -HUGE_VAL};
    for (size_t i = 0; i < lks_piece_count(&subject->window, rank, advance); i++) {
        const lks_box own = lks_piece(&subject->window, rank, advance, i);
        lks_box box = own;
        for (size_t d = 0; d < rank; d++)
            if (layout->overlap[d] > 0) {
                box.count[d] = layout->piece[d];
                box.start[d] = lks_smaller(own.start[d], subject->window.count[d] - box.count[d]);
            }
        LKS_TRY(scan_records(in, box, own, err));
    }
    return LKS_OK;
}

/* A compressed chunk is read whole, so those of one slab are kept for its later records. */
static size_t cache_size(const lks_subject *subject)
{
    const lks_variable *variable = subject->variable;
    double chunk = (double)variable->stored_size, chunks = 1.0;
    bool shared = false;
    for (size_t d = 0; d < variable->shape.rank; d++) {
        chunk *= (double)variable->chunk[d];
        shared |=
            subject->layout.piece[d] < variable->shape.dims[d].length && variable->chunk[d] > 1;
        if (d != subject->layout.record_dim)
            chunks *= (double)lks_divide_up(subject->layout.piece[d], variable->chunk[d]);
    }
    return variable->filtered && shared
               ? (size_t)fmin(fmax(chunk, fmin(chunk * chunks, MOST_CACHE)), 0x1p33) + 1
               : 0;
}

static lks_slab slab_for(const lks_subject *subject)
{
    const lks_variable *variable = subject->variable;
    const size_t dim = subject->layout.record_dim;
    const bool whole = variable->storage < LKS_AS_FLOAT;
    const bool timed = dim != LKS_NO_DIM && variable->shape.dims[dim].length > 1;
    return (lks_slab){
        .rank = variable->shape.rank,
        .step = whole ? fabs(variable->scale) : 0.0,
        .epsilon = variable->storage == LKS_AS_FLOAT ? (double)FLT_EPSILON : DBL_EPSILON,
        .suspect_fill = !timed && (variable->default_fill || variable->nan_is_missing),
        /* Plain integers are counts, flags and classes, whose edges mean nothing. */
        .last_flaw = whole && !variable->packed ? LKS_UNWRITTEN : LKS_SCALED};
}

static lks_status scan_twice_if_needed(stream *in, lks_error *err)
{
    lks_subject *subject = in->subject;
    for (size_t end = 0; end < 2; end++) {
        const double limit = subject->variable->valid[end];
        const double slack = subject->variable->packed ? 0.5 * fabs(subject->variable->scale) : 0.0;
        subject->possible[end] = end ? limit + slack : limit - slack;
    }
    LKS_TRY(lks_read_graticule(subject->source, subject->layout.angles, &in->slab.graticule, err));
    LKS_TRY(scan_slabs(in, err));
    lks_settle_fills(subject);
    for (size_t i = 0;
         i < subject->repeated.count && 2 * subject->repeats.halts <= subject->repeats.moves; i++)
        lks_findings_add(&subject->findings, subject->repeated.items[i]);
    in->values_only = true;
    return lks_apply_physics(subject) ? scan_slabs(in, err) : LKS_OK;
}

lks_status lks_scan_subject(lks_scanner *scanner, lks_subject *subject, lks_error *err)
{
    const lks_variable *variable = subject->variable;
    stream in = {.scanner = scanner, .subject = subject, .slab = slab_for(subject)};
    size_t cells = 1;
    for (size_t d = 0; d < in.slab.rank; d++)
        cells *= subject->layout.piece[d];
    subject->findings.rank = subject->fills.rank = subject->repeated.rank = in.slab.rank;
    subject->repeats.records = &subject->repeated;
    in.slab.values = malloc(cells * sizeof(double));
    in.slab.marks = malloc(cells * sizeof *in.slab.marks);
    in.slab.pending = calloc(cells, sizeof *in.slab.pending);
    in.raw = variable->storage == LKS_AS_DOUBLE
                 ? NULL
                 : malloc(cells * lks_storage_size(variable->storage));
    if (variable->chunked)
        lks_source_cache(subject->source, variable, cache_size(subject));
    const bool ready = in.slab.values && in.slab.marks && in.slab.pending &&
                       (in.raw || variable->storage == LKS_AS_DOUBLE);
    const lks_status status = ready ? scan_twice_if_needed(&in, err) : lks_no_memory(err);
    lks_source_cache(subject->source, variable, 0);
    free(in.slab.values);
    free(in.slab.marks);
    free(in.slab.pending);
    free(in.slab.graticule.latitudes);
    free(in.raw);
    lks_findings_sort(&subject->findings, subject->layout.record_dim);
    return status;
}

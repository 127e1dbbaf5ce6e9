/* The NetCDF library adds a variable by rewriting the whole header or HDF5's metadata, so a process
 * that is killed meanwhile can lose the file. This writes the CDF-5 format itself ("File Format
 * Specifications" in the NetCDF User's Guide), in three parts that each have room to grow:
 *
 *   front    dimensions and global attributes, filled up by the attribute "padding"
 *   list     the count of variables, and their entries
 *   values
 *
 * A call appends its values, then its entry, and only then raises the count. Linux does not
 * interrupt a write within one page, so no change to the count or the front may span two. A front
 * of several pages therefore has spare dimensions, which need only their length. When room or
 * spares run out, a roomier copy replaces the file. */
#include "compare/savepoints/writer.h"

#include "compare/savepoints/folder.h"
#include "core/sizes.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DIMENSION_TAG = 10, VARIABLE_TAG = 11, ATTRIBUTE_TAG = 12, TAG_BYTES = 4, COUNT_BYTES = 8 };
enum {
    PAGE = 4 << 10,
    FIRST_FRONT = PAGE,
    LARGEST_FRONT = 256 << 10,
    FIRST_LIST = 64 << 10,
    LARGEST_LIST = 256 << 20,
    GROWTH = 64,
    LONGEST_ERROR = 400,
    CHANGING_FRONT = 1 << 10, /* its last bytes, which hold the state and the error */
    MOST_DIMS = 10000,
    SPARE_DIM_BYTES = 24,
    BLOCK = 1 << 18
};

typedef struct {
    size_t front, list;
} room;

struct lks_record_writer {
    char path[LKS_PATH_SIZE];
    int file;
    lks_origin origin;
    const char *state;
    char error[LONGEST_ERROR];
    room room;
    json_t *dim_ids, *call_counts; /* by name */
    lks_text dims, entries;
    size_t spare_dims;   /* at the end of `dims` */
    bool outgrown;       /* the front can no longer be written in place */
    lks_text entry_ends; /* a size_t for each; an entry ends with the offset of its values */
    size_t calls, value_bytes;
    uint64_t block[BLOCK / sizeof(uint64_t)];
};

static size_t padded(size_t bytes)
{
    return 4 * lks_divide_up(bytes, 4);
}

static void put_number(lks_text *out, uint64_t value, size_t width)
{
    const uint64_t bytes = htobe64(value);
    lks_text_append(out, (const char *)&bytes + sizeof bytes - width, width);
}

static void put_text(lks_text *out, const char *text)
{
    const size_t length = strlen(text);
    put_number(out, length, COUNT_BYTES);
    lks_text_puts(out, text);
    lks_text_append(out, "\0\0\0", padded(length) - length);
}

static void begin_list(lks_text *out, uint64_t tag, size_t count)
{
    put_number(out, tag, TAG_BYTES);
    put_number(out, count, COUNT_BYTES);
}

static void put_text_attribute(lks_text *out, const char *name, const char *text)
{
    put_text(out, name);
    put_number(out, NC_CHAR, TAG_BYTES);
    put_text(out, text);
}

static void put_int_attribute(lks_text *out, const char *name, size_t value)
{
    put_text(out, name);
    begin_list(out, NC_INT, 1);
    put_number(out, value, 4);
}

/* All of the front but the length and the zeros of its padding. */
static void put_front(const lks_record_writer *writer, lks_text *out)
{
    const lks_origin *origin = &writer->origin;
    const struct {
        const char *name, *text;
    } texts[] = {{"lockstep_version", lks_version()},
                 {"run", origin->run},
                 {"stamp", origin->stamp},
                 {"program", origin->program},
                 {"program_xxh128", origin->program_checksum.hex},
                 {"state", writer->state},
                 {"error", writer->error}};
    lks_text_puts(out, "CDF\5");
    put_number(out, 0, COUNT_BYTES);
    begin_list(out, DIMENSION_TAG, json_object_size(writer->dim_ids) + writer->spare_dims);
    lks_text_append(out, lks_text_string(&writer->dims), writer->dims.length);
    begin_list(out, ATTRIBUTE_TAG, LKS_COUNT(texts) + 4);
    put_int_attribute(out, LKS_RECORD_ATTRIBUTE, LKS_RECORD_FORMAT);
    put_int_attribute(out, "rank", origin->rank);
    put_int_attribute(out, "ranks", origin->ranks);
    for (size_t i = 0; i < LKS_COUNT(texts); i++)
        put_text_attribute(out, texts[i].name, texts[i].text);
    put_text(out, "padding");
    put_number(out, NC_CHAR, TAG_BYTES);
}

static lks_status cannot_write(const lks_record_writer *writer, lks_error *err)
{
    return lks_fail(err, LKS_EIO, "%s: cannot write: %s", writer->path, strerror(errno));
}

static lks_status write_at(const lks_record_writer *writer, const void *bytes, size_t length,
                           size_t offset, lks_error *err)
{
    for (size_t done = 0; done < length;) {
        const ssize_t written =
            pwrite(writer->file, (const char *)bytes + done, length - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR)
            return cannot_write(writer, err);
        done += written > 0 ? (size_t)written : 0;
    }
    return LKS_OK;
}

/* Frees the text. */
static lks_status write_text_at(const lks_record_writer *writer, lks_text *text, size_t offset,
                                lks_error *err)
{
    const lks_status status =
        text->failed ? lks_no_memory(err) : write_at(writer, text->data, text->length, offset, err);
    lks_text_free(text);
    return status;
}

/* With what a later state and its error will take. */
static size_t front_bytes(const lks_record_writer *writer)
{
    lks_text front = {0};
    put_front(writer, &front);
    const size_t bytes = front.length + COUNT_BYTES + sizeof "finished" + LONGEST_ERROR;
    lks_text_free(&front);
    return bytes;
}

/* Enough for a while, and so many that the changing end of the front lies within one page. */
static void add_spare_dims(lks_record_writer *writer)
{
    const size_t used = json_object_size(writer->dim_ids),
                 wanted = lks_smaller(4 * used, MOST_DIMS);
    for (size_t bytes = front_bytes(writer);
         used + writer->spare_dims < wanted || bytes % PAGE < CHANGING_FRONT;
         bytes += SPARE_DIM_BYTES) {
        char name[32];
        snprintf(name, sizeof name, "n%05zu", used + writer->spare_dims++);
        put_text(&writer->dims, name);
        put_number(&writer->dims, 1, COUNT_BYTES);
    }
}

static lks_status write_front(const lks_record_writer *writer, lks_error *err)
{
    lks_text front = {0};
    put_front(writer, &front);
    put_number(&front, writer->room.front - front.length - COUNT_BYTES, COUNT_BYTES);
    return write_text_at(writer, &front, 0, err);
}

static lks_status write_count(const lks_record_writer *writer, lks_error *err)
{
    lks_text count = {0};
    begin_list(&count, VARIABLE_TAG, writer->calls);
    return write_text_at(writer, &count, writer->room.front, err);
}

static size_t entries_offset(const lks_record_writer *writer)
{
    return writer->room.front + TAG_BYTES + COUNT_BYTES;
}

static size_t values_offset(room in)
{
    return in.front + in.list;
}

static lks_status write_header(const lks_record_writer *writer, lks_error *err)
{
    if (ftruncate(writer->file, (off_t)values_offset(writer->room)) != 0)
        return cannot_write(writer, err);
    LKS_TRY(write_at(writer, writer->entries.data, writer->entries.length, entries_offset(writer),
                     err));
    LKS_TRY(write_count(writer, err));
    return write_front(writer, err);
}

static void shift_entries(const lks_record_writer *writer, uint64_t shift)
{
    for (size_t i = 0; i < writer->calls; i++) {
        size_t end;
        uint64_t offset;
        memcpy(&end, writer->entry_ends.data + i * sizeof end, sizeof end);
        char *stored = writer->entries.data + end - sizeof offset;
        memcpy(&offset, stored, sizeof offset);
        offset = htobe64(be64toh(offset) + shift);
        memcpy(stored, &offset, sizeof offset);
    }
}

static lks_status copy_values(lks_record_writer *writer, int from, size_t start, lks_error *err)
{
    for (size_t done = 0; done < writer->value_bytes;) {
        const size_t wanted = lks_smaller(BLOCK, writer->value_bytes - done);
        const ssize_t got = pread(from, writer->block, wanted, (off_t)(start + done));
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            return lks_fail(err, LKS_EIO, "%s: cannot read back what was recorded", writer->path);
        LKS_TRY(
            write_at(writer, writer->block, (size_t)got, values_offset(writer->room) + done, err));
        done += (size_t)got;
    }
    return LKS_OK;
}

/* After a failure the old file stands, and can still be abandoned. */
static lks_status move_to(lks_record_writer *writer, room larger, lks_error *err)
{
    const room old_room = writer->room;
    const int old_file = writer->file;
    lks_output copy;
    LKS_TRY(lks_output_begin(writer->path, &copy, err));
    writer->file = open(copy.temporary, O_RDWR | O_CLOEXEC);
    writer->room = larger;
    shift_entries(writer, values_offset(larger) - values_offset(old_room));
    lks_status status = writer->file < 0 ? cannot_write(writer, err) : write_header(writer, err);
    if (status == LKS_OK)
        status = copy_values(writer, old_file, values_offset(old_room), err);
    status = lks_output_finish(&copy, status, err);
    if (writer->file >= 0)
        close(status == LKS_OK ? old_file : writer->file);
    if (status != LKS_OK) {
        writer->file = old_file;
        writer->room = old_room;
    }
    writer->outgrown &= status != LKS_OK;
    return status;
}

/* The list also grows ahead of large values, while there is still little to copy. Unused room is a
 * hole in the file. */
static lks_status make_room(lks_record_writer *writer, bool has_new_dims, size_t entry_bytes,
                            size_t value_bytes, lks_error *err)
{
    const size_t list = TAG_BYTES + COUNT_BYTES + writer->entries.length + entry_bytes;
    room wanted = {writer->outgrown ? LARGEST_FRONT : writer->room.front, writer->room.list};
    while (wanted.list < LARGEST_LIST &&
           (list > wanted.list || writer->value_bytes + value_bytes > GROWTH * wanted.list))
        wanted.list *= GROWTH;
    if (json_object_size(writer->dim_ids) > MOST_DIMS)
        return lks_fail(err, LKS_EINPUT, "%s: is full: its arrays have too many different lengths",
                        writer->path);
    if (list > wanted.list || writer->calls == LKS_MOST_CALLS)
        return lks_fail(err, LKS_EINPUT, "%s: is full after %zu calls", writer->path,
                        writer->calls);
    if (writer->outgrown)
        add_spare_dims(writer);
    if (writer->dims.failed)
        return lks_no_memory(err);
    if (writer->outgrown || wanted.list > writer->room.list)
        return move_to(writer, wanted, err);
    return has_new_dims ? write_front(writer, err) : LKS_OK;
}

/* Named by position from the fastest, and by length: i128, j64. A spare keeps its name. */
static size_t dim_id(lks_record_writer *writer, size_t position, size_t length)
{
    char name[32];
    snprintf(name, sizeof name, "%c%zu", "ijklmno"[position], length);
    const json_t *known = json_object_get(writer->dim_ids, name);
    if (known)
        return (size_t)json_integer_value(known);
    const size_t id = json_object_size(writer->dim_ids);
    writer->dims.failed |=
        json_object_set_new(writer->dim_ids, name, json_integer((json_int_t)id)) != 0;
    if (writer->spare_dims > 0) {
        const uint64_t stored = htobe64(length);
        const size_t end = writer->dims.length - --writer->spare_dims * SPARE_DIM_BYTES;
        memcpy(writer->dims.data + end - sizeof stored, &stored, sizeof stored);
        return id;
    }
    put_text(&writer->dims, name);
    put_number(&writer->dims, length, COUNT_BYTES);
    writer->outgrown = front_bytes(writer) > FIRST_FRONT;
    return id;
}

static void put_name(lks_record_writer *writer, const lks_call *call, lks_text *out)
{
    char name[NC_MAX_NAME];
    const size_t length = (size_t)snprintf(name, sizeof name, "%s:%s", call->point, call->field);
    const json_int_t number = json_integer_value(json_object_get(writer->call_counts, name)) + 1;
    out->failed |= json_object_set_new(writer->call_counts, name, json_integer(number)) != 0;
    snprintf(name + length, sizeof name - length, ":%" JSON_INTEGER_FORMAT, number);
    put_text(out, name);
}

/* All but the offset of its values. */
static void put_entry(lks_record_writer *writer, const lks_call *call, size_t bytes, lks_text *out)
{
    static const uint64_t types[] = {
        [LKS_AS_INT8] = NC_BYTE,   [LKS_AS_INT16] = NC_SHORT, [LKS_AS_INT32] = NC_INT,
        [LKS_AS_INT64] = NC_INT64, [LKS_AS_FLOAT] = NC_FLOAT, [LKS_AS_DOUBLE] = NC_DOUBLE};
    size_t lengths[LKS_MOST_STORED_DIMS];
    const size_t rank = lks_call_stored_shape(call, lengths);
    put_name(writer, call, out);
    put_number(out, rank, COUNT_BYTES);
    for (size_t d = 0; d < rank; d++)
        put_number(out, dim_id(writer, rank - 1 - d, lengths[d]), COUNT_BYTES);
    begin_list(out, call->rank > 0 ? ATTRIBUTE_TAG : 0, call->rank > 0);
    if (call->rank > 0) {
        put_text(out, call->fortran ? "fortran_indices" : "c_indices");
        begin_list(out, NC_INT64, 2 * call->rank);
    }
    for (size_t position = 0; position < call->rank; position++) {
        const size_t d = lks_call_dim(call, position);
        put_number(out, (uint64_t)call->lower[d], 8);
        put_number(out, (uint64_t)call->lower[d] + call->extent[d] - 1, 8);
    }
    put_number(out, types[call->storage], TAG_BYTES);
    put_number(out, bytes, COUNT_BYTES);
}

static void to_big_endian(uint64_t *words, size_t count, size_t size)
{
    static const uint64_t low_bytes = 0x00ff00ff00ff00ff;
    for (size_t i = 0; i < count && size > 1 && BYTE_ORDER == LITTLE_ENDIAN; i++) {
        const uint64_t word = words[i], reversed = htobe64(word);
        words[i] = size == 8   ? reversed
                   : size == 4 ? reversed << 32 | reversed >> 32
                               : (word & low_bytes) << 8 | (word >> 8 & low_bytes);
    }
}

/* What is stored past the values is zero. */
static lks_status write_values(lks_record_writer *writer, const char *values, size_t size,
                               size_t bytes, size_t stored, lks_error *err)
{
    const size_t start = values_offset(writer->room) + writer->value_bytes;
    for (size_t done = 0; done < stored; done += BLOCK) {
        const size_t length = lks_smaller(BLOCK, stored - done), words = lks_divide_up(length, 8);
        writer->block[words - 1] = 0;
        if (bytes > done)
            memcpy(writer->block, values + done, lks_smaller(length, bytes - done));
        to_big_endian(writer->block, words, size);
        LKS_TRY(write_at(writer, writer->block, length, start + done, err));
    }
    return LKS_OK;
}

static lks_status append(lks_record_writer *writer, const lks_call *call, const void *values,
                         lks_text *entry, lks_error *err)
{
    const size_t size = lks_storage_size(call->storage), bytes = lks_call_count(call) * size;
    const size_t stored = padded(lks_larger(bytes, size)), dims = json_object_size(writer->dim_ids);
    put_entry(writer, call, stored, entry);
    if (entry->failed || writer->dims.failed)
        return lks_no_memory(err);
    LKS_TRY(make_room(writer, json_object_size(writer->dim_ids) > dims, entry->length + 8, stored,
                      err));
    LKS_TRY(write_values(writer, values, size, bytes, stored, err));

    const size_t start = writer->entries.length, end = start + entry->length + 8;
    lks_text_append(&writer->entries, entry->data, entry->length);
    put_number(&writer->entries, values_offset(writer->room) + writer->value_bytes, 8);
    lks_text_append(&writer->entry_ends, (const char *)&end, sizeof end);
    if (writer->entries.failed || writer->entry_ends.failed)
        return lks_no_memory(err);
    LKS_TRY(write_at(writer, writer->entries.data + start, end - start,
                     entries_offset(writer) + start, err));
    writer->calls++;
    writer->value_bytes += stored;
    return write_count(writer, err);
}

lks_status lks_writer_add(lks_record_writer *writer, const lks_call *call, const void *values,
                          lks_error *err)
{
    lks_text entry = {0};
    const lks_status status = append(writer, call, values, &entry, err);
    lks_text_free(&entry);
    return status;
}

static lks_status refuse_to_replace(const char *path, lks_error *err)
{
    static const char reason[] =
        "a later run, or another process with the same rank, found it in the way; use \"lockstep "
        "record\" or an empty folder, and give each process its own rank";
    lks_record_veto(path, reason);
    return lks_fail(err, LKS_EINPUT, "%s: exists already, and is now marked as stale: %s", path,
                    reason);
}

lks_status lks_writer_open(const char *folder, const lks_origin *origin, lks_record_writer **out,
                           lks_error *err)
{
    char absolute[LKS_PATH_SIZE]; /* the model may change its working directory */
    lks_record_writer *writer = *out = calloc(1, sizeof *writer);
    if (!writer)
        return lks_no_memory(err);
    writer->file = -1;
    writer->origin = *origin;
    writer->state = "running";
    writer->dim_ids = json_object();
    writer->call_counts = json_object();
    if (!writer->dim_ids || !writer->call_counts)
        return lks_no_memory(err);
    writer->room = (room){FIRST_FRONT, FIRST_LIST};
    if (front_bytes(writer) > FIRST_FRONT) {
        writer->room.front = LARGEST_FRONT;
        add_spare_dims(writer);
    }
    if (writer->dims.failed)
        return lks_no_memory(err);
    LKS_TRY(lks_make_folder(folder, err));
    LKS_TRY(lks_path(writer->path, err, "%s/" LKS_RECORD_NAME,
                     realpath(folder, absolute) ? absolute : folder, origin->rank));
    writer->file = open(writer->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (writer->file < 0)
        return errno == EEXIST ? refuse_to_replace(writer->path, err) : cannot_write(writer, err);
    return write_header(writer, err);
}

/* A full or remote disk may report its errors only when the file is flushed. */
lks_status lks_writer_finish(lks_record_writer *writer, lks_error *err)
{
    if (fdatasync(writer->file) != 0)
        return cannot_write(writer, err);
    writer->state = "finished";
    return write_front(writer, err);
}

void lks_writer_abandon(lks_record_writer *writer, const char *reason)
{
    if (!writer || writer->file < 0)
        return;
    writer->state = "broken";
    const bool fits = !writer->dims.failed && !writer->outgrown;
    snprintf(writer->error, sizeof writer->error, "%s", reason);
    if (!fits || write_front(writer, NULL) != LKS_OK)
        lks_record_veto(writer->path, reason);
}

void lks_writer_free(lks_record_writer *writer)
{
    if (!writer)
        return;
    if (writer->file >= 0)
        close(writer->file);
    json_decref(writer->dim_ids);
    json_decref(writer->call_counts);
    lks_text_free(&writer->dims);
    lks_text_free(&writer->entries);
    lks_text_free(&writer->entry_ends);
    free(writer);
}

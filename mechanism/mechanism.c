#include "mechanism/mechanism.h"

#include "core/files.h"
#include "mechanism/reader.h"

#include <stdlib.h>
#include <string.h>

static const char builtin_prefix[] = "builtin:";

static void keep_records(kpp_reader *reader)
{
    lks_mechanism *m = reader->mechanism;
    m->files = KPP_KEEP(reader, lks_source_file, reader->files.count);
    for (; m->file_count < reader->files.count; m->file_count++)
        m->files[m->file_count] = reader->files.items[m->file_count];
    m->warnings = KPP_KEEP(reader, const char *, reader->warnings.count);
    for (; m->warning_count < reader->warnings.count; m->warning_count++)
        m->warnings[m->warning_count] = reader->warnings.items[m->warning_count];
}

/* The reader belongs to the caller, so that it is still valid after the jump. */
static lks_status run_reader(kpp_reader *reader, const char *name, const char *text, size_t length)
{
    if (setjmp(reader->escape))
        return reader->status;
    if (text)
        lks_kpp_read_text(reader, name, text, length);
    else
        lks_kpp_read_file(reader, name);
    lks_kpp_assemble(reader);
    lks_kpp_build_rates(reader);
    keep_records(reader);
    return LKS_OK;
}

/* Without text, the file is read. */
static lks_status read_mechanism(const char *name, const char *text, size_t length,
                                 lks_mechanism **out, lks_error *err)
{
    lks_error unreported;
    kpp_reader reader = {.err = err ? err : &unreported, .cfactor = 1.0};
    *out = NULL;
    reader.mechanism = calloc(1, sizeof *reader.mechanism);
    if (!reader.mechanism)
        return lks_no_memory(err);
    const lks_status status = run_reader(&reader, name, text, length);
    lks_arena_free(&reader.scratch);
    lks_text_free(&reader.buffer);
    if (status == LKS_OK)
        *out = reader.mechanism;
    else
        lks_mechanism_free(reader.mechanism);
    return status;
}

lks_status lks_mechanism_read(const char *path, lks_mechanism **out, lks_error *err)
{
    return read_mechanism(path, NULL, 0, out, err);
}

lks_status lks_mechanism_parse(const char *name, const char *text, size_t length,
                               lks_mechanism **out, lks_error *err)
{
    return read_mechanism(name, text ? text : "", length, out, err);
}

bool lks_mechanism_is_builtin(const char *name)
{
    return strncmp(name, builtin_prefix, strlen(builtin_prefix)) == 0;
}

lks_status lks_mechanism_open(const char *name, const lks_embedded *builtins, lks_mechanism **out,
                              lks_error *err)
{
    if (!lks_mechanism_is_builtin(name))
        return lks_mechanism_read(name, out, err);
    char path[LKS_PATH_SIZE];
    *out = NULL;
    LKS_TRY(lks_path(path, err, "cases/mechanisms/%s.kpp", name + strlen(builtin_prefix)));
    const lks_embedded *file = builtins ? lks_embedded_find(builtins, path) : NULL;
    if (!file)
        return lks_fail(err, LKS_EINPUT, "there is no %s; \"lockstep cases\" lists them", name);
    return lks_mechanism_parse(name, file->text, file->length, out, err);
}

void lks_mechanism_free(lks_mechanism *mechanism)
{
    if (mechanism)
        lks_arena_free(&mechanism->arena);
    free(mechanism);
}

size_t lks_mechanism_find(const lks_mechanism *mechanism, const char *name)
{
    const kpp_word word = lks_kpp_word(name);
    for (size_t i = 0; i < mechanism->variable_count + mechanism->fixed_count; i++)
        if (lks_kpp_is(word, mechanism->species[i].name))
            return i;
    return SIZE_MAX;
}

lks_status lks_mechanism_require_rates(const lks_mechanism *mechanism, lks_error *err)
{
    enum { MOST_NAMED = 5 };
    const lks_reaction *first = NULL;
    lks_text labels = {0};
    size_t count = 0;
    for (size_t i = 0; i < mechanism->reaction_count; i++) {
        const lks_reaction *reaction = &mechanism->reactions[i];
        if (!reaction->host_code)
            continue;
        if (++count <= MOST_NAMED)
            lks_text_printf(&labels, "%s<%s>", first ? ", " : "", reaction->label);
        first = first ? first : reaction;
    }
    if (!first)
        return LKS_OK;
    /* The way out comes first, where a long path cannot push it out of the message. */
    lks_set_error(
        err, LKS_EINPUT,
        "%zu of %zu rates cannot be evaluated without the host model's code, so the input "
        "must hold RCONST(reaction, ...): %s%s. <%s> at %s needs %s",
        count, mechanism->reaction_count, lks_text_string(&labels),
        count > MOST_NAMED ? " and others" : "", first->label, first->place, first->host_code);
    lks_text_free(&labels);
    return LKS_EINPUT;
}

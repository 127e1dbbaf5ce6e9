/* KPP's # directives: which section is being read, included files and inline code. */
#include "core/files.h"
#include "mechanism/reader.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void entry_reader(kpp_reader *reader, kpp_place *cursor);

typedef struct {
    kpp_reader *reader;
    entry_reader *section; /* as in KPP, it outlasts the file that opened it */
    const char *open[KPP_MAX_INCLUDE_DEPTH + 1];
    size_t depth;
    bool on_disk; /* text in memory has no folder, and no file may change what it means */
} walk;

static void skip_entry(kpp_reader *reader, kpp_place *cursor)
{
    lks_kpp_name(reader, cursor, "a name");
    lks_kpp_expect(reader, cursor, ';', "';'");
}

static const struct {
    const char *names;
    entry_reader *read;
} sections[] = {
    {"ATOMS", lks_kpp_read_atom},
    {"DEFVAR DEFRAD", lks_kpp_read_variable},
    {"DEFFIX", lks_kpp_read_fixed},
    {"SETVAR SETRAD", lks_kpp_read_set_variable},
    {"SETFIX", lks_kpp_read_set_fixed},
    {"INITVALUES", lks_kpp_read_initial_value},
    {"EQUATIONS", lks_kpp_read_equation},
    {"FAMILIES", lks_kpp_read_family},
    {"CHECK LOOKAT MONITOR TRANSPORT", skip_entry},
    {"CHECKALL LOOKATALL TRANSPORTALL WRFCONFORM WRITE_ATM WRITE_MAT WRITE_OPT WRITE_SPC", NULL},
};

/* These take one word, and shape only the code that KPP generates. */
static const char ignored_settings[] =
    "AUTOREDUCE DECLARE DOUBLE DRIVER DUMMYINDEX EQNTAGS FUNCTION GRAPH HESSIAN INTEGRATOR INTFILE "
    "JACOBIAN MEX MINVERSION REORDER SPARSEDATA STOCHASTIC STOICMAT UPPERCASEF90 XGRID YGRID ZGRID";

static void read_source(walk *w, const char *path, const char *text, size_t length);

static kpp_word read_argument(kpp_reader *reader, kpp_place *cursor, const char *expected)
{
    const char first = lks_kpp_peek(reader, cursor);
    const bool quoted = first == '"' || first == '\'';
    const char closers[] = {first, '\n', '\0'};
    const char *start = cursor->at + quoted;
    const kpp_word word = {start, strcspn(start, quoted ? closers : " \t\n{}#;")};
    if (word.length == 0 || (quoted && start[word.length] != first))
        lks_kpp_unexpected(reader, *cursor, expected);
    lks_kpp_limit(reader, *cursor, word.length, LKS_PATH_SIZE / 2, "characters in an argument");
    cursor->at = start + word.length + quoted;
    return word;
}

static lks_status load(kpp_reader *reader, const char *path)
{
    reader->buffer.length = 0;
    return lks_read_file(path, KPP_MAX_BYTES, &reader->buffer, reader->err);
}

/* Beside the file that names it, beside the first file (where KPP would run), then in KPP. */
static bool locate(const walk *w, const char *name, char path[LKS_PATH_SIZE])
{
    const char *const neighbours[] = {w->open[w->depth - 1], w->open[0]};
    for (size_t i = 0; i < LKS_COUNT(neighbours); i++)
        if (lks_path_beside(path, neighbours[i], name, NULL) == LKS_OK && access(path, F_OK) == 0)
            return true;
    const char *home = getenv("KPP_HOME");
    return home && lks_path(path, NULL, "%s/models/%s", home, name) == LKS_OK &&
           access(path, F_OK) == 0;
}

static void include(walk *w, kpp_place *cursor, const char *default_suffix)
{
    kpp_reader *reader = w->reader;
    const kpp_word word = read_argument(reader, cursor, "a file name");
    const kpp_place place = {cursor->source, word.text};
    const char *name = lks_kpp_scratch_copy(reader, word).text;
    const char *base = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    const bool atoms = lks_kpp_among(lks_kpp_word(base), "atoms atoms.kpp atoms_red");
    if (!strchr(base, '.'))
        name =
            lks_kpp_need(reader, lks_arena_printf(&reader->scratch, "%s%s", name, default_suffix));

    char *path = KPP_SCRATCH(reader, char, LKS_PATH_SIZE);
    lks_kpp_limit(reader, place, ++reader->include_count, KPP_MAX_FILES, "included files");
    if (!w->on_disk || !locate(w, name, path)) {
        if (atoms)
            return; /* the elements are built in */
        lks_kpp_fail(reader, place, "cannot find the included file %s", name);
    }
    for (size_t i = 0; i < w->depth; i++)
        if (lks_same_file(path, w->open[i]))
            lks_kpp_fail(reader, place, "include loop: %s is already being read", path);
    lks_kpp_limit(reader, place, w->depth, KPP_MAX_INCLUDE_DEPTH, "nested includes");
    if (load(reader, path) != LKS_OK)
        lks_kpp_fail(reader, place, "%s", reader->err->message);
    lks_kpp_limit(reader, place, reader->byte_count + reader->buffer.length, KPP_MAX_BYTES,
                  "bytes in all files");
    read_source(w, path, reader->buffer.data, reader->buffer.length);
}

static kpp_language strip_language(kpp_word *kind)
{
    static const char *const prefixes[] = {
        [KPP_F90] = "F90_", [KPP_F77] = "F77_", [KPP_C] = "C_", [KPP_MATLAB] = "MATLAB_"};
    for (kpp_language language = KPP_F90; language <= KPP_MATLAB; language++)
        if (lks_kpp_strip(kind, prefixes[language]))
            return language;
    return KPP_UNSTATED;
}

/* INIT code is not run. Unlike TEMP, CFACTOR has a default that would hide the omission. */
static void warn_if_factor_is_set(kpp_reader *reader, kpp_span code)
{
    for (kpp_place place = code.start; place.at < code.end;) {
        const kpp_word name = {place.at, lks_kpp_name_length(place.at)};
        place.at += name.length ? name.length : 1;
        if (lks_kpp_is(name, "CFACTOR") && place.at[strspn(place.at, " \t")] == '=')
            lks_kpp_warn(reader, place,
                         "INIT code is not run, so this CFACTOR is not used; give it in "
                         "#INITVALUES or the input");
    }
}

static void read_inline(kpp_reader *reader, kpp_place *cursor)
{
    const kpp_word name = lks_kpp_name(reader, cursor, "a kind of inline code, such as F90_RCONST");
    const kpp_place place = {cursor->source, name.text};
    kpp_word kind = name;
    kpp_inline block = {strip_language(&kind), KPP_GLOBAL, {*cursor, NULL}};
    for (kpp_word word = {"", 0}; !lks_kpp_is(word, "ENDINLINE");) {
        block.code.end = strchr(cursor->at, '#');
        if (!block.code.end || lks_kpp_is(word, "INLINE"))
            lks_kpp_fail(reader, place, "#INLINE %.*s has no #ENDINLINE", KPP_SHOW(name));
        word = (kpp_word){block.code.end + 1, lks_kpp_name_length(block.code.end + 1)};
        cursor->at = word.text + word.length;
    }
    if (!block.language || !lks_kpp_among(kind, "GLOBAL DATA RATES RCONST RCONST_USE INIT UTIL")) {
        lks_kpp_warn(reader, place, "#INLINE %.*s is of no known kind, and is ignored as in KPP",
                     KPP_SHOW(name));
    } else if (lks_kpp_is(kind, "INIT")) {
        warn_if_factor_is_set(reader, block.code);
    } else if (!lks_kpp_is(kind, "UTIL")) {
        if (lks_kpp_is(kind, "RATES"))
            block.role = KPP_RATES;
        else if (lks_kpp_among(kind, "RCONST RCONST_USE"))
            block.role = KPP_RCONST;
        KPP_PUSH(reader, reader->inlines, block);
    }
}

static void read_language(kpp_reader *reader, kpp_place *cursor)
{
    static const char *const names[] = {[KPP_F90] = "Fortran90",
                                        [KPP_F77] = "Fortran77 Fortran",
                                        [KPP_C] = "C CUDA",
                                        [KPP_MATLAB] = "Matlab"};
    const char *expected = "Fortran90, Fortran77, C or Matlab";
    const kpp_word word = read_argument(reader, cursor, expected);
    for (reader->language = KPP_F90; reader->language <= KPP_MATLAB; reader->language++)
        if (lks_kpp_among(word, names[reader->language]))
            return;
    lks_kpp_unexpected(reader, (kpp_place){cursor->source, word.text}, expected);
}

static void read_flux(kpp_reader *reader, kpp_place *cursor)
{
    const kpp_word word = read_argument(reader, cursor, "ON or OFF");
    if (!lks_kpp_among(word, "ON OFF"))
        lks_kpp_unexpected(reader, (kpp_place){cursor->source, word.text}, "ON or OFF");
    reader->flux = lks_kpp_is(word, "ON");
}

_Noreturn static void refuse_directive(kpp_reader *reader, kpp_place place, kpp_word name)
{
    static const char *const common[] = {
        "ATOMS",  "DEFVAR", "DEFFIX",   "SETVAR",     "SETFIX",    "INITVALUES", "INCLUDE",
        "INLINE", "MODEL",  "LANGUAGE", "INTEGRATOR", "EQUATIONS", "FAMILIES",   "MONITOR"};
    if (lks_kpp_is(name, "ENDINLINE"))
        lks_kpp_fail(reader, place, "#ENDINLINE has no #INLINE");
    const char *close =
        lks_closest_word(lks_kpp_scratch_copy(reader, name).text, common, LKS_COUNT(common));
    if (close)
        lks_kpp_fail(reader, place, "unknown directive #%.*s; did you mean #%s?", KPP_SHOW(name),
                     close);
    lks_kpp_fail(reader, place, "unknown directive #%.*s (comments go in { } or after //)",
                 KPP_SHOW(name));
}

static void read_directive(walk *w, kpp_place *cursor)
{
    kpp_reader *reader = w->reader;
    const kpp_place place = *cursor;
    cursor->at++;
    const kpp_word name = lks_kpp_name(reader, cursor, "a directive after '#'");
    if (lks_kpp_among(name, "INCLUDE MODEL")) {
        include(w, cursor, lks_kpp_is(name, "MODEL") ? ".def" : "");
        return;
    }
    for (size_t i = 0; i < LKS_COUNT(sections); i++) {
        if (lks_kpp_among(name, sections[i].names)) {
            w->section = sections[i].read;
            return;
        }
    }
    w->section = NULL;
    if (lks_kpp_is(name, "INLINE"))
        read_inline(reader, cursor);
    else if (lks_kpp_among(name, "LANGUAGE USE"))
        read_language(reader, cursor);
    else if (lks_kpp_is(name, "FLUX"))
        read_flux(reader, cursor);
    else if (lks_kpp_among(name, ignored_settings))
        read_argument(reader, cursor, "the directive's value");
    else
        refuse_directive(reader, place, name);
}

static void read_source(walk *w, const char *path, const char *text, size_t length)
{
    kpp_reader *reader = w->reader;
    const lks_checksum checksum = lks_checksum_of(text, length);
    const kpp_source *source = lks_kpp_source(reader, path, text, length);
    KPP_PUSH(reader, reader->files, (lks_source_file){source->path, checksum});
    reader->byte_count += length;

    w->open[w->depth++] = source->path;
    kpp_place cursor = {source, source->text};
    for (char next; (next = lks_kpp_peek(reader, &cursor)) != '\0';) {
        if (next == '#')
            read_directive(w, &cursor);
        else if (next == ';')
            cursor.at++;
        else if (w->section)
            w->section(reader, &cursor);
        else
            lks_kpp_unexpected(reader, cursor, "a KPP directive such as #DEFVAR or #EQUATIONS");
    }
    w->depth--;
}

void lks_kpp_read_text(kpp_reader *reader, const char *name, const char *text, size_t length)
{
    if (length > KPP_MAX_BYTES)
        lks_kpp_escape(reader,
                       lks_fail(reader->err, LKS_EINPUT, "%s: larger than the limit of %d bytes",
                                name, KPP_MAX_BYTES));
    walk w = {.reader = reader};
    read_source(&w, name, text, length);
}

void lks_kpp_read_file(kpp_reader *reader, const char *path)
{
    const lks_status status = load(reader, path);
    if (status != LKS_OK)
        lks_kpp_escape(reader, status);
    walk w = {.reader = reader, .on_disk = true};
    read_source(&w, path, reader->buffer.data, reader->buffer.length);
}

#include "compare/savepoints/folder.h"

#include "compare/paths.h"
#include "compare/source.h"
#include "core/netcdf_open.h"
#include "core/sizes.h"

#include <dirent.h>
#include <errno.h>
#include <netcdf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum { OTHER, RECORD, BESIDE_RECORD } entry_kind;

typedef struct {
    bool removes;
    const char *destination; /* the folder to move the files to, or NULL */
    size_t records, lowest, highest;
    bool has_other_data;
} survey;

static entry_kind kind_of(const char *name, size_t *rank)
{
    char own[64];
    const size_t prefix = strlen(LKS_RECORD_PREFIX);
    if (strncmp(name, LKS_RECORD_PREFIX, prefix) != 0)
        return OTHER;
    *rank = strtoul(name + prefix, NULL, 10);
    const size_t length = (size_t)snprintf(own, sizeof own, LKS_RECORD_NAME, *rank);
    if (strncmp(name, own, length) != 0)
        return OTHER;
    const char *ending = strrchr(name, '.');
    if (strcmp(ending, LKS_RECORD_VETO) == 0 || strcmp(ending, ".tmp") == 0)
        return BESIDE_RECORD;
    return name[length] == '\0' ? RECORD : OTHER;
}

static lks_status move_file(const char *path, const char *folder, const char *name, lks_error *err)
{
    char moved[LKS_PATH_SIZE];
    LKS_TRY(lks_path(moved, err, "%s/%s", folder, name));
    if (rename(path, moved) != 0)
        return lks_fail(err, LKS_EIO, "%s: cannot move: %s", path, strerror(errno));
    return LKS_OK;
}

static lks_status visit(const char *folder, const char *name, survey *found, lks_error *err)
{
    char path[LKS_PATH_SIZE];
    size_t rank = 0;
    const entry_kind kind = kind_of(name, &rank);
    LKS_TRY(lks_path(path, err, "%s/%s", folder, name));
    if (kind != OTHER && found->removes && unlink(path) != 0)
        return lks_fail(err, LKS_EIO, "%s: cannot remove: %s", path, strerror(errno));
    if (kind != OTHER && found->destination)
        LKS_TRY(move_file(path, found->destination, name, err));
    if (kind == RECORD) {
        found->lowest = found->records++ == 0 ? rank : lks_smaller(found->lowest, rank);
        found->highest = lks_larger(found->highest, rank);
    }
    if (kind == OTHER && !found->has_other_data)
        found->has_other_data = lks_is_folder(path) || lks_seems_netcdf(path);
    return LKS_OK;
}

static lks_status survey_folder(const char *folder, survey *found, lks_error *err)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return lks_fail(err, LKS_EINPUT, "%s: cannot open: %s", folder, strerror(errno));
    lks_status status = LKS_OK;
    for (const struct dirent *entry; status == LKS_OK && (entry = readdir(entries));)
        if (entry->d_name[0] != '.')
            status = visit(folder, entry->d_name, found, err);
    closedir(entries);
    return status;
}

/* Only a CDF-5 file is looked into, so that other files are not opened twice. */
static bool is_renamed_record(const char *path)
{
    char magic[4] = {0};
    int ncid = -1;
    FILE *file = lks_netcdf_signature(path) ? fopen(path, "rb") : NULL;
    const bool may_be = file && fread(magic, 1, 4, file) == 4 && memcmp(magic, "CDF\5", 4) == 0;
    if (file)
        fclose(file);
    if (!may_be || lks_netcdf_open(path, &ncid, NULL) != LKS_OK)
        return false;
    const bool marked = nc_inq_attid(ncid, NC_GLOBAL, LKS_RECORD_ATTRIBUTE, NULL) == NC_NOERR;
    nc_close(ncid);
    return marked;
}

bool lks_holds_savepoints(const char *path)
{
    survey found = {0};
    size_t rank = 0;
    if (!lks_is_folder(path))
        return kind_of(lks_base_name(path), &rank) == RECORD || is_renamed_record(path);
    return survey_folder(path, &found, NULL) == LKS_OK && found.records > 0 &&
           !found.has_other_data;
}

lks_status lks_record_ranks(const char *folder, size_t *lowest, size_t *highest, lks_error *err)
{
    survey found = {0};
    LKS_TRY(survey_folder(folder, &found, err));
    *lowest = found.lowest;
    *highest = found.highest;
    return found.records > 0
               ? LKS_OK
               : lks_fail(err, LKS_EINPUT, "%s: holds no record of savepoints", folder);
}

lks_status lks_record_clear(const char *folder, lks_error *err)
{
    return survey_folder(folder, &(survey){.removes = true}, err);
}

lks_status lks_record_move(const char *folder, const char *destination, lks_error *err)
{
    return survey_folder(folder, &(survey){.destination = destination}, err);
}

void lks_record_veto(const char *path, const char *reason)
{
    char veto[LKS_PATH_SIZE];
    FILE *file =
        lks_path(veto, NULL, "%s" LKS_RECORD_VETO, path) == LKS_OK ? fopen(veto, "we") : NULL;
    if (file) { /* in place, since even an empty one counts on a full disk */
        fprintf(file, "%s\n", reason);
        fclose(file);
    }
}

lks_status lks_record_check_veto(const char *path, lks_error *err)
{
    char veto[LKS_PATH_SIZE];
    lks_text reason = {0};
    LKS_TRY(lks_path(veto, err, "%s" LKS_RECORD_VETO, path));
    if (access(veto, F_OK) != 0)
        return LKS_OK;
    lks_read_file(veto, sizeof err->message, &reason, NULL);
    const char *text = lks_text_string(&reason);
    lks_set_error(err, LKS_EINPUT, "%s: must not be used, as %s says: %.*s", path,
                  lks_base_name(veto), (int)strcspn(text, "\n"), text);
    lks_text_free(&reason);
    return LKS_EINPUT;
}

#include "longrun/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

const char *const lks_file_names[LKS_FILE_COUNT] = {"baseline.nc", "candidate.nc", "budgets.nc",
                                                    "ensemble.nc"};

static int open_folder(const char *folder)
{
    return open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static bool is_leftover(const char *name)
{
    for (size_t f = 0; f < LKS_FILE_COUNT; f++) {
        const size_t length = strlen(lks_file_names[f]);
        if (strncmp(name, lks_file_names[f], length) == 0)
            return fnmatch(LKS_UNFINISHED ".[0-9]*.tmp", name + length, 0) == 0;
    }
    return fnmatch(LKS_CHECKPOINT_NAME ".[0-9]*.tmp", name, 0) == 0;
}

static void remove_leftovers(const char *folder)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (is_leftover(entry->d_name))
            unlinkat(dirfd(entries), entry->d_name, 0);
    closedir(entries);
}

static lks_status protect_earlier_run(const lks_longrun_options *options, int handle,
                                      bool *has_checkpoint, lks_error *err)
{
    const char *folder = options->folder;
    *has_checkpoint = faccessat(handle, LKS_CHECKPOINT_NAME, F_OK, 0) == 0;
    if (*has_checkpoint && !options->resume)
        return lks_fail(err, LKS_EINPUT,
                        "%s: holds an earlier run; give --resume to go on with it, --restart to "
                        "discard it, or another --out",
                        folder);
    for (size_t f = 0; !*has_checkpoint && f < LKS_FILE_COUNT; f++)
        if (faccessat(handle, lks_file_names[f], F_OK, 0) == 0)
            return lks_fail(err, LKS_EINPUT,
                            "%s: holds %s but no checkpoint; give --restart to discard it, or "
                            "another --out",
                            folder, lks_file_names[f]);
    return LKS_OK;
}

lks_status lks_folder_claim(const lks_longrun_options *options, int *handle, bool *has_checkpoint,
                            lks_error *err)
{
    const char *folder = options->folder;
    *has_checkpoint = false;
    if ((*handle = open_folder(folder)) < 0)
        return lks_fail(err, LKS_EIO, "%s: cannot open: %s", folder, strerror(errno));
    /* Any other error means a file system without locks. */
    if (flock(*handle, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return lks_fail(err, LKS_EINPUT, "%s: another long run is writing to it", folder);
    if (!options->restart)
        LKS_TRY(protect_earlier_run(options, *handle, has_checkpoint, err));
    remove_leftovers(folder);
    return LKS_OK;
}

void lks_folder_release(int handle)
{
    if (handle >= 0)
        close(handle);
}

static lks_status remove_file(const char *folder, const char *name, const char *ending,
                              lks_error *err)
{
    char path[LKS_PATH_SIZE];
    LKS_TRY(lks_path(path, err, "%s/%s%s", folder, name, ending));
    if (unlink(path) != 0 && errno != ENOENT)
        return lks_fail(err, LKS_EIO, "%s: cannot remove: %s", path, strerror(errno));
    return LKS_OK;
}

lks_status lks_folder_clear(const char *folder, lks_error *err)
{
    LKS_TRY(remove_file(folder, LKS_CHECKPOINT_NAME, "", err));
    for (size_t f = 0; f < LKS_FILE_COUNT; f++) {
        LKS_TRY(remove_file(folder, lks_file_names[f], "", err));
        LKS_TRY(remove_file(folder, lks_file_names[f], LKS_UNFINISHED, err));
    }
    return LKS_OK;
}

void lks_folder_sync(const char *folder)
{
    const int handle = open_folder(folder);
    if (handle >= 0)
        fsync(handle);
    lks_folder_release(handle);
}

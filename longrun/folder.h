/* The folder of a long run. Only rank 0 touches it. */
#ifndef LKS_LONGRUN_FOLDER_H
#define LKS_LONGRUN_FOLDER_H

#include "longrun/pair.h"

#define LKS_CHECKPOINT_NAME "checkpoint.nc"
#define LKS_UNFINISHED ".part" /* ends the name of an output while it grows */

extern const char *const lks_file_names[LKS_FILE_COUNT];

/* Locks the folder against other runs, and clears away what a killed one left. Refuses one whose
 * results the options would lose, and leaves it untouched. *handle is -1 or for lks_folder_release.
 */
lks_status lks_folder_claim(const lks_longrun_options *options, int *handle, bool *has_checkpoint,
                            lks_error *err);
void lks_folder_release(int handle);

/* Removes the checkpoint and outputs of an earlier run. */
lks_status lks_folder_clear(const char *folder, lks_error *err);
/* Makes its renamings outlast a loss of power, where the file system can. */
void lks_folder_sync(const char *folder);

#endif

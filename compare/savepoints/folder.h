/* The files of a record's folder. */
#ifndef LKS_COMPARE_SAVEPOINTS_FOLDER_H
#define LKS_COMPARE_SAVEPOINTS_FOLDER_H

#include "compare/savepoints/format.h"

/* Whether a path is one rank's record, or a folder with records and no other NetCDF file or folder,
 * which would go unjudged. */
bool lks_holds_savepoints(const char *path);

/* The lowest and the highest rank that has a file. A folder without any is an error. */
lks_status lks_record_ranks(const char *folder, size_t *lowest, size_t *highest, lks_error *err);

/* Removes the records of a folder, with their vetoes and temporary files, and nothing else. */
lks_status lks_record_clear(const char *folder, lks_error *err);
/* Moves the same files to another folder of the same file system. */
lks_status lks_record_move(const char *folder, const char *destination, lks_error *err);

/* Forbids the use of a record's file, as far as the folder can be written; and heeds that. */
void lks_record_veto(const char *path, const char *reason);
lks_status lks_record_check_veto(const char *path, lks_error *err);

#endif

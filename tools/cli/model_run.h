/* Runs a user's model with its savepoints switched on. */
#ifndef LKS_TOOLS_CLI_MODEL_RUN_H
#define LKS_TOOLS_CLI_MODEL_RUN_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *variable;
    const char *value; /* or NULL */
} cli_setting;

typedef struct {
    char clause[256]; /* "" after exit status 0, else such as "./model ended with status 3" */
    bool not_started; /* it could not be spawned, or a shell or the loader says so by its status */
} cli_ending;

/* Sets the mode, "record" or "check", with its folder and the given variables, and clears the
 * others of savepoints. The model shares this program's streams. *ending is set on failure too. */
lks_status cli_run_model(const char *const *words, size_t word_count, const char *mode,
                         const char *folder, const cli_setting *settings, size_t setting_count,
                         cli_ending *ending, lks_error *err);

#endif

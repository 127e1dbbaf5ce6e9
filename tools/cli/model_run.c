#include "tools/cli/model_run.h"

#include "compare/savepoints/environment.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 }; /* exit statuses, by POSIX */

/* The folder is made absolute, since a job script may change the working directory. */
static lks_status set_environment(const char *mode, const char *folder, const cli_setting *settings,
                                  size_t count, lks_error *err)
{
    static const char *const optional[] = {LKS_TOLERANCES_VARIABLE, LKS_RTOL_VARIABLE,
                                           LKS_ATOL_VARIABLE,       LKS_SEED_VARIABLE,
                                           LKS_AMPLITUDE_VARIABLE,  LKS_VERDICTS_VARIABLE};
    char absolute[LKS_PATH_SIZE], value[LKS_PATH_SIZE], stamp[80];
    if (!realpath(folder, absolute))
        return lks_fail(err, LKS_EINPUT, "%s: cannot open: %s", folder, strerror(errno));
    LKS_TRY(lks_path(value, err, "%s:%s", mode, absolute));
    lks_make_stamp(stamp, sizeof stamp);
    int failed = setenv(LKS_MODE_VARIABLE, value, 1) | setenv(LKS_RUN_VARIABLE, stamp, 1);
    for (size_t i = 0; i < LKS_COUNT(optional); i++)
        failed |= unsetenv(optional[i]);
    for (size_t i = 0; i < count; i++)
        if (settings[i].value)
            failed |= setenv(settings[i].variable, settings[i].value, 1);
    return failed ? lks_no_memory(err) : LKS_OK;
}

lks_status cli_run_model(const char *const *words, size_t word_count, const char *mode,
                         const char *folder, const cli_setting *settings, size_t setting_count,
                         cli_ending *ending, lks_error *err)
{
    pid_t model = 0;
    int how = 0;
    *ending = (cli_ending){.not_started = true};
    LKS_TRY(set_environment(mode, folder, settings, setting_count, err));
    char **argv = calloc(word_count + 1, sizeof *argv);
    if (!argv)
        return lks_no_memory(err);
    memcpy(argv, words, word_count * sizeof *argv);
    const int failure = posix_spawnp(&model, words[0], NULL, NULL, argv, environ);
    free(argv);
    if (failure != 0)
        return lks_fail(err, LKS_EINPUT, "%s: cannot run: %s", words[0], strerror(failure));
    ending->not_started = false;
    while (waitpid(model, &how, 0) < 0)
        if (errno != EINTR)
            return lks_fail(err, LKS_EIO, "%s: cannot wait for it: %s", words[0], strerror(errno));
    ending->not_started =
        WIFEXITED(how) && (WEXITSTATUS(how) == NOT_EXECUTABLE || WEXITSTATUS(how) == NOT_FOUND);
    if (WIFSIGNALED(how))
        snprintf(ending->clause, sizeof ending->clause, "%.150s was ended by signal %d (%s)",
                 words[0], WTERMSIG(how), strsignal(WTERMSIG(how)));
    else if (WEXITSTATUS(how) != 0)
        snprintf(ending->clause, sizeof ending->clause, "%.150s ended with status %d", words[0],
                 WEXITSTATUS(how));
    return LKS_OK;
}

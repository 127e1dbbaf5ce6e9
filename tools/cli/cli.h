/* What the commands share: options, and the way a result leaves the program. */
#ifndef LKS_TOOLS_CLI_H
#define LKS_TOOLS_CLI_H

#include "core/result.h"
#include "core/team.h"

enum { CLI_PASS = 0, CLI_FAIL = 1, CLI_CANNOT_JUDGE = 2, CLI_SKIP = 77 };

typedef struct {
    const char *name;  /* without dashes; NULL ends a table */
    char letter;       /* or 0 */
    const char *value; /* its name in the help, such as "FILE"; NULL for a flag */
    const char *help;
} cli_option;

typedef struct {
    const char *name;
    const char *value; /* "" for a flag */
} cli_given;

typedef struct {
    const char **operands;
    size_t operand_count;
    cli_given *given; /* in command-line order */
    size_t given_count;
    const lks_team *team; /* NULL unless the command spreads, and there are several ranks */
} cli_args;

typedef struct {
    const char *name;
    const char *operands; /* for the usage line */
    const char *summary;
    const char *example;
    size_t least_operands, most_operands;
    const cli_option *options; /* besides --json, --junit, --html, --verbose and --help */
    /* Fills the result. A failure makes it cannot-judge, with err's message as the reason. */
    lks_status (*run)(const cli_args *args, lks_check *result, lks_error *err);
    bool writes_folder; /* result.json, junit.xml and report.html go into --out */
    /* Or NULL. If it fails, the command does not run, and nothing is written into that folder. */
    lks_status (*check_folder)(const cli_args *args, const char *folder, lks_error *err);
    /* Under MPI every rank calls run, and rank 0's result is the command's. A failure on any rank
     * is rank 0's too. Without this, rank 0 alone calls it. */
    bool spreads;
} cli_command;

extern const cli_option cli_shared_options[];

/* The value given, or NULL. */
const char *cli_value(const cli_args *args, const char *name);
/* The value of a repeatable option (options.c lists them) from *cursor (0 at first) on, or NULL
 * after the last. */
const char *cli_next_value(const cli_args *args, const char *name, size_t *cursor);
/* These leave *value alone if the option is absent. */
lks_status cli_number(const cli_args *args, const char *name, double *value, lks_error *err);
lks_status cli_size(const cli_args *args, const char *name, size_t *value, lks_error *err);

/* argv starts at the command's name. The caller frees args with cli_args_free. */
lks_status cli_parse(const cli_command *command, int argc, char **argv, cli_args *args,
                     lks_error *err);
void cli_args_free(cli_args *args);
void cli_print_help(const cli_command *command);

/* Runs the command, prints and writes its result, and returns the exit status. Ranks other than 0
 * only run it. */
int cli_execute(const cli_command *command, const cli_args *args, int argc, char **argv);

#endif

#include "cases/settings.h"
#include "runner/process.h"
#include "runner/runner.h"
#include "tools/cli/commands.h"
#include "tools/cli/manual.h"
#include "tools/cli/ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const cli_command *const commands[] = {
    &cli_accept,    &cli_run,     &cli_compare,   &cli_scan,      &cli_record,
    &cli_check,     &cli_perturb, &cli_calibrate, &cli_ensembles, &cli_probtest,
    &cli_longrun,   &cli_inject,  &cli_audit,     &cli_bench,     &cli_report,
    &cli_mechanism, &cli_export,  &cli_devices,   &cli_cases,     NULL,
};

static void print_overview(FILE *stream)
{
    fputs("usage: lockstep COMMAND [ARGUMENT...]\n\n", stream);
    for (const cli_command *const *command = commands; *command; command++)
        fprintf(stream, "  %-10s %.*s\n", (*command)->name, (int)strcspn((*command)->summary, "\n"),
                (*command)->summary);
    fputs("\nExit status: 0 pass, 1 fail, 2 cannot judge.\n"
          "\"lockstep COMMAND --help\" gives a command's options and an example.\n",
          stream);
}

static int dispatch(const cli_command *command, const lks_team *team, int argc, char **argv)
{
    const bool leads = lks_team_rank(team) == 0;
    cli_args args;
    lks_error err;
    int code = CLI_PASS;
    if (lks_team_agree(team, cli_parse(command, argc - 1, argv + 1, &args, &err), &err) != LKS_OK) {
        if (leads)
            fprintf(stderr, "lockstep %s: %s\nSee \"lockstep %s --help\".\n", command->name,
                    err.message, command->name);
        code = CLI_CANNOT_JUDGE;
    } else if (cli_value(&args, "help")) {
        if (leads)
            cli_print_help(command);
    } else if (cli_take_part(command, team, &args)) {
        code = cli_execute(command, &args, argc, argv);
    }
    cli_args_free(&args);
    return code;
}

static bool is_finished;

/* A plug-in's reference runs in this process, and Fortran's STOP exits with 0, which is a pass. */
static void refuse_early_exit(void)
{
    if (is_finished)
        return;
    fflush(stdout);
    fputs("lockstep: a plug-in or a library ended the process before the verdict\n", stderr);
    _Exit(CLI_CANNOT_JUDGE);
}

static int dispatch_on_all_ranks(const cli_command *command, int argc, char **argv)
{
    atexit(refuse_early_exit);
    lks_team *team = NULL;
    const bool joined = cli_join_ranks(argc, argv, &team);
    const int status = joined ? dispatch(command, team, argc, argv) : CLI_CANNOT_JUDGE;
    is_finished = true;
    return cli_leave_ranks(team, status);
}

static const cli_command *find_command(const char *name)
{
    for (const cli_command *const *command = commands; *command; command++)
        if (strcmp(name, (*command)->name) == 0)
            return *command;
    return NULL;
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    if (strcmp(name, LKS_WORKER_ARGUMENT) == 0)
        return lks_worker_main(lks_builtin_files);
    if (strcmp(name, LKS_SUPERVISOR_ARGUMENT) == 0)
        return lks_supervisor_main(argc, argv);
    if (strcmp(name, "--version") == 0) {
        printf("lockstep %s (numerics %d)\n", lks_version(), lks_numerics_version());
        return CLI_PASS;
    }
    if (strcmp(name, "--man") == 0 || strcmp(name, "--bash-completion") == 0) {
        (strcmp(name, "--man") == 0 ? cli_print_man_page : cli_print_completion)(commands);
        return fflush(stdout) == 0 && !ferror(stdout) ? CLI_PASS : CLI_CANNOT_JUDGE;
    }
    const bool helps = asks_for_help(name);
    if (helps && (argc == 2 || asks_for_help(argv[2]))) {
        print_overview(stdout);
        return CLI_PASS;
    }
    name = helps ? argv[2] : name;
    const cli_command *command = find_command(name);
    if (command && helps) {
        cli_print_help(command);
        return CLI_PASS;
    }
    if (command)
        return dispatch_on_all_ranks(command, argc, argv);
    if (argc > 1)
        fprintf(stderr, "lockstep: unknown command %s\n", name);
    print_overview(stderr);
    return CLI_CANNOT_JUDGE;
}

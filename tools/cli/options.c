#include "tools/cli/cli.h"

#include "core/number.h"
#include "core/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 64 };

const cli_option cli_shared_options[] = {
    {"json", 0, "FILE", "write the result as JSON"},
    {"junit", 0, "FILE", "write the result as JUnit XML"},
    {"html", 0, "FILE", "write the result as one HTML page"},
    {"verbose", 'v', NULL, "print every check"},
    {"help", 'h', NULL, "print this help"},
    {0},
};

static size_t list_options(const cli_command *command, const cli_option *list[MOST_OPTIONS])
{
    size_t count = 0;
    for (const cli_option *option = command->options; option && option->name; option++)
        list[count++] = option;
    for (const cli_option *option = cli_shared_options; option->name; option++)
        list[count++] = option;
    return count;
}

/* Unlike getopt_long this takes no abbreviations, which a later option could make ambiguous. */
static lks_status find_option(const cli_command *command, const char *word, const cli_option **out,
                              lks_error *err)
{
    const cli_option *list[MOST_OPTIONS];
    const char *names[MOST_OPTIONS];
    const size_t count = list_options(command, list);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    for (size_t i = 0; i < count; i++) {
        names[i] = list[i]->name;
        if (name[1] == '-' ? strcmp(name + 2, names[i]) == 0
                           : list[i]->letter && name[1] == list[i]->letter && name[2] == '\0') {
            *out = list[i];
            return LKS_OK;
        }
    }
    const char *closest = lks_closest_word(name + strspn(name, "-"), names, count);
    if (closest)
        return lks_fail(err, LKS_EINPUT, "unknown option %s; did you mean --%s?", name, closest);
    return lks_fail(err, LKS_EINPUT, "unknown option %s", name);
}

/* Any other option may be given once: the value that lost would be dropped without a word. */
static bool is_repeatable(const char *name)
{
    static const char *const names[] = {"budget", "exclude", "fault", "file-id", "horizontal",
                                        "ignore", "include", "only",  "set"};
    for (size_t i = 0; i < LKS_COUNT(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

lks_status cli_parse(const cli_command *command, int argc, char **argv, cli_args *args,
                     lks_error *err)
{
    *args = (cli_args){.operands = calloc((size_t)argc, sizeof(const char *)),
                       .given = calloc((size_t)argc, sizeof(cli_given))};
    if (!args->operands || !args->given)
        return lks_no_memory(err);
    bool only_operands = false;
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        if (only_operands || word[0] != '-' || word[1] == '\0') {
            args->operands[args->operand_count++] = word;
            continue;
        }
        if (strcmp(word, "--") == 0) {
            only_operands = true;
            continue;
        }
        const cli_option *option = NULL;
        LKS_TRY(find_option(command, word, &option, err));
        const char *equals = strchr(word, '=');
        if (!option->value && equals)
            return lks_fail(err, LKS_EINPUT, "--%s takes no value", option->name);
        if (option->value && !equals && i + 1 == argc)
            return lks_fail(err, LKS_EINPUT, "--%s needs %s", option->name, option->value);
        const char *value = !option->value ? "" : equals ? equals + 1 : argv[++i];
        const char *earlier = cli_value(args, option->name);
        if (earlier && strcmp(earlier, value) != 0 && !is_repeatable(option->name))
            return lks_fail(err, LKS_EINPUT, "--%s is given twice", option->name);
        args->given[args->given_count++] = (cli_given){option->name, value};
    }
    if (cli_value(args, "help"))
        return LKS_OK;
    if (args->operand_count < command->least_operands)
        return lks_fail(err, LKS_EINPUT, "expected %s", command->operands);
    if (args->operand_count > command->most_operands)
        return lks_fail(err, LKS_EINPUT, "unexpected argument %s",
                        args->operands[command->most_operands]);
    return LKS_OK;
}

void cli_args_free(cli_args *args)
{
    free(args->operands);
    free(args->given);
    *args = (cli_args){0};
}

const char *cli_next_value(const cli_args *args, const char *name, size_t *cursor)
{
    while (*cursor < args->given_count) {
        const cli_given *given = &args->given[(*cursor)++];
        if (strcmp(given->name, name) == 0)
            return given->value;
    }
    return NULL;
}

const char *cli_value(const cli_args *args, const char *name)
{
    for (size_t i = args->given_count; i-- > 0;)
        if (strcmp(args->given[i].name, name) == 0)
            return args->given[i].value;
    return NULL;
}

lks_status cli_number(const cli_args *args, const char *name, double *value, lks_error *err)
{
    const char *text = cli_value(args, name);
    if (text && !lks_parse_number(text, value))
        return lks_fail(err, LKS_EINPUT, "--%s: expected a number, not \"%s\"", name, text);
    return LKS_OK;
}

lks_status cli_size(const cli_args *args, const char *name, size_t *value, lks_error *err)
{
    const char *text = cli_value(args, name);
    uint64_t count = *value;
    if (text && !lks_parse_count(text, &count))
        return lks_fail(err, LKS_EINPUT, "--%s: expected a whole number, not \"%s\"", name, text);
    *value = (size_t)count;
    return LKS_OK;
}

void cli_print_help(const cli_command *command)
{
    const cli_option *list[MOST_OPTIONS];
    const size_t count = list_options(command, list);
    const char *operands = command->operands, *program = strstr(operands, " -- ");
    const char *tail = program ? program : strchr(operands, '\0'); /* takes no option of ours */
    printf("usage: lockstep %s %.*s%s[OPTION...]%s\n\n%s\n\n", command->name,
           (int)(tail - operands), operands, *operands ? " " : "", tail, command->summary);
    for (size_t i = 0; i < count; i++) {
        char letter[8] = "", synopsis[96];
        if (list[i]->letter)
            snprintf(letter, sizeof letter, "-%c, ", list[i]->letter);
        snprintf(synopsis, sizeof synopsis, "%s--%s %s", letter, list[i]->name,
                 list[i]->value ? list[i]->value : "");
        printf("  %-26s %s\n", synopsis, list[i]->help);
    }
    printf("\nexample: %s\n", command->example);
}

#include "mechanism/mechanism.h"
#include "cases/settings.h"
#include "core/text.h"
#include "mechanism/sparsity.h"
#include "tools/cli/commands.h"

#include <math.h>
#include <string.h>

enum { MOST_LISTED = 20 }; /* reactions in one sentence */

static const double balance_tolerance = 1e-5; /* atoms; KPP's own */

static lks_check *add_note(lks_check *parent, const char *name, const char *kind)
{
    lks_check *check = lks_check_add(parent, name, kind);
    lks_check_set(check, LKS_INFO, "%s", "");
    return check;
}

/* Gives the check its sentence, and frees the text. */
static void say(lks_check *check, lks_text *text)
{
    if (text->failed)
        lks_check_set(check, LKS_CANNOT_JUDGE, "out of memory");
    else
        lks_check_reason(check, "%s", lks_text_string(text));
    lks_text_free(text);
}

static lks_status describe_size(const lks_mechanism *m, lks_check *result, lks_error *err)
{
    lks_lu_plan plan;
    const lks_status status = lks_lu_plan_make(m, &plan, err);
    if (status == LKS_OK) {
        lks_check *check = add_note(result, "mechanism", "mechanism");
        lks_check_reason(check, "read from %zu file%s", m->file_count,
                         m->file_count == 1 ? "" : "s");
        lks_check_count(check, "variable_species", m->variable_count);
        lks_check_count(check, "fixed_species", m->fixed_count);
        lks_check_count(check, "reactions", m->reaction_count);
        lks_check_count(check, "jacobian_nonzeros", plan.jacobian_nonzeros);
        lks_check_count(check, "lu_nonzeros", plan.lu_nonzeros);
    }
    lks_lu_plan_free(&plan);
    return status;
}

static void describe_inputs(const lks_mechanism *m, lks_check *result)
{
    lks_text text = {0};
    lks_text_puts(&text, m->input_count ? "besides the species, the rates read "
                                        : "the rates that can be evaluated read no input");
    for (size_t i = 0; i < m->input_count; i++) {
        const lks_rate_input *input = &m->inputs[i];
        lks_text_printf(&text, "%s%s", i ? ", " : "", input->name);
        if (input->has_default)
            lks_text_printf(&text, " (default %g)", input->default_value);
    }
    if (m->input_hint)
        lks_text_printf(&text, "; %s", m->input_hint);
    lks_check *check = add_note(result, "inputs", "inputs");
    lks_check_count(check, "inputs", m->input_count);
    say(check, &text);
}

static void list_reaction(lks_text *text, size_t *count, const lks_reaction *reaction)
{
    if (*count < MOST_LISTED)
        lks_text_printf(text, "%s<%s>", *count ? ", " : "", reaction->label);
    else if (*count == MOST_LISTED)
        lks_text_puts(text, " and others");
    ++*count;
}

/* One child for each cause. Reactions with the same cause share its string. */
static void describe_host_code(const lks_mechanism *m, lks_check *result)
{
    enum { MOST_CAUSES = 200 };
    const char *causes[MOST_CAUSES];
    size_t cause_count = 0, total = 0;
    lks_check *parent = add_note(result, "host_code", "host_code");
    for (size_t first = 0; first < m->reaction_count; first++) {
        const char *cause = m->reactions[first].host_code;
        total += cause != NULL;
        bool skip = !cause || cause_count == MOST_CAUSES;
        for (size_t i = 0; !skip && i < cause_count; i++)
            skip = causes[i] == cause;
        if (skip)
            continue;
        causes[cause_count++] = cause;
        lks_text text = {0};
        size_t count = 0;
        lks_text_printf(&text, "first at %s: ", m->reactions[first].place);
        for (size_t i = first; i < m->reaction_count; i++)
            if (m->reactions[i].host_code == cause)
                list_reaction(&text, &count, &m->reactions[i]);
        lks_check *check = add_note(parent, cause, "host_code");
        lks_check_count(check, "rates", count);
        say(check, &text);
    }
    lks_check_count(parent, "rates", total);
    if (total == 0)
        lks_check_reason(parent, "every rate can be evaluated from the inputs");
    else
        lks_check_reason(parent,
                         "%zu of %zu rates need the host model's own code, so the input must hold "
                         "RCONST(reaction, ...)",
                         total, m->reaction_count);
}

static bool can_be_checked(const lks_mechanism *m, const lks_reaction *reaction)
{
    for (size_t i = 0; i < reaction->change_count; i++) {
        const lks_species *species = &m->species[reaction->changes[i].index];
        if (!species->composition_known && !species->diagnostic)
            return false;
    }
    return !reaction->untracked_products;
}

static bool is_unbalanced(const lks_mechanism *m, const lks_reaction *reaction, size_t atom)
{
    if (!can_be_checked(m, reaction))
        return false;
    double gain = 0.0;
    for (size_t i = 0; i < reaction->change_count; i++) {
        const lks_species *species = &m->species[reaction->changes[i].index];
        for (size_t k = 0; !species->diagnostic && k < species->atom_count; k++)
            if (species->atoms[k].index == atom)
                gain += reaction->changes[i].coefficient * species->atoms[k].coefficient;
    }
    return fabs(gain) > balance_tolerance;
}

static void describe_balance(const lks_mechanism *m, lks_check *result)
{
    size_t checked = 0;
    for (size_t i = 0; m->atom_count > 0 && i < m->reaction_count; i++)
        checked += can_be_checked(m, &m->reactions[i]);
    lks_check *parent = add_note(result, "balance", "balance");
    lks_check_count(parent, "reactions_checked", checked);
    lks_check_reason(parent, "%zu of %zu reactions could be checked%s", checked, m->reaction_count,
                     checked == m->reaction_count
                         ? ""
                         : "; the others involve species declared with IGNORE, or PROD");
    for (size_t atom = 0; checked > 0 && atom < m->atom_count; atom++) {
        lks_text text = {0};
        size_t count = 0;
        for (size_t i = 0; i < m->reaction_count; i++) {
            if (!is_unbalanced(m, &m->reactions[i], atom))
                continue;
            lks_text_puts(&text, count ? "" : "unbalanced in ");
            list_reaction(&text, &count, &m->reactions[i]);
        }
        lks_text_puts(&text, count ? "" : "balanced in the reactions checked");
        lks_check *check = add_note(parent, m->atoms[atom], "element");
        lks_check_count(check, "unbalanced_reactions", count);
        say(check, &text);
    }
}

static void describe_warnings(const lks_mechanism *m, lks_check *result)
{
    if (m->warning_count == 0)
        return;
    lks_check *parent = add_note(result, "warnings", "warnings");
    lks_check_reason(parent, "%zu warning%s", m->warning_count, m->warning_count == 1 ? "" : "s");
    lks_check_count(parent, "warnings", m->warning_count);
    for (size_t i = 0; i < m->warning_count; i++)
        lks_check_reason(add_note(parent, "warning", "warning"), "%s", m->warnings[i]);
}

static void record_files(const lks_mechanism *m, lks_check *result)
{
    json_t *files = json_array();
    for (size_t i = 0; i < m->file_count; i++)
        json_array_append_new(
            files, lks_json_input("mechanism", m->files[i].path, m->files[i].checksum.hex));
    lks_check_provenance(result, "inputs", files);
}

static lks_status run(const cli_args *args, lks_check *result, lks_error *err)
{
    lks_mechanism *m = NULL;
    LKS_TRY(lks_mechanism_open(args->operands[0], lks_builtin_files, &m, err));
    const lks_status status = describe_size(m, result, err);
    if (status == LKS_OK) {
        describe_inputs(m, result);
        describe_host_code(m, result);
        describe_balance(m, result);
        describe_warnings(m, result);
        record_files(m, result);
        lks_check_set(result, LKS_PASS,
                      "read %s: %zu variable and %zu fixed species, %zu reactions",
                      args->operands[0], m->variable_count, m->fixed_count, m->reaction_count);
    }
    lks_mechanism_free(m);
    return status;
}

static const cli_option options[] = {{0}};

const cli_command cli_mechanism = {
    .name = "mechanism",
    .operands = "FILE",
    .summary = "Read a KPP mechanism and describe it.\n"
               "Gives its size, the inputs that its rates need, the rates that need the host\n"
               "model's code, and the reactions that do not balance. FILE may be builtin:NAME.",
    .example = "lockstep mechanism saprc99.kpp",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .run = run,
};

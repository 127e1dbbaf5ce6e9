#include "tools/audit/findings.h"

#include "core/plot.h"
#include "tools/report/view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 4, MOST_LISTED = 30, MOST_EXPLAINED = 3 };

typedef enum { EXACT, WITHIN, OUTSIDE, UNJUDGED, BROKEN, SKIPPED, STANDINGS } standing;

/* NOLINTBEGIN(bugprone-macro-parentheses): `f` is declared. */
#define FOR_EACH_FINDING(all, f)                                                                   \
    for (const lks_audited *f = (all)->findings; (f) < (all)->findings + (all)->count; (f)++)
/* NOLINTEND(bugprone-macro-parentheses) */

static standing standing_of(const lks_audited *f)
{
    if (!f->group)
        return f->trial.state == LKS_TRIAL_BROKEN ? BROKEN : SKIPPED;
    if (lks_group_is_within(f->group))
        return lks_group_is_exact(f->group) ? EXACT : WITHIN;
    return lks_group_is_outside(f->group) ? OUTSIDE : UNJUDGED;
}

/* The checks that give its distance from the reference. */
static const lks_check *measured(const lks_bit_group *group)
{
    return group
        ->judged[lks_check_find(group->judged[LKS_FAST], "agreement") ? LKS_FAST : LKS_STRICT];
}

lks_verdict lks_audited_verdict(const lks_audited *f)
{
    const lks_expectation expect = f->recipe->expect;
    const bool met =
        expect == LKS_EXPECT_BITS ? lks_group_is_exact(f->group) : lks_group_is_within(f->group);
    if (met && !f->trial.varies && f->mismatch.length == 0)
        return LKS_PASS;
    if (expect == LKS_EXPECT_NOTHING)
        return LKS_INFO;
    const lks_check *judged =
        expect == LKS_EXPECT_BITS ? f->group->judged[LKS_STRICT] : lks_group_judgement(f->group);
    return !met && lks_check_verdict(judged) != LKS_FAIL ? LKS_CANNOT_JUDGE : LKS_FAIL;
}

static double speedup_of(const lks_audit_findings *all, const lks_audited *f)
{
    return f->group && f->trial.seconds > 0.0 ? all->subject->reference_seconds / f->trial.seconds
                                              : (double)NAN;
}

static double highest_usage(const json_t *check)
{
    const char *tightest = report_tightest(check);
    double usage = tightest
                       ? report_usage(report_figure(check, tightest), report_limit(check, tightest))
                       : 0.0;
    for (size_t i = 0; i < json_array_size(report_children(check)); i++)
        usage = fmax(usage, highest_usage(json_array_get(report_children(check), i)));
    return usage;
}

/* Of the calibrated tolerances: above 1, a limit is broken. */
static double tolerance_used(const lks_bit_group *group)
{
    json_t *json = NULL;
    double usage = (double)NAN;
    if (group->judged[LKS_FAST] && lks_result_json(group->judged[LKS_FAST], &json, NULL) == LKS_OK)
        for (size_t i = 0; i < json_array_size(report_children(json)); i++)
            if (strcmp(report_string(json_array_get(report_children(json), i), "name"),
                       "agreement") == 0)
                usage = highest_usage(json_array_get(report_children(json), i));
    json_decref(json);
    return usage;
}

/* Of several files, the largest. */
static double distance(const lks_bit_group *group, const char *figure)
{
    const lks_check *agreement = lks_check_find(measured(group), "agreement");
    double value = lks_check_get_figure(agreement, figure);
    for (const lks_check *file = lks_check_first(agreement); file; file = lks_check_next(file))
        if (strcmp(lks_check_kind(file), "file") == 0)
            value = fmax(value, lks_check_get_figure(file, figure));
    return value;
}

static const lks_check *first_failure(const lks_check *parent)
{
    const lks_check *child = lks_check_first(parent);
    while (child && lks_check_verdict(child) <= LKS_PASS)
        child = lks_check_next(child);
    return child;
}

/* The name of the group's note of that kind, or NULL. */
static const char *noted(const lks_bit_group *group, const char *kind)
{
    const lks_check *note = lks_check_first(group->notes);
    while (note && strcmp(lks_check_kind(note), kind) != 0)
        note = lks_check_next(note);
    return note ? lks_check_name(note) : NULL;
}

static void say_stages(const lks_bit_group *group, lks_text *out)
{
    const char *first = noted(group, "stage"), *culprit = noted(group, "culprit");
    if (first)
        lks_text_printf(out, ", and first differs in the stage %s", first);
    if (first && culprit && strcmp(first, culprit) != 0)
        lks_text_printf(out, ", but by more than rounding in %s", culprit);
}

/* Appends "a, b and c", or "a, b and 7 more": those of a group, or with none, those of a standing.
 */
static size_t name_members(const lks_audit_findings *all, const lks_bit_group *group,
                           standing wanted, size_t most, lks_text *out)
{
    size_t count = 0, named = 0;
    FOR_EACH_FINDING (all, f)
        count += group ? f->group == group : standing_of(f) == wanted;
    FOR_EACH_FINDING (all, f)
        if ((group ? f->group == group : standing_of(f) == wanted) && named < most) {
            lks_text_printf(out, "%s%s",
                            named == 0           ? ""
                            : named + 1 == count ? " and "
                                                 : ", ",
                            f->recipe->name);
            named++;
        }
    if (named > 0 && named < count)
        lks_text_printf(out, " and %zu more", count - named);
    return count;
}

/* What is wrong with a recipe that ran, as a predicate. */
static void say_fault(const lks_audited *f, lks_text *out)
{
    const lks_bit_group *group = f->group;
    if (f->mismatch.length > 0) {
        lks_text_puts(out, f->mismatch.data);
    } else if (f->trial.varies) {
        lks_text_puts(out, "gave other bits in a second run.");
    } else {
        lks_text_puts(out, lks_audited_verdict(f) == LKS_CANNOT_JUDGE ? "cannot be judged"
                           : f->recipe->expect == LKS_EXPECT_BITS     ? "lacks the reference's bits"
                                                                  : "is outside the tolerances");
        say_stages(group, out);
        lks_text_puts(out, ".");
    }
}

static void add_recipe(const lks_audit_findings *all, const lks_audited *f, lks_check *parent)
{
    const lks_backend_report *report = &f->trial.report;
    const lks_verdict verdict = lks_audited_verdict(f);
    lks_check *check = lks_check_add(parent, f->recipe->name, "recipe");
    lks_text sentence = {0};
    if (verdict > LKS_PASS || f->trial.varies) {
        lks_text_puts(&sentence, "It ");
        say_fault(f, &sentence);
        lks_text_puts(&sentence, " ");
    }
    lks_text_puts(&sentence, f->recipe->backend == LKS_BACKEND_CPU && *f->recipe->compiler
                                 ? basename(f->recipe->compiler)
                                 : lks_backend_names[f->recipe->backend]);
    lks_text_puts(&sentence, f->recipe->base_flags.count + f->recipe->flags.count > 0 ? " " : "");
    lks_recipe_flags(f->recipe, LKS_ALL_FLAGS, &sentence);
    if (all->subject->has_numerics)
        lks_text_printf(&sentence, ", %s", lks_arithmetic_names[f->recipe->arithmetic]);
    lks_text_puts(&sentence, f->recipe->single ? ", single precision" : "");
    lks_text_puts(&sentence, f->recipe->flush_to_zero ? ", flush to zero" : "");
    if (*report->device && (f->recipe->backend != LKS_BACKEND_CPU || *f->recipe->launcher))
        lks_text_printf(&sentence, ", on %s", report->device);
    if (*report->broken_rule)
        lks_text_printf(&sentence, "; %s", report->broken_rule);
    lks_check_figure(check, "build_seconds", report->build_seconds);
    if (!isnan(speedup_of(all, f))) {
        lks_check_figure(check, "seconds", f->trial.seconds);
        lks_check_figure(check, "speedup", speedup_of(all, f));
    }
    lks_check_set(check, verdict, "%s.", lks_text_string(&sentence));
    if (f->bisection)
        lks_check_copy(f->bisection, check);
    lks_text_free(&sentence);
}

static void say_speed(const lks_audit_findings *all, const lks_bit_group *group, lks_check *check,
                      lks_text *out)
{
    double least = (double)NAN, most = (double)NAN;
    FOR_EACH_FINDING (all, f)
        if (f->group == group) {
            least = fmin(least, speedup_of(all, f));
            most = fmax(most, speedup_of(all, f));
        }
    if (isnan(most))
        return;
    lks_check_figure(check, "speedup", most);
    lks_text_puts(out, " Speed: ");
    if (least < most)
        lks_text_printf(out, least < 99.5 ? "%.2g to " : "%.0f to ", least);
    lks_text_printf(out, most < 99.5 ? "%.2g" : "%.0f", most);
    lks_text_puts(out, " times the reference's.");
}

static void say_distance(const lks_bit_group *group, lks_check *check, lks_text *out)
{
    static const char *const figures[] = {"differing", "median_rel", "max_rel", "max_abs", "rms"};
    const double used = tolerance_used(group);
    const lks_check *failure = first_failure(lks_group_judgement(group));
    for (size_t i = 0; i < LKS_COUNT(figures); i++)
        if (i == 0 && isfinite(distance(group, figures[i])))
            lks_check_count(check, figures[i], (size_t)distance(group, figures[i]));
        else
            lks_check_figure(check, figures[i], distance(group, figures[i]));
    if (!isnan(used))
        lks_check_figure(check, "tolerance_used", used);
    lks_text_printf(out, "Relative differences have a median of %.2g and reach %.2g",
                    distance(group, "median_rel"), distance(group, "max_rel"));
    if (used <= 1.0)
        lks_text_printf(out, ", using %.2g%% of the tolerances.", fmin(100.0 * used, 99.0));
    else
        lks_text_puts(out, ".");
    if (failure && !lks_group_is_exact(group)) {
        const char *why = lks_check_sentence(failure);
        lks_text_printf(out, " In %s: %s%s", lks_check_name(failure), why,
                        *why && why[strlen(why) - 1] == '.' ? "" : ".");
    }
}

static void add_group(const lks_audit_findings *all, const lks_bit_group *group, lks_check *parent)
{
    const bool is_reference = !group->judged[LKS_FAST];
    lks_text name = {0}, sentence = {0};
    const size_t count = name_members(all, group, EXACT, 2, &name);
    lks_check *check = lks_check_add(
        parent, is_reference ? "the reference's bits" : lks_text_string(&name), "bits");
    lks_check_count(check, "recipes", count);
    if (is_reference) {
        lks_check_count(check, "differing", 0);
        name_members(all, group, EXACT, MOST_LISTED, &sentence);
        lks_text_puts(&sentence, ".");
    } else {
        say_distance(group, check, &sentence);
    }
    say_speed(all, group, check, &sentence);
    lks_check_set(check, LKS_INFO, "%s", lks_text_string(&sentence));
    for (const lks_check *note = lks_check_first(group->notes); note; note = lks_check_next(note))
        lks_check_copy(note, check);
    bool judged_outside = false;
    FOR_EACH_FINDING (all, f) {
        if (f->group != group)
            continue;
        add_recipe(all, f, check);
        judged_outside |= standing_of(f) == OUTSIDE && lks_audited_verdict(f) > LKS_PASS;
        if (f->recipe->expect == LKS_EXPECT_BITS && !all->subject->inexact)
            lks_check_limit(check, "differing", 0.0);
        if (f->recipe->expect == LKS_EXPECT_TOLERANCE &&
            !isnan(lks_check_get_figure(check, "tolerance_used")))
            lks_check_limit(check, "tolerance_used", 1.0);
    }
    if (judged_outside && first_failure(lks_group_judgement(group)))
        lks_check_copy(first_failure(lks_group_judgement(group)), check);
    lks_text_free(&name);
    lks_text_free(&sentence);
}

static bool is_first_of_group(const lks_audit_findings *all, const lks_audited *finding)
{
    const lks_audited *first = all->findings;
    while (first->group != finding->group)
        first++;
    return first == finding && finding->group;
}

static void add_unfinished(const lks_audit_findings *all, const lks_audited *f, lks_check *parent)
{
    const char *cause = f->trial.cause.message;
    size_t length = strlen(cause);
    while (length > 0 && cause[length - 1] == '\n')
        length--;
    const bool required = f->trial.state == LKS_TRIAL_MISSING && all->require_all;
    lks_check_set(lks_check_add(parent, f->recipe->name, "recipe"),
                  standing_of(f) == BROKEN || required ? LKS_CANNOT_JUDGE : LKS_SKIPPED, "%.*s",
                  (int)length, cause);
}

static void add_standing(const lks_audit_findings *all, standing wanted, lks_check *result)
{
    static const char *const names[STANDINGS] = {
        "within the derived bound", "within the tolerances", "outside the tolerances",
        "not judged by tolerances", "did not finish",        "not run"};
    static const char *const remarks[STANDINGS] = {
        [EXACT] = " No build can have the reference's bits.",
        [WITHIN] = "",
        [OUTSIDE] = " Only a recipe that expects better fails.",
        [UNJUDGED] = "",
        [BROKEN] = "",
        [SKIPPED] = ""};
    lks_check *parent = wanted == EXACT && !all->subject->inexact ? result : NULL;
    FOR_EACH_FINDING (all, f) {
        if (standing_of(f) != wanted)
            continue;
        if (!parent) {
            parent = lks_check_add(result, names[wanted], "group");
            lks_text members = {0};
            name_members(all, NULL, wanted, MOST_LISTED, &members);
            lks_check_reason(parent, "%s.%s", lks_text_string(&members), remarks[wanted]);
            lks_text_free(&members);
        }
        if (!f->group)
            add_unfinished(all, f, parent);
        else if (is_first_of_group(all, f))
            add_group(all, f->group, parent);
    }
    if (wanted == WITHIN && parent && lks_check_verdict(parent) == LKS_FAIL)
        lks_check_reason(parent, "%s Some fail even so, by what they expect.",
                         lks_check_sentence(parent));
}

typedef struct {
    const char **names;
    double *values[3];
    size_t count;
} rows;

static void plot_distances(const lks_audit_findings *all, rows r, lks_arena *arena,
                           lks_check *result)
{
    FOR_EACH_FINDING (all, f) {
        if (!is_first_of_group(all, f) || !f->group->judged[LKS_FAST])
            continue;
        lks_text name = {0};
        name_members(all, f->group, EXACT, 1, &name);
        const char *kept = lks_arena_copy(arena, lks_text_string(&name), name.length);
        lks_text_free(&name);
        r.names[r.count] = kept ? kept : "";
        r.values[0][r.count] = distance(f->group, "median_rel");
        r.values[1][r.count] = distance(f->group, "max_rel");
        r.values[2][r.count++] = tolerance_used(f->group);
    }
    if (r.count == 0)
        return;
    json_t *plot =
        lks_plot_dots("Distance from the reference, for each group with other bits", r.names,
                      r.count, &(lks_axis){.label = "relative difference", .scale = LKS_LOG});
    plot = lks_plot_series(plot, "median", r.values[0], r.count);
    lks_check_plot(result, lks_plot_series(plot, "largest", r.values[1], r.count));
    plot = lks_plot_dots("Use of the tolerances: above 1 is outside", r.names, r.count,
                         &(lks_axis){.label = "difference over its limit", .scale = LKS_LOG});
    lks_check_plot(result, lks_plot_series(plot, "tightest limit", r.values[2], r.count));
}

static void plot_speeds(const lks_audit_findings *all, rows r, lks_check *result)
{
    FOR_EACH_FINDING (all, f)
        if (!isnan(speedup_of(all, f))) {
            r.values[0][r.count] = speedup_of(all, f);
            r.names[r.count++] = f->recipe->name;
        }
    if (r.count < 2)
        return;
    json_t *plot =
        lks_plot_dots("Speed of each recipe", r.names, r.count,
                      &(lks_axis){.label = "speed over the reference's", .scale = LKS_LOG});
    lks_check_plot(result, lks_plot_series(plot, "speedup", r.values[0], r.count));
}

static void add_plots(const lks_audit_findings *all, lks_check *result)
{
    lks_arena arena = {0};
    double *values = LKS_NEW(&arena, double, 3 * all->count);
    const char **names = LKS_NEW(&arena, const char *, all->count);
    if (values && names) {
        const rows empty = {names, {values, values + all->count, values + 2 * all->count}, 0};
        plot_distances(all, empty, &arena, result);
        plot_speeds(all, empty, result);
    } else {
        lks_check_plot(result, NULL);
    }
    lks_arena_free(&arena);
}

static void say_failures(const lks_audit_findings *all, lks_text *out)
{
    size_t failures = 0;
    FOR_EACH_FINDING (all, f) {
        if (!f->group || lks_audited_verdict(f) <= LKS_PASS || ++failures > MOST_EXPLAINED)
            continue;
        lks_text_printf(out, "%s ", f->recipe->name);
        say_fault(f, out);
        lks_text_printf(out, " %s%s", lks_check_sentence(f->bisection), f->bisection ? " " : "");
    }
    if (failures > MOST_EXPLAINED)
        lks_text_printf(out, "%zu more did not pass. ", failures - MOST_EXPLAINED);
}

static void say_counts(const lks_audit_findings *all, const size_t counts[STANDINGS], lks_text *out)
{
    const size_t ran = all->count - counts[BROKEN] - counts[SKIPPED];
    lks_text_printf(out, "On %s, %zu recipe%s gave %zu set%s of bits: %zu %s",
                    basename(all->subject->name), ran, ran == 1 ? "" : "s", all->group_count,
                    all->group_count == 1 ? "" : "s", counts[EXACT],
                    all->subject->inexact ? "within strict's derived bound"
                    : counts[EXACT] == 1  ? "has the reference's"
                                          : "have the reference's");
    if (counts[WITHIN] > 0)
        lks_text_printf(out, ", %zu %s within the tolerances", counts[WITHIN],
                        counts[WITHIN] == 1 ? "is" : "are");
    if (counts[UNJUDGED] > 0)
        lks_text_printf(out, ", %zu could not be judged by tolerances", counts[UNJUDGED]);
    if (counts[OUTSIDE] > 0) {
        lks_text_puts(out, ", and ");
        name_members(all, NULL, OUTSIDE, MOST_NAMED, out);
        lks_text_printf(out, " %s outside the tolerances", counts[OUTSIDE] == 1 ? "is" : "are");
        bool allowed = true;
        FOR_EACH_FINDING (all, f)
            allowed &= standing_of(f) != OUTSIDE || f->recipe->expect == LKS_EXPECT_NOTHING;
        lks_text_printf(out, "%s",
                        !allowed               ? ""
                        : counts[OUTSIDE] == 1 ? ", which it is allowed to be"
                                               : ", which they are allowed to be");
    }
    lks_text_puts(out, ".");
}

void lks_audit_add_checks(const lks_audit_findings *all, lks_check *result, lks_text *headline)
{
    static const char *const figures[STANDINGS] = {"exact",    "within",     "outside",
                                                   "unjudged", "unfinished", "not_run"};
    size_t counts[STANDINGS] = {0}, judged = 0;
    FOR_EACH_FINDING (all, f) {
        counts[standing_of(f)]++;
        judged += f->group && lks_audited_verdict(f) >= LKS_PASS;
    }
    for (standing s = EXACT; s < STANDINGS; s++) {
        add_standing(all, s, result);
        lks_check_count(result, figures[s], counts[s]);
    }
    lks_check_count(result, "groups", all->group_count);
    add_plots(all, result);
    say_failures(all, headline);
    if (all->group_count > 0)
        say_counts(all, counts, headline);
    else
        lks_text_puts(headline, "Nothing but the reference ran.");
    if (all->group_count > 0 && judged == 0)
        lks_text_puts(headline, " None of them expects anything, so nothing was judged.");
    if (judged == 0)
        lks_check_set(result, LKS_CANNOT_JUDGE, "%s", lks_text_string(headline));
    for (standing s = BROKEN; s <= SKIPPED; s++)
        if (counts[s] > 0) {
            lks_text_puts(headline, s == BROKEN ? " Did not finish: " : " Not run: ");
            name_members(all, NULL, s, MOST_NAMED, headline);
            lks_text_puts(headline, ".");
        }
}

/* Planted faults and clean fields. Given FIRST_SEED and COUNT, it prints the tables of
 * docs/scan.md instead of testing; given a FILE of `longrun` too, it plants the faults in that. */
#include "tests/scan/trial.h"

#include "core/number.h"
#include "tests/support/support.h"

typedef struct {
    size_t trials, found, exact;
} score;

typedef struct {
    score whole, partial;
} row;

static void count_in(row *line, const trial *done)
{
    score *kind = done->changed == done->planted ? &line->whole : &line->partial;
    kind->trials++;
    kind->found += done->found > 0;
    kind->exact += is_exact(done);
}

static void print_rows(const char *const *names, const row *rows, size_t count)
{
    for (const row *line = rows; line < rows + count; line++)
        printf("%-18s %7zu %7zu %7zu   %7zu %7zu %7zu\n", names[line - rows], line->whole.trials,
               line->whole.found, line->whole.exact, line->partial.trials, line->partial.found,
               line->partial.exact);
    puts("");
}

static void print_trial(const char *what, uint64_t seed, const trial *done)
{
    const size_t *lengths = done->recipe.lengths;
    printf("%s %llu: %s; %s; %zux%zux%zux%zu", what, (unsigned long long)seed,
           family_names[done->recipe.family], layout_names[done->recipe.layout], lengths[TIME],
           lengths[LEV], lengths[LAT], lengths[LON]);
    if (done->planted > 0)
        printf("; %s %s %s; %zu planted, %zu changed, %zu found", fault_names[done->fault],
               done->is_run ? "run" : "block", place_names[done->place], done->planted,
               done->changed, done->found);
    printf("; %zu wrongly\n", done->excess);
}

static void print_campaign(uint64_t first, uint64_t count)
{
    row families[FAMILIES] = {0}, layouts[LAYOUTS] = {0}, faults[FAULTS] = {0},
        places[PLACES] = {0};
    row shapes[2] = {0}, all = {0}, full = {0}, caps = {0};
    size_t alarms = 0;
    for (uint64_t seed = first; seed < first + count; seed++) {
        const trial clean = clean_trial(seed), done = planted_trial(seed);
        alarms += clean.excess > 0;
        if (clean.excess > 0)
            print_trial("alarm", seed, &clean);
        if (done.changed > 0 && !is_exact(&done))
            print_trial(done.found                     ? "inexact"
                        : done.is_cap                  ? "missed cap"
                        : done.changed == done.planted ? "missed"
                        : done.is_full                 ? "missed full part"
                                                       : "missed part",
                        seed, &done);
        row *const lines[] = {&families[done.recipe.family], &layouts[done.recipe.layout],
                              &faults[done.fault],           &places[done.place],
                              &shapes[done.is_run],          &all};
        if (done.is_cap && done.changed > 0)
            count_in(&caps, &done);
        else if (done.is_full)
            count_in(&full, &done);
        for (size_t i = 0; i < LKS_COUNT(lines) && done.changed > 0 && !done.is_cap; i++)
            count_in(lines[i], &done);
    }
    printf("\n%18s %23s   %23s\n", "", "every cell changed", "some cells changed");
    printf("%18s %23s   %23s\n", "", "faults   found   exact", "faults   found   exact");
    print_rows(family_names, families, PLANTED_FAMILIES);
    print_rows(layout_names, layouts, LAYOUTS);
    print_rows(fault_names, faults, FAULTS);
    print_rows(place_names, places, PLACES);
    print_rows((const char *[]){"blocks", "runs"}, shapes, 2);
    print_rows((const char *[]){"all"}, &all, 1);
    print_rows((const char *[]){"a full box changed"}, &full, 1);
    print_rows((const char *[]){"caps, left out"}, &caps, 1);
    printf("%zu alarms in %llu clean fields\n", alarms, (unsigned long long)count);
}

static void print_campaign_in(const char *path, uint64_t first, uint64_t count)
{
    row rows[2][FAULTS] = {0};
    for (uint64_t seed = first; seed < first + count; seed++) {
        const trial done = trial_in_file(path, seed);
        if (done.changed > 0)
            count_in(&rows[done.steep][done.fault], &done);
    }
    for (size_t steep = 0; steep < 2; steep++) {
        printf("%-18s %23s   %23s\n", steep ? "steep" : "gentle", "faults   found   exact",
               "faults   found   exact");
        print_rows(fault_names, rows[steep], FAULTS);
    }
}

TEST(planted_faults_are_found_and_located)
{
    row all = {0};
    for (uint64_t seed = 0; seed < 400; seed++) {
        const trial done = planted_trial(seed);
        if (done.changed > 0)
            count_in(&all, &done);
        if (done.changed == done.planted && (done.is_run ? done.found == 0 : !is_exact(&done)))
            FAIL("the fault of seed %llu was not located", (unsigned long long)seed);
    }
    assert_true(all.whole.trials >= 300 && all.partial.trials >= 40);
    assert_true(100 * all.whole.exact >= 99 * all.whole.trials);
    assert_true(100 * all.partial.found >= 80 * all.partial.trials);
}

/* Night, the terminator, a change of sign or the edge hides two sides or more of each. */
TEST(faults_that_show_few_sides_are_located)
{
    static const uint64_t seeds[] = {
        100363, 100748, 100834, 100835,  101984,  103236,  103736,  104119,   104401,   106331,
        106960, 108383, 111066, 8005706, 8006270, 8006743, 9006056, 10005808, 30010768, 61033407};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(runs_that_show_only_their_ends_are_located)
{
    static const uint64_t seeds[] = {10000767, 10001110, 10004959, 10007533,
                                     20004392, 20008386, 30028047, 91007921};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(the_date_line_and_the_end_of_a_level_hide_nothing)
{
    static const uint64_t seeds[] = {10007495, 30006678, 30030715};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(zeros_that_touch_the_night_are_located)
{
    static const uint64_t seeds[] = {20001942, 40002587, 40004689, 40007970, 50007351, 50007791};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(factors_whose_ends_lie_in_the_night_are_located)
{
    static const uint64_t seeds[] = {40002155, 40003405, 40004784, 40008483,
                                     50006982, 50007204, 60004640, 61009110};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(runs_at_a_pole_that_the_terminator_passes_are_located)
{
    static const uint64_t seeds[] = {70003318, 70003588, 70006998};
    assert_located(seeds, LKS_COUNT(seeds));
}

/* They lie along the terminator or a change of sign, or are whole rows. */
TEST(runs_that_only_their_repair_shows_are_located)
{
    static const uint64_t seeds[] = {91002978, 92009446, 93047887, 93055541, 93111268, 93131923,
                                     93132590, 94062070, 94125507, 93098825, 98004127};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(boxes_with_exact_faces_are_located_though_their_repair_helps_little)
{
    static const uint64_t seeds[] = {97039693, 97059103, 97064246, 97135205, 97136426,
                                     99101180, 99312041, 99400617, 94142827, 99505847};
    assert_located(seeds, LKS_COUNT(seeds));
}

/* A change of sign or the terminator crosses a long flank, or a rival has more votes. */
TEST(long_runs_are_located_from_a_part_of_a_flank)
{
    static const uint64_t seeds[] = {97036879, 97136845, 93020010, 97173361, 40002240, 20002840};
    assert_located(seeds, LKS_COUNT(seeds));
}

/* Meridians beside the night of an equinox, a polar row, and patterns frozen at dawn. */
TEST(faults_that_join_the_night_are_located)
{
    static const uint64_t seeds[] = {93012695, 94168496, 97150392, 93156282,
                                     93155232, 94059422, 97125574};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(a_shallow_bite_out_of_the_day_is_located)
{
    static const uint64_t seeds[] = {20007576, 93047917, 97042913, 104038411};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(a_floor_that_stays_where_the_day_has_come_is_located)
{
    static const uint64_t seeds[] = {99208635, 97052965, 97154557, 99417122};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(runs_round_the_pole_of_a_mesh_are_located)
{
    static const uint64_t seeds[] = {91005473, 93067789, 93099449, 93199422, 94133553};
    assert_located(seeds, LKS_COUNT(seeds));
}

/* The rivals are a piece of night, the rest of the plane, the same cells by the night's factor, a
 * run that stops short, and the same block on another level. */
TEST(a_rival_suspect_does_not_hide_a_box)
{
    static const uint64_t seeds[] = {20007273, 50003876, 50005204, 61033398, 63000734, 63013912};
    assert_located(seeds, LKS_COUNT(seeds));
}

/* Two are scaled in twilight, and two are frozen where the field hardly changes or meets night. */
TEST(runs_in_a_coarse_mesh_are_located)
{
    static const uint64_t seeds[] = {30020813, 30023752, 30000782, 61003965};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(whole_rows_are_located_at_the_equator_in_noise_and_where_the_field_is_zonal)
{
    static const uint64_t seeds[] = {100075712, 100355204,  100298988,  94144255,   99310410,
                                     100068700, 1000500051, 1001000117, 1000559264, 1001114000};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(runs_are_located_through_a_change_of_sign)
{
    static const uint64_t seeds[] = {100212881, 100095489};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(the_rest_of_a_plane_or_a_polar_row_is_not_taken_for_the_run)
{
    static const uint64_t seeds[] = {100027585, 100118703,  100354062, 100383991,
                                     93068667,  1000104988, 1000112642};
    assert_located(seeds, LKS_COUNT(seeds));
}

/* A change of sign or the terminator runs along them. */
TEST(runs_that_only_their_own_row_shows_are_located)
{
    static const uint64_t seeds[] = {99967352,  104003099,  104039804,
                                     104040336, 1001135837, 1006002018};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(a_polar_row_is_located_in_noise)
{
    static const uint64_t seeds[] = {104081089, 1001122530};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(runs_are_located_where_the_change_turns_or_a_kink_ends_them)
{
    static const uint64_t seeds[] = {1001144969, 1006003462};
    assert_located(seeds, LKS_COUNT(seeds));
}

/* One ends in a cell that is next to zero, and one is two cells short of two rows by the pole. */
TEST(runs_are_located_but_for_a_cell_or_two)
{
    static const uint64_t seeds[] = {110006364, 1010006805};
    for (size_t i = 0; i < LKS_COUNT(seeds); i++) {
        const trial done = planted_trial(seeds[i]);
        assert_true(done.found > 0 && done.changed - done.found + done.excess <= 2);
    }
}

TEST(a_small_frozen_block_is_located_in_noise)
{
    static const uint64_t seeds[] = {100028132};
    assert_located(seeds, LKS_COUNT(seeds));
}

TEST(a_belt_with_no_ice_a_front_at_its_limit_and_still_poles_raise_nothing)
{
    static const uint64_t seeds[] = {99706666,   1000005457, 1000005288,
                                     1000005257, 1001000481, 99805907};
    assert_passed(seeds, LKS_COUNT(seeds));
}

TEST(nearly_square_islands_and_a_saturated_front_raise_nothing)
{
    assert_int_equal(clean_trial(109915).excess, 0);
    assert_int_equal(clean_trial(110499).excess, 0);
    assert_int_equal(clean_trial(9007254).excess, 0);
}

TEST(a_square_cape_that_stays_and_a_small_factor_on_few_sides_raise_nothing)
{
    assert_int_equal(clean_trial(30016130).excess, 0);
    assert_int_equal(clean_trial(30029287).excess, 0);
    assert_int_equal(clean_trial(30035391).excess, 0);
}

TEST(a_sharp_night_and_the_edges_of_two_clouds_raise_nothing)
{
    assert_int_equal(clean_trial(104041988).excess, 0);
    assert_int_equal(clean_trial(60001686).excess, 0);
    assert_int_equal(clean_trial(60006266).excess, 0);
    assert_int_equal(clean_trial(50008352).excess, 0);
}

TEST(a_land_mask_that_is_nearly_a_circle_is_no_frozen_night)
{
    assert_int_equal(clean_trial(98000861).excess, 0);
}

TEST(a_round_island_and_the_last_row_of_the_day_are_no_factor)
{
    assert_int_equal(clean_trial(99104777).excess, 0);
    assert_int_equal(clean_trial(99104444).excess, 0);
    assert_int_equal(clean_trial(99207619).excess, 0);
}

TEST(clean_fields_raise_nothing)
{
    skip_under_sanitizers();
    bool tried[FAMILIES] = {false};
    for (uint64_t seed = 0; seed < 300 || memchr(tried, false, sizeof tried); seed++) {
        const trial done = clean_trial(seed);
        tried[done.recipe.family] = true;
        if (done.excess > 0)
            FAIL("an alarm on %s, seed %llu", family_names[done.recipe.family],
                 (unsigned long long)seed);
    }
}

int main(int argc, char **argv)
{
    uint64_t first = 0, count = 0;
    if ((argc == 3 || argc == 4) && lks_parse_count(argv[1], &first) &&
        lks_parse_count(argv[2], &count)) {
        if (argc == 4)
            print_campaign_in(argv[3], first, count);
        else
            print_campaign(first, count);
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_faults_are_found_and_located),
        cmocka_unit_test(faults_that_show_few_sides_are_located),
        cmocka_unit_test(runs_that_show_only_their_ends_are_located),
        cmocka_unit_test(the_date_line_and_the_end_of_a_level_hide_nothing),
        cmocka_unit_test(zeros_that_touch_the_night_are_located),
        cmocka_unit_test(factors_whose_ends_lie_in_the_night_are_located),
        cmocka_unit_test(runs_at_a_pole_that_the_terminator_passes_are_located),
        cmocka_unit_test(runs_that_only_their_repair_shows_are_located),
        cmocka_unit_test(boxes_with_exact_faces_are_located_though_their_repair_helps_little),
        cmocka_unit_test(long_runs_are_located_from_a_part_of_a_flank),
        cmocka_unit_test(faults_that_join_the_night_are_located),
        cmocka_unit_test(a_shallow_bite_out_of_the_day_is_located),
        cmocka_unit_test(a_floor_that_stays_where_the_day_has_come_is_located),
        cmocka_unit_test(runs_round_the_pole_of_a_mesh_are_located),
        cmocka_unit_test(a_rival_suspect_does_not_hide_a_box),
        cmocka_unit_test(runs_in_a_coarse_mesh_are_located),
        cmocka_unit_test(a_square_cape_that_stays_and_a_small_factor_on_few_sides_raise_nothing),
        cmocka_unit_test(nearly_square_islands_and_a_saturated_front_raise_nothing),
        cmocka_unit_test(a_sharp_night_and_the_edges_of_two_clouds_raise_nothing),
        cmocka_unit_test(a_land_mask_that_is_nearly_a_circle_is_no_frozen_night),
        cmocka_unit_test(a_round_island_and_the_last_row_of_the_day_are_no_factor),
        cmocka_unit_test(
            whole_rows_are_located_at_the_equator_in_noise_and_where_the_field_is_zonal),
        cmocka_unit_test(runs_are_located_through_a_change_of_sign),
        cmocka_unit_test(the_rest_of_a_plane_or_a_polar_row_is_not_taken_for_the_run),
        cmocka_unit_test(runs_that_only_their_own_row_shows_are_located),
        cmocka_unit_test(a_polar_row_is_located_in_noise),
        cmocka_unit_test(runs_are_located_where_the_change_turns_or_a_kink_ends_them),
        cmocka_unit_test(runs_are_located_but_for_a_cell_or_two),
        cmocka_unit_test(a_small_frozen_block_is_located_in_noise),
        cmocka_unit_test(a_belt_with_no_ice_a_front_at_its_limit_and_still_poles_raise_nothing),
        cmocka_unit_test(clean_fields_raise_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/support/support.h"

TEST(a_mechanism_is_described)
{
    const char *file =
        scratch_file("nox.kpp", "#DEFVAR NO = N + O; NO2 = N + 2O; O3 = 3O; X = IGNORE;\n"
                                "#DEFFIX O2 = 2O;\n#EQUATIONS\n"
                                "<R1> NO + O3 = NO2 + O2 : ARR_ab(3e-12, 1500.);\n"
                                "<R2> NO2 + hv = NO + O3 : J(4);\n"
                                "<R3> O3 = X : uptake(1/2, area);\n");
    const char *json = scratch_path("nox.json");
    const char *output = assert_exit(LOCKSTEP("mechanism", file, "--json", json), 0);
    assert_contains(output, "TEMP, J_4");
    assert_contains(output, "the function uptake");
    assert_contains(output, "unbalanced in <R2>");
    assert_contains(output, "nox.kpp:6: integer division");
    const json_t *result = json_file(json), *size = find_check(result, "mechanism");
    assert_close(figure_of(size, "variable_species"), 4, 0);
    assert_close(figure_of(size, "fixed_species"), 1, 0);
    assert_close(figure_of(size, "reactions"), 3, 0);
    assert_close(figure_of(size, "jacobian_nonzeros"), 11, 0);
    assert_close(figure_of(size, "lu_nonzeros"), 11, 0);
    assert_close(figure_of(find_check(result, "host_code"), "rates"), 1, 0);
    assert_close(figure_of(find_check(result, "balance"), "reactions_checked"), 2, 0);
    assert_close(figure_of(find_check(result, "balance/O"), "unbalanced_reactions"), 1, 0);
    assert_close(figure_of(find_check(result, "balance/N"), "unbalanced_reactions"), 0, 0);
}

TEST(a_file_that_cannot_be_read_is_exit_2)
{
    const char *file = scratch_file("bad.kpp", "#DEFVAR A;\n#EQUATIONS A = : * 2;");
    assert_contains(assert_exit(LOCKSTEP("mechanism", file), 2), "bad.kpp:2:18");
    assert_contains(assert_exit(LOCKSTEP("mechanism", scratch_path("absent.kpp")), 2),
                    "absent.kpp");
}

TEST(no_file_changes_a_built_in_mechanism)
{
    const char *in_folder = "cd \"$1\" && KPP_HOME=\"$1\" exec \"$0\" mechanism builtin:chapman";
    const char *alone = assert_exit(LOCKSTEP("mechanism", "builtin:chapman"), 0);
    assert_contains(alone, "read from 1 file");
    const char *const strays[][2] = {{"here", "atoms.kpp"}, {"kpp", "models/atoms.kpp"}};
    for (size_t i = 0; i < LKS_COUNT(strays); i++) {
        scratch_file(text_of("%s/%s", strays[i][0], strays[i][1]),
                     "#DEFVAR X = IGNORE; Y = IGNORE;\n#EQUATIONS X = Y : 1;\n");
        const char *folder = scratch_path(strays[i][0]);
        assert_string_equal(
            assert_exit(RUN("sh", "-c", in_folder, program_path("lockstep"), folder), 0), alone);
    }
    assert_contains(assert_exit(LOCKSTEP("mechanism", "builtin:typo"), 2), "no builtin:typo");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mechanism_is_described),
        cmocka_unit_test(a_file_that_cannot_be_read_is_exit_2),
        cmocka_unit_test(no_file_changes_a_built_in_mechanism),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

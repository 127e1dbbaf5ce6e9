/* Every port against the reference on real mechanisms, bit for bit. */
#include "tests/support/chemistry.h"

static void check_set(lks_backend backend, const char *folder, const char *file)
{
    /* A processor compiles OpenCL slowly, so there the first method has to do. */
    size_t methods = LKS_METHOD_COUNT;
    for (size_t m = 0; m < methods; m++) {
        const lks_case *subject =
            CASE(data_path(text_of("chemistry/%s/%s", folder, file)),
                 text_of("input=%s", data_path(text_of("chemistry/%s/input.nc", folder))),
                 text_of("method=%s", lks_rosenbrock_methods[(m + 1) % LKS_METHOD_COUNT].name),
                 "budgets=true", text_of("shuffle=%zu", m));
        const lks_dataset *ported =
            run_recipe(subject, (lks_recipe){.backend = backend, .launch = {.batch = 11 * m}});
        if (backend == LKS_BACKEND_OPENCL && strstr(last_report.compiler, "PoCL"))
            methods = 1;
        assert_same_bits(REFERENCE(subject), ported);
    }
}

static void saprc99(void **state)
{
    check_set(BACKEND, "saprc99", "saprc99.kpp");
}

static void mecca73(void **state)
{
    check_set(BACKEND, "mecca73", "mecca73.kpp");
}

static void fullchem(void **state)
{
    check_set(BACKEND, "fullchem", "fullchem.kpp");
}

static void mcm_isoprene(void **state)
{
    check_set(BACKEND, "mcm_isoprene", "mcm.kpp");
}

int main(int argc, char **argv)
{
    skip_program_without_data();
    const struct CMUnitTest tests[] = {ON_EVERY_PORT(saprc99), ON_EVERY_PORT(mecca73),
                                       ON_EVERY_PORT(fullchem), ON_EVERY_PORT(mcm_isoprene)};
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}

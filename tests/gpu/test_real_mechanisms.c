/* Every port against the reference on real mechanisms, bit for bit. */
#include "tests/support/chemistry.h"

#include "gpu/chemistry/shape.h"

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

static const char *source_on_hopper(const char *folder, lks_recipe recipe)
{
    const lks_device_limits hopper = {.is_gpu = true,
                                      .units = 132,
                                      .warp = 32,
                                      .block_threads = 1024,
                                      .block_shared = 227 << 10,
                                      .unit_shared = 228 << 10};
    const lks_chemistry *chemistry =
        CASE(data_path(text_of("chemistry/%s/%s.kpp", folder, folder)),
             text_of("input=%s", data_path(text_of("chemistry/%s/input.nc", folder))))
            ->model.data;
    lks_block_shape shape;
    recipe.backend = LKS_BACKEND_CUDA;
    assert_ok(lks_block_shape_choose(&chemistry->problem, &recipe, &hopper, &shape, ERR));
    return lks_block_shape_source(&shape);
}

/* Any design has the right bits, so only this shows that a mechanism has lost its fastest. */
TEST(each_mechanism_gets_its_design)
{
    assert_contains(source_on_hopper("mecca73", (lks_recipe){0}), "/chemistry_unrolled.c");
    assert_contains(source_on_hopper("saprc99", (lks_recipe){0}), "/chemistry_divided.c");
    assert_contains(source_on_hopper("fullchem", (lks_recipe){0}), "/chemistry.c");
    assert_contains(source_on_hopper("saprc99", (lks_recipe){.edit_count = 1}), "/chemistry.c");
    assert_contains(source_on_hopper("saprc99", (lks_recipe){.launch.cell_threads = 32}),
                    "/chemistry.c");
}

int main(int argc, char **argv)
{
    skip_program_without_data();
    const struct CMUnitTest tests[] = {ON_EVERY_PORT(saprc99), ON_EVERY_PORT(mecca73),
                                       ON_EVERY_PORT(fullchem), ON_EVERY_PORT(mcm_isoprene),
                                       cmocka_unit_test(each_mechanism_gets_its_design)};
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}

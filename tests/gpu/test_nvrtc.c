/* Compiles every CUDA source, which needs no GPU. */
#include "tests/support/chemistry.h"

#include "gpu/chemistry/shape.h"
#include "gpu/cuda/nvrtc.h"
#include "gpu/source.h"
#include "runner/physics.h"

/* Returns whether the port was unrolled. */
static bool compile(const char *name, lks_recipe recipe, size_t shared_bytes, int capability)
{
    const lks_device_limits limits = {.is_gpu = true,
                                      .units = 100,
                                      .warp = 32,
                                      .block_threads = 1024,
                                      .block_shared = shared_bytes,
                                      .unit_shared = shared_bytes};
    const lks_chemistry *chemistry = CASE(name, "grid=1x1x1")->model.data;
    lks_block_shape shape;
    lks_backend_report report = {0};
    lks_text defines = {0}, source = {0}, code = {0};
    recipe.backend = LKS_BACKEND_CUDA;
    assert_ok(lks_block_shape_choose(&chemistry->problem, &recipe, &limits, &shape, ERR));
    shape.index_bits = shape.shared_bytes ? 16 : 32;
    assert_ok(lks_block_shape_defines(&chemistry->problem, &shape, &defines, ERR));
    assert_ok(
        lks_source_assemble(lks_block_shape_source(&shape), defines.data, &recipe, &source, ERR));
    assert_ok(lks_nvrtc_compile(source.data, &recipe, capability, &report, &code, ERR));
    assert_non_null(memmem(code.data, code.length, "chemistry_solve", 15));
    assert_non_null(memmem(code.data, code.length, "chemistry_rates", 15));
    assert_non_null(memmem(code.data, code.length, "guard_digest", 12));
    assert_null(strstr(source.data, "__trap"));
    lks_text_free(&defines);
    lks_text_free(&source);
    lks_text_free(&code);
    return shape.unrolled;
}

TEST(a_small_mechanism_compiles_unrolled)
{
    assert_true(compile("pollu", (lks_recipe){.arithmetic = LKS_STRICT}, 227 << 10, 90));
    assert_true(compile("pollu", (lks_recipe){.launch.divided = true}, 227 << 10, 90));
}

TEST(strict_compiles)
{
    compile("chemistry", (lks_recipe){.arithmetic = LKS_STRICT, .launch.block_cells = 4}, 227 << 10,
            90);
}

TEST(fast_compiles_with_its_workspace_off_the_chip)
{
    compile("chemistry", (lks_recipe){.arithmetic = LKS_FAST}, 4 << 10, 80);
}

TEST(the_checksums_compile_alone_for_a_plug_in)
{
    const lks_recipe recipe = {.backend = LKS_BACKEND_CUDA, .arithmetic = LKS_STRICT};
    lks_backend_report report = {0};
    lks_text source = {0}, code = {0};
    assert_ok(lks_source_assemble("gpu/kernels/digest.c", "", &recipe, &source, ERR));
    assert_ok(lks_nvrtc_compile(source.data, &recipe, 90, &report, &code, ERR));
    assert_non_null(memmem(code.data, code.length, "guard_digest", 12));
    assert_non_null(memmem(code.data, code.length, "self_test", 9));
    lks_text_free(&source);
    lks_text_free(&code);
}

TEST(the_physics_kernels_compile)
{
    for (const lks_kernel *kernel = lks_physics_kernels; kernel->name; kernel++)
        for (int build = 0; build < 2; build++) {
            const lks_recipe recipe = {.backend = LKS_BACKEND_CUDA,
                                       .arithmetic = build ? LKS_FAST : LKS_STRICT};
            lks_backend_report report = {0};
            lks_text source = {0}, code = {0};
            assert_ok(
                lks_source_assemble(text_of("gpu/kernels/%s/%s.c", kernel->name, kernel->name),
                                    text_of("#define SINGLE %d\n#define STAGED %d\n",
                                            build && kernel->physics->has_single, !build),
                                    &recipe, &source, ERR));
            assert_ok(lks_nvrtc_compile(source.data, &recipe, 90, &report, &code, ERR));
            lks_text_free(&source);
            lks_text_free(&code);
        }
}

TEST(the_ceilings_compile_past_the_caches)
{
    const lks_recipe recipe = {.backend = LKS_BACKEND_CUDA, .arithmetic = LKS_FAST, .cold = true};
    for (int single = 0; single < 2; single++) {
        lks_backend_report report = {0};
        lks_text source = {0}, code = {0};
        assert_ok(lks_source_assemble("gpu/kernels/ceilings.c",
                                      text_of("#define SINGLE %d\n#define ON_GPU 1\n", single),
                                      &recipe, &source, ERR));
        assert_ok(lks_nvrtc_compile(source.data, &recipe, 90, &report, &code, ERR));
        assert_int_equal(report.origin, LKS_CODE_COMPILED);
        lks_text_free(&source);
        lks_text_free(&code);
    }
}

TEST(the_kernel_that_traps_compiles)
{
    const lks_recipe recipe = {.backend = LKS_BACKEND_CUDA, .arithmetic = LKS_FAST};
    lks_backend_report report = {0};
    lks_text source = {0}, code = {0};
    assert_ok(lks_source_assemble("gpu/kernels/trap.c", "", &recipe, &source, ERR));
    assert_ok(lks_nvrtc_compile(source.data, &recipe, 90, &report, &code, ERR));
    assert_non_null(memmem(code.data, code.length, "trap_context", 12));
    lks_text_free(&source);
    lks_text_free(&code);
}

int main(void)
{
    lks_backend_report report = {0};
    lks_text code = {0};
    const lks_status status = lks_nvrtc_compile("", &(lks_recipe){0}, 80, &report, &code, ERR);
    lks_text_free(&code);
    if (status == LKS_EUNAVAILABLE && !getenv("LOCKSTEP_REQUIRE_NVRTC")) {
        print_message("skipped: %s\n", test_error.message);
        return 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strict_compiles),
        cmocka_unit_test(a_small_mechanism_compiles_unrolled),
        cmocka_unit_test(the_kernel_that_traps_compiles),
        cmocka_unit_test(the_checksums_compile_alone_for_a_plug_in),
        cmocka_unit_test(the_physics_kernels_compile),
        cmocka_unit_test(the_ceilings_compile_past_the_caches),
        cmocka_unit_test(fast_compiles_with_its_workspace_off_the_chip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

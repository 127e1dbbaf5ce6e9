/* Every port against the reference, bit for bit. */
#include "tests/support/chemistry.h"

#include "core/random.h"
#include "core/text.h"
#include "runner/executor.h"

static void assert_port_matches(const lks_case *subject, lks_recipe recipe)
{
    const lks_dataset *reference = REFERENCE(subject);
    assert_same_bits(reference, run_recipe(subject, recipe));
}

/* A small mechanism can be interpreted, unrolled for one thread to a cell, or for eight. */
static void assert_every_design_matches(const lks_case *subject, lks_backend backend)
{
    assert_port_matches(subject, (lks_recipe){.backend = backend, .launch.cell_threads = 4});
    assert_null(strstr(last_report.launch, "unrolled"));
    if (backend == LKS_BACKEND_CPU)
        return;
    assert_port_matches(subject, (lks_recipe){.backend = backend, .launch.cell_threads = 1});
    assert_contains(last_report.launch, "threads per cell: 1, matrix in shared memory, unrolled");
    assert_port_matches(subject, (lks_recipe){.backend = backend, .launch.divided = true});
    assert_contains(last_report.launch, "threads per cell: 8, matrix in shared memory, unrolled");
}

static void every_method_has_the_same_bits(void **state)
{
    for (size_t m = 0; m < LKS_METHOD_COUNT; m++)
        assert_port_matches(CASE("chemistry", "grid=3x3x3", "budgets=true", "dt=60",
                                 text_of("method=%s", lks_rosenbrock_methods[m].name)),
                            (lks_recipe){.backend = BACKEND});
}

static void every_method_has_the_same_bits_unrolled(void **state)
{
    for (size_t m = 0; m < LKS_METHOD_COUNT; m++)
        assert_every_design_matches(CASE("chapman", "grid=7x5x5", "budgets=true",
                                         text_of("method=%s", lks_rosenbrock_methods[m].name)),
                                    BACKEND);
}

static void no_launch_shape_changes_a_bit(void **state)
{
    const lks_case *subject = CASE("pollu", "grid=7x3x2");
    const lks_launch_shape shapes[] = {{.variant = 1},
                                       {.batch = 1},
                                       {.batch = 13},
                                       {.block_cells = 1, .cell_threads = 7},
                                       {.block_cells = 32, .cell_threads = 1}};
    for (size_t i = 0; i < LKS_COUNT(shapes); i++)
        assert_port_matches(subject, (lks_recipe){.backend = BACKEND, .launch = shapes[i]});
}

/* OpenCL on a processor can run a GPU's shapes too: warps that share a stream, on and off the chip.
 */
TEST(the_shapes_of_a_gpu_have_the_same_bits)
{
    require_backend(LKS_BACKEND_OPENCL);
    const lks_case *subject = CASE("chemistry", "grid=3x2x2", "budgets=true", "dt=10");
    const size_t chips[] = {40 << 10, 4 << 10};
    for (size_t i = 0; i < LKS_COUNT(chips); i++) {
        lks_executor executor;
        lks_dataset out = {0};
        assert_ok(lks_executor_open(
            &executor, NULL,
            &(lks_recipe){.backend = LKS_BACKEND_OPENCL, .launch.block_cells = i == 0 ? 1 : 0},
            ERR));
        lks_device_limits *limits = &executor.device.limits;
        limits->is_gpu = true;
        limits->warp = 32;
        limits->block_shared = limits->unit_shared = chips[i];
        executor.model = &subject->model;
        assert_ok(subject->model.kernel->open_port(&subject->model, &executor.device,
                                                   &executor.port, ERR));
        assert_ok(lks_model_prepare(&subject->model, &subject->input, false, &out, ERR));
        assert_ok(lks_executor_run(&executor, &subject->input, &out, ERR));
        assert_contains(executor.device.report.launch, i == 0 ? "shared memory" : "main memory");
        assert_same_bits(REFERENCE(subject), &out);
        lks_dataset_free(&out);
        lks_executor_close(&executor);
    }
}

static void a_batch_larger_than_the_device_runs_in_parts(void **state)
{
    assert_port_matches(CASE("chapman", "grid=20x10x10", "dt=10"),
                        (lks_recipe){.backend = BACKEND, .launch = {.memory = 256 << 10}});
    lks_executor executor;
    lks_dataset out = {0};
    const lks_case *subject = CASE("chemistry", "grid=2x2x2");
    assert_ok(lks_executor_open(&executor, &subject->model,
                                &(lks_recipe){.backend = BACKEND, .launch = {.memory = 100}}, ERR));
    assert_ok(lks_model_prepare(&subject->model, &subject->input, false, &out, ERR));
    assert_refused(lks_executor_run(&executor, &subject->input, &out, ERR), "not one cell fits");
    lks_executor_close(&executor);
    lks_dataset_free(&out);
    run_recipe(CASE("chapman", "grid=20x10x10", "dt=10"),
               (lks_recipe){.backend = BACKEND, .launch = {.memory = 256 << 10}});
    assert_null(strstr(last_report.launch, "parts: 1,"));
}

/* Large ones go in pieces on cuda. */
static void copies_of_any_length_come_back_whole(void **state)
{
    enum { MOST = (7 << 20) + 5, OFFSET = 24 };
    const size_t lengths[] = {1, 2 << 20, (4 << 20) + 1, MOST};
    require_backend(BACKEND);
    lks_device device = {0};
    lks_random random = {3};
    void *buffer = NULL;
    static unsigned char sent[MOST], received[MOST + 1];
    assert_ok(lks_device_open(&device, &(lks_recipe){.backend = BACKEND}, ERR));
    assert_ok(lks_device_buffer(&device, NULL, OFFSET + MOST, &buffer, ERR));
    for (size_t n = 0; n < LKS_COUNT(lengths); n++) {
        for (size_t i = 0; i < lengths[n]; i++)
            sent[i] = (unsigned char)lks_random_next(&random);
        received[lengths[n]] = 77;
        assert_ok(device.calls->upload(&device, buffer, OFFSET, sent, lengths[n], ERR));
        assert_ok(device.calls->download(&device, buffer, OFFSET, received, lengths[n], ERR));
        assert_int_equal(memcmp(sent, received, lengths[n]), 0);
        assert_int_equal(received[lengths[n]], 77);
    }
    lks_device_close(&device);
}

static void fast_is_close_and_repeats_itself(void **state)
{
    const lks_case *subject = CASE("pollu", "grid=5x3x2");
    const lks_dataset *fast =
        run_recipe(subject, (lks_recipe){.backend = BACKEND, .arithmetic = LKS_FAST});
    const lks_dataset *reference = REFERENCE(subject);
    for (size_t cell = 0; cell < 30; cell++)
        assert_close(values_of(fast, "O3")[cell] / values_of(reference, "O3")[cell], 1.0, 1e-9);
    lks_recipe other = {.backend = BACKEND, .arithmetic = LKS_FAST, .launch.variant = 1};
    assert_same_bits(fast, run_recipe(subject, other));
    other.launch = (lks_launch_shape){.cell_threads = 4}; /* on cuda, the other designs */
    assert_same_bits(fast, run_recipe(subject, other));
    other.launch = (lks_launch_shape){.divided = BACKEND == LKS_BACKEND_CUDA};
    assert_same_bits(fast, run_recipe(subject, other));
}

/* Rejections, a singular matrix, runaway growth, a rate that is not finite, and clipping. */
static void hard_cells_end_alike(void **state)
{
    const char *mechanism =
        scratch_file("hard.kpp", "#DEFVAR\nA = IGNORE; B = IGNORE; C = IGNORE;\n"
                                 "#EQUATIONS\nA = B : K;\nC + C = 3 C : LOG(G);\n");
    const char *input = netcdf_file(
        "hard.nc",
        "netcdf hard { dimensions: cell = 6; variables: double A(cell), B(cell), C(cell), K(cell), "
        "G(cell); :dt = 1.;"
        "data: A = 1e9, 1e9, 1e9, 1e9, 1e9, 1e300; B = 0, 0, 0, 0, 0, 0; C = 1, 1, 1, 9, 1, 1;"
        "K = 100, -2, -4000, 1, 1, 1e100; G = 1, 1, 1, 3, -1, 1; }");
    const char *variants[] = {"hstart=1", "hmin=1", "max_steps=40"};
    unsigned seen = 0;
    for (size_t v = 0; v < LKS_COUNT(variants); v++) {
        const lks_case *subject =
            CASE(mechanism, text_of("input=%s", input), "method=rodas3", "max_steps=3000",
                 v == 1 ? "clip_negative=yes" : "clip_negative=no", variants[v]);
        assert_every_design_matches(subject, BACKEND);
        const int32_t *status = counts_of(REFERENCE(subject), "status");
        for (size_t cell = 0; cell < 6; cell++)
            seen |= 1u << status[cell];
    }
    assert_int_equal(seen, 1 << LKS_CELL_CONVERGED | 1 << LKS_CELL_TOO_MANY_STEPS |
                               1 << LKS_CELL_STEP_TOO_SMALL | 1 << LKS_CELL_BAD_RATE);
}

static const char *random_mechanism(lks_random *random, size_t species)
{
    static const char *const rates[] = {"1e-3",
                                        "1e-2*EXP(-300/TEMP)",
                                        "1e-3*MAX(SUN,0.1)",
                                        "1e-3*(TEMP/300)**1.5",
                                        "1e-3*SQRT(ABS(COS(TEMP)-SIN(SUN)))",
                                        "1e-3*MIN(LOG10(TEMP),LOG(TEMP))"};
    lks_text text = {0};
    lks_text_puts(&text, "#DEFFIX\nF = IGNORE;\n#DEFVAR\n");
    for (size_t i = 0; i < species; i++)
        lks_text_printf(&text, "S%zu = IGNORE;\n", i);
    lks_text_puts(&text, "#INITVALUES\nALL_SPEC = 0.7;\n#EQUATIONS\n");
    for (size_t r = 0; r < 3 * species; r++) {
        lks_text_printf(&text, "S%zu", r % species);
        for (size_t n = lks_random_below(random, 5); n > 0; n--)
            lks_text_printf(&text, " + S%zu", lks_random_below(random, species));
        lks_text_printf(&text, "%s = S%zu + 0.%zu S%zu : %s;\n", r % 7 ? "" : " + F + F",
                        lks_random_below(random, species), 1 + lks_random_below(random, 99),
                        lks_random_below(random, species),
                        rates[lks_random_below(random, LKS_COUNT(rates))]);
    }
    const char *path = scratch_file("random.kpp", text.data);
    lks_text_free(&text);
    return path;
}

static void random_mechanisms_have_the_same_bits(void **state)
{
    lks_random random = {7};
    for (size_t round = 0; round < 12; round++)
        assert_port_matches(
            CASE(random_mechanism(&random, round % 2 ? 40 : 3), "grid=3x3x1", "dt=50", "atol=1e-6"),
            (lks_recipe){.backend = BACKEND});
}

/* More species than owners, more columns than workers, and more cells than a block has lanes. */
static void divided_steps_have_the_same_bits(void **state)
{
    lks_random random = {11};
    for (size_t round = 0; round < (BACKEND == LKS_BACKEND_CUDA ? 6 : 1); round++) {
        assert_port_matches(
            CASE(random_mechanism(&random, 17 + 2 * round), "grid=7x5x3", "dt=50", "atol=1e-6"),
            (lks_recipe){.backend = BACKEND, .launch.divided = true});
        assert_contains(last_report.launch,
                        "threads per cell: 8, matrix in shared memory, unrolled");
    }
}

static void strict_refuses_a_compiler_that_breaks_its_rules(void **state)
{
    static const char *const flags[] = {
        [LKS_BACKEND_CPU] = "-fassociative-math -fno-signed-zeros -fno-trapping-math",
        [LKS_BACKEND_CUDA] = "",
        [LKS_BACKEND_OPENCL] = ""};
    const char *compiler = getenv("LOCKSTEP_CC");
    require_backend(BACKEND);
    if (compiler && strcmp(compiler, "none") == 0)
        skip();
    lks_recipe recipe = {.backend = BACKEND,
                         .edits = {{"return a * a - b;", "return fma(a, a, -b);"}}};
    recipe.edit_count = *flags[BACKEND] == '\0';
    snprintf(recipe.flags, sizeof recipe.flags, "%s", flags[BACKEND]);
    lks_executor executor;
    assert_refused(
        lks_executor_open(&executor, &CASE("chapman", "grid=1x1x1")->model, &recipe, ERR),
        "cannot run strict");
    lks_executor_close(&executor);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        ON_EVERY_PORT(every_method_has_the_same_bits),
        ON_EVERY_PORT(every_method_has_the_same_bits_unrolled),
        ON_EVERY_PORT(no_launch_shape_changes_a_bit),
        cmocka_unit_test(the_shapes_of_a_gpu_have_the_same_bits),
        ON_EVERY_PORT(a_batch_larger_than_the_device_runs_in_parts),
        ON_EVERY_PORT(copies_of_any_length_come_back_whole),
        ON_EVERY_PORT(fast_is_close_and_repeats_itself),
        ON_EVERY_PORT(hard_cells_end_alike),
        ON_EVERY_PORT(random_mechanisms_have_the_same_bits),
        ON(LKS_BACKEND_CUDA, "cuda", divided_steps_have_the_same_bits),
        ON(LKS_BACKEND_OPENCL, "opencl", divided_steps_have_the_same_bits),
        ON_EVERY_PORT(strict_refuses_a_compiler_that_breaks_its_rules),
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}

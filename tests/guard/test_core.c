/* The guard as a model would use it, round a toy port that is driven by hand. */
#include "tests/support/support.h"

#include "core/random.h"
#include "gpu/kernels/mark.h"
#include "gpu/streams.h"
#include "runner/guard/guard.h"
#include "runner/guard/sample.h"

enum { CELLS = 37, BATCH = 16 };

/* The kernel moves a quarter of A into B. */
static lks_field_spec species[] = {{.name = "A", .highest = HUGE_VAL},
                                   {.name = "B", .highest = HUGE_VAL}};
static lks_budget_term terms[] = {{"A", 1.0}, {"B", 1.0}};
static lks_budget_spec budget = {.name = "mass", .terms = terms, .term_count = 2};
static const lks_declaration declaration = {.inputs = species,
                                            .outputs = species,
                                            .input_count = 2,
                                            .output_count = 2,
                                            .budgets = &budget,
                                            .budget_count = 1};
static const lks_shape cells = {1, {{"cell", CELLS}}};

/* What goes wrong in one cell. */
typedef struct {
    size_t cell;
    bool skipped;       /* by the kernel */
    uint64_t up, down;  /* bits of A that flip in the copies */
    double factor_of_b; /* on the device; 0 for none */
} mishap;

static lks_device device;
static lks_guard guard;
static lks_dataset in, out;
static void *state_buffer, *mark_buffer;

static double *values(const lks_dataset *set, size_t field)
{
    return set->fields[field]->data;
}

static void flip(double *value, uint64_t bits)
{
    uint64_t word = 0;
    memcpy(&word, value, sizeof word);
    word ^= bits;
    memcpy(value, &word, sizeof word);
}

/* It works in place, and its buffers are used again for each batch. */
static void run_batch(size_t first, size_t count, mishap wrong)
{
    double *a = state_buffer, *b = a + BATCH;
    uint32_t *marks = mark_buffer;
    const size_t at = wrong.cell - first, bytes = count * sizeof(double);
    for (size_t f = 0; f < 2; f++)
        assert_ok(lks_stream_upload(&device, 0, a, f * BATCH * sizeof(double),
                                    values(&in, f) + first, bytes, ERR));
    if (at < count)
        flip(&a[at], wrong.up);
    assert_ok(lks_stream_launch(&device, 0, &(lks_launch){.kernel = "self_test"}, ERR));
    for (size_t i = 0; i < count; i++) {
        if (i == at && wrong.skipped)
            continue;
        b[i] = (b[i] + 0.25 * a[i]) * (i == at && wrong.factor_of_b ? wrong.factor_of_b : 1.0);
        a[i] *= 0.75;
        marks[first + i] = completion_mark(device.marks.tag, first + i);
    }
    for (size_t f = 0; f < 2; f++)
        assert_ok(lks_stream_download(&device, 0, a, f * BATCH * sizeof(double),
                                      values(&out, f) + first, bytes, ERR));
    if (at < count)
        flip(&values(&out, 0)[wrong.cell], wrong.down);
}

static lks_findings call(uint64_t step, mishap wrong)
{
    lks_findings findings;
    for (size_t f = 0; f < 2; f++)
        memset(values(&out, f), 0xff, CELLS * sizeof(double));
    assert_ok(lks_guard_begin(
        &guard, &(lks_guarded_call){&declaration, &in, &out, &cells, &device, 1, step, 0, 0.0},
        ERR));
    for (size_t first = 0; first < CELLS; first += BATCH)
        run_batch(first, CELLS - first < BATCH ? CELLS - first : BATCH, wrong);
    assert_ok(device.calls->download(&device, mark_buffer, 0, device.marks.values,
                                     CELLS * sizeof(uint32_t), ERR));
    assert_ok(lks_guard_end(&guard, &(lks_error){0}, &findings, ERR));
    return findings;
}

static void assert_names_only(const lks_findings *findings, lks_detector detector, size_t cell)
{
    assert_true(findings->raised & LKS_DETECTOR(detector));
    assert_int_equal(findings->by[detector].cells, 1);
    assert_int_equal(findings->by[detector].runs[0].first, cell);
}

TEST(every_bit_of_either_copy_is_covered)
{
    lks_random random = {8};
    assert_int_equal(call(0, (mishap){0}).raised, 0);
    for (unsigned bit = 0; bit < 64; bit++) {
        const size_t cell = lks_random_below(&random, CELLS);
        lks_findings findings = call(bit, (mishap){cell, .up = UINT64_C(1) << bit});
        assert_names_only(&findings, LKS_BY_UPLOAD, cell);
        assert_false(findings.raised & LKS_DETECTOR(LKS_BY_DOWNLOAD));
        findings = call(bit, (mishap){cell, .down = UINT64_C(1) << bit});
        assert_names_only(&findings, LKS_BY_DOWNLOAD, cell);
        assert_false(findings.raised & LKS_DETECTOR(LKS_BY_UPLOAD));
    }
}

TEST(a_cell_that_comes_back_unchanged_is_told_by_its_mark_alone)
{
    assert_int_equal(call(41, (mishap){0}).raised, 0);
    lks_findings findings = call(42, (mishap){20, .skipped = true});
    assert_int_equal(findings.raised, LKS_DETECTOR(LKS_BY_MARK));
    assert_names_only(&findings, LKS_BY_MARK, 20);
    assert_int_equal(findings.step, 42);
    assert_contains(findings.by[LKS_BY_MARK].cause, "left over from step 41");

    /* Nor does a step's first try vouch for its second. */
    assert_int_equal(call(43, (mishap){0}).raised, 0);
    assert_int_equal(call(43, (mishap){20, .skipped = true}).raised, LKS_DETECTOR(LKS_BY_MARK));
    /* Cell 0 has no A, so it rightly stays as it is. */
    assert_int_equal(call(44, (mishap){0}).raised, 0);
    assert_true(values(&out, 1)[0] == values(&in, 1)[0]);
}

TEST(wrong_values_are_told_by_their_kind)
{
    /* In cell 4, B is 2 of a total of 5 afterwards. */
    assert_int_equal(call(1, (mishap){4, .factor_of_b = 1.0 + 2.4e-6}).raised, 0);
    lks_findings findings = call(2, (mishap){4, .factor_of_b = 1.0 + 2.6e-6});
    assert_int_equal(findings.raised, LKS_DETECTOR(LKS_BY_CONSERVATION));
    assert_names_only(&findings, LKS_BY_CONSERVATION, 4);
    findings = call(3, (mishap){36, .factor_of_b = -1e-9});
    assert_names_only(&findings, LKS_BY_RANGE, 36);
    findings = call(4, (mishap){16, .factor_of_b = HUGE_VAL});
    assert_names_only(&findings, LKS_BY_FINITE, 16);
    assert_string_equal(findings.by[LKS_BY_FINITE].cause, "B is inf");
}

TEST(a_port_that_does_nothing_and_says_nothing_is_found_in_every_cell)
{
    lks_findings findings;
    for (size_t f = 0; f < 2; f++)
        memset(values(&out, f), 0xff, CELLS * sizeof(double));
    assert_ok(lks_guard_begin(
        &guard, &(lks_guarded_call){&declaration, &in, &out, &cells, &device, 1, 7, 0, 0.0}, ERR));
    assert_ok(lks_guard_end(&guard, &(lks_error){0}, &findings, ERR));
    assert_int_equal(findings.raised, LKS_DETECTOR(LKS_BY_MARK) | LKS_DETECTOR(LKS_BY_POISON));
    assert_int_equal(findings.by[LKS_BY_POISON].cells, CELLS);
}

/* Each is done when it returns, which a stream may be. */
static lks_status queue_upload(lks_device *on, size_t stream __attribute__((unused)), void *buffer,
                               size_t offset, const void *data, size_t bytes, lks_error *err)
{
    return lks_host_calls.upload(on, buffer, offset, data, bytes, err);
}

static lks_status queue_download(lks_device *on, size_t stream __attribute__((unused)),
                                 void *buffer, size_t offset, void *data, size_t bytes,
                                 lks_error *err)
{
    return lks_host_calls.download(on, buffer, offset, data, bytes, err);
}

static lks_status queue_launch(lks_device *on, size_t stream __attribute__((unused)),
                               const lks_launch *launch, lks_error *err)
{
    return lks_host_calls.launch(on, launch, err);
}

static void copies_on_streams_are_covered_too(void **state)
{
    static const lks_stream_calls streams = {queue_upload, queue_download, queue_launch, NULL,
                                             NULL};
    static lks_device_calls calls;
    calls = lks_host_calls;
    calls.streams = &streams;
    device.calls = &calls;
    every_bit_of_either_copy_is_covered(state);
    device.calls = &lks_host_calls;
}

TEST(the_sample_takes_each_cell_once_in_a_period_however_ranks_share_them)
{
    lks_random random = {2};
    for (size_t round = 0; round < 50; round++) {
        enum { MOST = 200 };
        const size_t count = 1 + lks_random_below(&random, MOST);
        const size_t period = 1 + lks_random_below(&random, 64),
                     start = lks_random_below(&random, 999);
        const size_t split = lks_random_below(&random, count);
        size_t indices[MOST], chosen[MOST], times[MOST] = {0};
        for (size_t i = 0; i < count; i++)
            indices[i] = i;
        lks_random_shuffle(&random, indices, count);
        for (size_t step = start; step < start + period; step++) {
            const size_t one = lks_sample_choose(step, period, split, indices, chosen);
            for (size_t i = 0; i < one; i++)
                times[indices[chosen[i]]]++;
            const size_t two =
                lks_sample_choose(step, period, count - split, indices + split, chosen);
            for (size_t i = 0; i < two; i++)
                times[indices[split + chosen[i]]]++;
            assert_int_equal(one + two, lks_sample_choose(step, period, count, NULL, NULL));
            assert_in_range(one + two, count / period, count / period + 1);
        }
        for (size_t i = 0; i < count; i++)
            assert_int_equal(times[i], 1);
    }
}

TEST(a_run_of_cells_becomes_boxes_that_hold_just_those)
{
    const lks_shape grid = {3, {{"z", 3}, {"y", 4}, {"x", 5}}};
    lks_random random = {4};
    for (size_t round = 0; round < 100; round++) {
        const size_t last = lks_random_below(&random, 60),
                     first = lks_random_below(&random, last + 1);
        lks_check *check = lks_result_new("run", "run");
        json_t *json = NULL;
        size_t times[60] = {0};
        lks_check_run(check, &grid, first, last);
        assert_ok(lks_result_json(check, &json, ERR));
        const json_t *boxes = json_object_get(json, "where");
        assert_in_range(json_array_size(boxes), 1, 5);
        for (size_t b = 0; b < json_array_size(boxes); b++) {
            int z[2], y[2], x[2];
            REQUIRE(json_unpack(json_array_get(boxes, b), "{s[ii] s[ii] s[ii]}", "z", z, z + 1, "y",
                                y, y + 1, "x", x, x + 1) == 0);
            for (int cell = 0; cell < 60; cell++)
                times[cell] += cell / 20 >= z[0] && cell / 20 <= z[1] && cell / 5 % 4 >= y[0] &&
                               cell / 5 % 4 <= y[1] && cell % 5 >= x[0] && cell % 5 <= x[1];
        }
        for (size_t cell = 0; cell < 60; cell++)
            assert_int_equal(times[cell], cell >= first && cell <= last);
        json_decref(json);
        lks_result_free(check);
    }
}

TEST(a_model_that_links_the_guard_gets_no_other_library_and_no_output)
{
    static const char *const libraries[] = {"netcdf", "gsl", "fftw", "jansson", "yaml"};
    static const char *const calls[] = {"exit", "abort", "printf", "fprintf", "puts", "stderr"};
    const char *linked = assert_exit(RUN("ldd", GUARD_ALONE), 0);
    const char *used = assert_exit(RUN("nm", "-u", GUARD_ARCHIVE), 0);
    assert_contains(linked, "libc.so");
    assert_contains(used, " lks_arena_alloc\n");
    for (size_t i = 0; i < LKS_COUNT(libraries); i++)
        assert_null(strstr(linked, libraries[i]));
    for (size_t i = 0; i < LKS_COUNT(calls); i++)
        assert_null(strstr(used, text_of(" %s\n", calls[i])));
}

static int open_port(void **state __attribute__((unused)))
{
    assert_ok(lks_device_open(&device, &(lks_recipe){.backend = LKS_BACKEND_CPU}, ERR));
    assert_ok(lks_device_buffer(&device, NULL, sizeof(double[2][BATCH]), &state_buffer, ERR));
    assert_ok(lks_device_buffer(&device, NULL, CELLS * sizeof(uint32_t), &mark_buffer, ERR));
    for (size_t f = 0; f < 2; f++) {
        assert_ok(lks_dataset_add(&in, species[f].name, "", LKS_F64, &cells, NULL, ERR));
        assert_ok(lks_dataset_add(&out, species[f].name, "", LKS_F64, &cells, NULL, ERR));
        for (size_t cell = 0; cell < CELLS; cell++)
            values(&in, f)[cell] = f == 0 ? (double)cell : 1.0;
    }
    return 0;
}

static int close_port(void **state __attribute__((unused)))
{
    lks_guard_close(&guard);
    lks_device_close(&device);
    lks_dataset_free(&in);
    lks_dataset_free(&out);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_bit_of_either_copy_is_covered),
        cmocka_unit_test(a_cell_that_comes_back_unchanged_is_told_by_its_mark_alone),
        cmocka_unit_test(wrong_values_are_told_by_their_kind),
        cmocka_unit_test(a_port_that_does_nothing_and_says_nothing_is_found_in_every_cell),
        cmocka_unit_test(copies_on_streams_are_covered_too),
        cmocka_unit_test(the_sample_takes_each_cell_once_in_a_period_however_ranks_share_them),
        cmocka_unit_test(a_run_of_cells_becomes_boxes_that_hold_just_those),
        cmocka_unit_test(a_model_that_links_the_guard_gets_no_other_library_and_no_output),
    };
    return cmocka_run_group_tests(tests, open_port, close_port);
}

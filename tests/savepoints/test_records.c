/* What is recorded is read back with the NetCDF library alone. */
#include "compare/compare.h"
#include "core/files.h"
#include "core/netcdf_open.h"
#include "core/random.h"
#include "tests/savepoints/child.h"

#include <netcdf.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { ARRAYS = 400, MOST_VALUES = 1 << 16 };

static int open_record(const char *folder, int *count)
{
    int file = -1;
    assert_ok(lks_netcdf_open(text_of("%s/savepoints-0.nc", folder), &file, ERR));
    assert_int_equal(nc_inq_nvars(file, count), NC_NOERR);
    return file;
}

static size_t length_of(int file, int id)
{
    int rank = 0, dims[8];
    size_t count = 1, length = 0;
    assert_int_equal(nc_inq_var(file, id, NULL, NULL, &rank, dims, NULL), NC_NOERR);
    for (int d = 0; d < rank; d++) {
        assert_int_equal(nc_inq_dimlen(file, dims[d], &length), NC_NOERR);
        count *= length;
    }
    return count;
}

/* An array with gaps, reversals and halos, whose interior counts up in the order of memory. */
typedef struct {
    lks_saved_array array;
    size_t interior;
    double memory[MOST_VALUES];
} sample;

static double value_at(size_t flat)
{
    return (double)(flat % 251) - 125.0;
}

static void store(char *to, lks_element type, double value)
{
    if (type == LKS_REAL32)
        memcpy(to, &(float){(float)value}, 4);
    else if (type == LKS_REAL64)
        memcpy(to, &value, 8);
    else if (type == LKS_INT8)
        memcpy(to, &(int8_t){(int8_t)value}, 1);
    else if (type == LKS_INT16)
        memcpy(to, &(int16_t){(int16_t)value}, 2);
    else if (type == LKS_INT32)
        memcpy(to, &(int32_t){(int32_t)value}, 4);
    else
        memcpy(to, &(int64_t){(int64_t)value}, 8);
}

static size_t from_fastest(const lks_saved_array *array, size_t n)
{
    return array->fortran ? n : array->rank - 1 - n;
}

static void make_sample(uint64_t seed, sample *out)
{
    static const size_t sizes[] = {0, 4, 8, 1, 2, 4, 8};
    lks_random random = {seed};
    lks_saved_array *array = &out->array;
    const bool strided = seed % 3 > 0;
    *array = (lks_saved_array){.type = (lks_element)(1 + lks_random_below(&random, 6)),
                               .rank = lks_random_below(&random, seed % 4 ? 4 : 16),
                               .fortran = (int)lks_random_below(&random, 2)};
    ptrdiff_t steps[LKS_MOST_SAVED_DIMS], step = (ptrdiff_t)sizes[array->type];
    char *first = memset(out->memory, 0x7f, sizeof out->memory);
    out->interior = 1;
    for (size_t n = 0; n < array->rank; n++) {
        const size_t d = from_fastest(array, n);
        const bool has_room = (size_t)step * 16 <= sizeof out->memory;
        const size_t inside = has_room ? 1 + lks_random_below(&random, array->rank > 4 ? 2 : 6) : 1;
        array->halo[d] = has_room && lks_random_below(&random, 3) == 0;
        array->extent[d] = inside + 2 * array->halo[d];
        step *= strided && has_room ? 1 + (ptrdiff_t)lks_random_below(&random, 2) : 1;
        steps[d] = strided && lks_random_below(&random, 3) == 0 ? -step : step;
        array->stride[d] = strided ? steps[d] : 0;
        first += steps[d] < 0 ? step * (ptrdiff_t)(array->extent[d] - 1) : 0;
        step *= (ptrdiff_t)array->extent[d];
        out->interior *= inside;
    }
    array->data = first;
    for (size_t flat = 0; flat < out->interior; flat++) {
        char *element = first;
        for (size_t n = 0, rest = flat; n < array->rank; n++) {
            const size_t d = from_fastest(array, n), inside = array->extent[d] - 2 * array->halo[d];
            REQUIRE(inside > 0);
            element += steps[d] * (ptrdiff_t)(rest % inside + array->halo[d]);
            rest /= inside;
        }
        store(element, array->type, value_at(flat));
    }
}

static sample current;
static double values[MOST_VALUES];

static void save_samples(void)
{
    for (uint64_t seed = 0; seed < ARRAYS; seed++) {
        make_sample(seed, &current);
        lks_savepoint("any point", "p%a(:,1)", &current.array);
    }
}

TEST(any_array_is_recorded_as_its_interior)
{
    static const nc_type types[] = {0, NC_FLOAT, NC_DOUBLE, NC_BYTE, NC_SHORT, NC_INT, NC_INT64};
    int count = 0;
    assert_exit(run_child("record:samples", save_samples), 0);
    const int file = open_record("samples", &count);
    assert_int_equal(count, ARRAYS);
    for (int id = 0; id < count; id++) {
        char name[NC_MAX_NAME + 1];
        nc_type type = NC_NAT;
        make_sample((uint64_t)id, &current);
        assert_int_equal(nc_inq_var(file, id, name, &type, NULL, NULL, NULL), NC_NOERR);
        assert_string_equal(name, text_of("any point:p%%a(:,1):%d", id + 1));
        assert_int_equal(type, types[current.array.type]);
        assert_int_equal(length_of(file, id), current.interior);
        assert_int_equal(nc_get_var_double(file, id, values), NC_NOERR);
        for (size_t flat = 0; flat < current.interior; flat++)
            assert_close(values[flat], value_at(flat), 0);
    }
    nc_close(file);
    assert_exit(run_child("check:samples", save_samples), 0);
}

/* Lengths keep changing, and some arrays are large, so that every part of the file has to grow. */
static size_t call_length(size_t call)
{
    return call % 400 == 399 ? MOST_VALUES : 1 + call % 300;
}

static volatile size_t *calls_done;
static size_t calls_wanted;

static void save_many(void)
{
    for (size_t call = 0; call < calls_wanted; call++) {
        for (size_t i = 0; i < call_length(call); i++)
            values[i] = (double)(call * MOST_VALUES + i);
        if (LKS_SAVEPOINT("loop", "values", values, call_length(call)) == LKS_RUN_SOUND)
            *calls_done = call + 1;
    }
}

static size_t check_many(const char *folder)
{
    int count = 0;
    const int file = open_record(folder, &count);
    for (size_t call = 0; call < (size_t)count; call++) {
        assert_int_equal(length_of(file, (int)call), call_length(call));
        assert_int_equal(nc_get_var_double(file, (int)call, values), NC_NOERR);
        for (size_t i = 0; i < call_length(call); i++)
            REQUIRE(values[i] == (double)(call * MOST_VALUES + i));
    }
    nc_close(file);
    return (size_t)count;
}

TEST(a_record_survives_a_kill_at_any_moment_up_to_the_last_savepoint)
{
    lks_random random = {3};
    calls_wanted = 20000;
    for (size_t trial = 0; trial < 40; trial++) {
        const char *folder = text_of("killed_%zu", trial);
        const size_t least = 1 + lks_random_below(&random, 700);
        *calls_done = 0;
        const pid_t child = start_child(text_of("record:%s", folder), save_many);
        while (*calls_done < least)
            REQUIRE(usleep(50) == 0 && waitpid(child, NULL, WNOHANG) == 0);
        REQUIRE(kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child);
        assert_in_range(check_many(folder), *calls_done, *calls_done + 1);
        assert_exit(RUN("rm", "-r", folder), 0);
    }
}

static void save_on_a_small_disk(void)
{
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, 100000});
    save_many();
}

enum { PAGE = 4096, FRONT = 16 * PAGE };

/* Exits if a change to the dimensions and global attributes could have been cut between pages. */
static void look_at_front(void)
{
    static char before[FRONT], now[FRONT];
    static ino_t known;
    struct stat info;
    FILE *file = fopen("pages/savepoints-0.nc", "rb");
    if (!file || fstat(fileno(file), &info) != 0 || fread(now, 1, FRONT, file) != FRONT)
        _exit(7);
    fclose(file);
    const char *padding = memmem(now, FRONT, "padding", 7);
    size_t changed = 0;
    for (size_t at = 0; padding && now + at < padding + 20; at += PAGE)
        changed += memcmp(before + at, now + at, PAGE) != 0;
    if (!padding || (info.st_ino == known && changed > 1))
        _exit(8);
    known = info.st_ino;
    memcpy(before, now, FRONT);
}

static void save_new_lengths(void)
{
    for (size_t length = 1; length <= 600; length++) {
        LKS_SAVEPOINT("loop", "values", values, length);
        look_at_front();
    }
    if (lks_savepoints_finish() == LKS_RUN_SOUND)
        look_at_front();
}

TEST(a_header_of_many_lengths_changes_in_one_page_at_a_time)
{
    int count = 0;
    assert_exit(run_child("record:pages", save_new_lengths), LKS_RUN_SOUND);
    const int file = open_record("pages", &count);
    assert_int_equal(count, 600);
    for (int call = 0; call < count; call++)
        assert_int_equal(length_of(file, call), call + 1);
    nc_close(file);
}

TEST(a_full_disk_leaves_what_was_recorded_and_no_pass)
{
    calls_wanted = 900;
    assert_exit(run_child("record:whole", save_many), 0);
    assert_int_equal(check_many("whole"), calls_wanted);
    assert_contains(assert_exit(run_child("record:full", save_on_a_small_disk), 2), "cannot write");
    assert_int_equal(check_many("full"), *calls_done);
    assert_contains(assert_exit(LOCKSTEP("compare", "whole", "full"), 1), "its recording failed");
}

static lks_saved_array refused;

static void save_refused(void)
{
    lks_savepoint("here", "this", &refused);
    LKS_SAVEPOINT("here", "sound", values, 1);
}

TEST(a_wrong_description_is_refused_by_name)
{
    const struct {
        lks_saved_array array;
        const char *words;
    } cases[] = {
        {{.data = values}, "its type"},
        {{.type = LKS_REAL64}, "null pointer"},
        {{values, LKS_REAL64, .rank = 16}, "15 dimensions"},
        {{values, LKS_REAL64, 1, .extent = {(size_t)-1}}, "negative"},
        {{values, LKS_REAL64, 1, {3}, .halo = {2}}, "halo does not fit"},
        {{values, LKS_REAL64, 2, {3, 4}, .stride = {4, 1}}, "less than one element"},
        {{values, LKS_REAL64, 1, {3}, .stride = {PTRDIFF_MIN}}, "2^50 bytes"},
        {{values, LKS_REAL64, 1, {3}, .lower = {INT64_MAX}}, "lower bound"},
    };
    for (size_t i = 0; i < LKS_COUNT(cases); i++) {
        refused = cases[i].array;
        const char *message = assert_exit(run_child(text_of("record:no_%zu", i), save_refused), 2);
        assert_contains(message, "savepoint here/this: ");
        assert_contains(message, cases[i].words);
    }
}

/* What format-1/ holds. */
static void save_known(void)
{
    static const double temperature[2][3] = {{280.5, 281.0, 281.5}, {270.25, 271.0, 1e-310}};
    static const float wind[] = {9.0F, 1.5F, -2.5F, 9.0F};
    static const int64_t seed = INT64_MAX;
    for (int step = 0; step < 2; step++) {
        LKS_SAVEPOINT("dynamics", "T", temperature[0], 2, 3);
        lks_savepoint("dynamics", "u",
                      &(lks_saved_array){wind, LKS_REAL32, 1, {4}, .halo = {1}, .fortran = 1});
    }
    LKS_SAVEPOINT("clouds", "none", wind, 0, 2);
    lks_savepoint("clouds", "seed", &(lks_saved_array){.data = &seed, .type = LKS_INT64});
}

TEST(a_record_of_format_1_is_still_read)
{
    const char *kept = test_path("savepoints/format-1");
    assert_exit(run_child(text_of("check:%s", kept), save_known), 0);
    assert_exit(run_child("record:known", save_known), 0);
    assert_contains(assert_exit(LOCKSTEP("compare", kept, "known", "--bitwise"), 0),
                    "6 calls are equal");
    assert_exit(RUN("nccopy", "-k", "nc4", "-d", "1", "known/savepoints-0.nc", "savepoints-0.nc"),
                0);
    assert_exit(LOCKSTEP("compare", kept, "savepoints-0.nc"), 0);
    assert_int_equal(unlink("savepoints-0.nc"), 0);
}

static lks_verdict verdict_on(const lks_text *bytes, size_t length)
{
    FILE *file = fopen("damaged/savepoints-0.nc", "wb");
    REQUIRE(file && fwrite(bytes->data, 1, length, file) == length && fclose(file) == 0);
    lks_check *result = lks_result_new("", "");
    const lks_status status =
        lks_compare_paths(test_path("savepoints/format-1"), "damaged",
                          &(lks_compare_options){.bitwise = true}, result, ERR);
    const lks_verdict verdict = status == LKS_OK ? lks_check_verdict(result) : LKS_CANNOT_JUDGE;
    lks_result_free(result);
    return verdict;
}

/* The names and values, without the placeholder of the empty array. */
static const char *contents_of(const char *folder)
{
    int count = 0;
    lks_text all = {0};
    const int file = open_record(folder, &count);
    for (int id = 0; id < count; id++) {
        char name[NC_MAX_NAME + 1];
        assert_int_equal(nc_inq_varname(file, id, name), NC_NOERR);
        assert_int_equal(nc_get_var_double(file, id, values), NC_NOERR);
        lks_text_puts(&all, name);
        for (size_t i = 0; i < length_of(file, id) && !strstr(name, "none"); i++)
            lks_text_printf(&all, " %a", values[i]);
    }
    nc_close(file);
    const char *kept = text_of("%s", lks_text_string(&all));
    lks_text_free(&all);
    return kept;
}

TEST(a_truncated_or_damaged_record_does_not_pass)
{
    enum { LIST = 4096, USED = 720 };
    lks_text bytes = {0};
    lks_random random = {11};
    assert_exit(run_child("record:damaged", save_known), 0);
    assert_ok(lks_read_file("damaged/savepoints-0.nc", 1 << 20, &bytes, ERR));
    assert_int_equal(verdict_on(&bytes, bytes.length), LKS_PASS);
    const char *contents = contents_of("damaged");
    for (size_t cut = 1; cut <= bytes.length; cut += 1 + cut / 8)
        assert_int_equal(verdict_on(&bytes, bytes.length - cut), LKS_CANNOT_JUDGE);
    bytes.data[LIST + 11]--; /* one variable fewer */
    assert_int_equal(verdict_on(&bytes, bytes.length), LKS_FAIL);
    bytes.data[LIST + 11]++;
    char *format = memmem(bytes.data, LIST, "_format", 7);
    REQUIRE(format && format[24] == 1);
    format[24] = 2;
    assert_int_equal(verdict_on(&bytes, bytes.length), LKS_CANNOT_JUDGE);
    assert_contains(test_error.message, "has format 2");
    format[24] = 1;

    for (size_t trial = 0; trial < 2000; trial++) {
        char *byte = &bytes.data[trial % 2 * LIST + lks_random_below(&random, USED)], sound = *byte;
        *byte = (char)(sound ^ (1 << lks_random_below(&random, 8)));
        if (verdict_on(&bytes, bytes.length) == LKS_PASS)
            assert_string_equal(contents_of("damaged"), contents);
        *byte = sound;
    }
    for (size_t i = 1; i <= 8; i++) { /* the last bit of an integer that no double holds */
        bytes.data[bytes.length - i] ^= 1;
        assert_int_equal(verdict_on(&bytes, bytes.length), LKS_FAIL);
        bytes.data[bytes.length - i] ^= 1;
    }
    lks_text_free(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_array_is_recorded_as_its_interior),
        cmocka_unit_test(a_record_survives_a_kill_at_any_moment_up_to_the_last_savepoint),
        cmocka_unit_test(a_header_of_many_lengths_changes_in_one_page_at_a_time),
        cmocka_unit_test(a_full_disk_leaves_what_was_recorded_and_no_pass),
        cmocka_unit_test(a_wrong_description_is_refused_by_name),
        cmocka_unit_test(a_record_of_format_1_is_still_read),
        cmocka_unit_test(a_truncated_or_damaged_record_does_not_pass),
    };
    calls_done =
        mmap(NULL, sizeof *calls_done, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return cmocka_run_group_tests(tests, enter_scratch_folder, NULL);
}

/* What the tests share. Returned strings live until the test program ends. */
#ifndef LKS_TESTS_SUPPORT_H
#define LKS_TESTS_SUPPORT_H

#include "core/result.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* cmocka's failures jump away, which static analysis only believes if they end in abort(). */
#define FAIL(...)                                                                                  \
    do {                                                                                           \
        fail_msg(__VA_ARGS__);                                                                     \
        abort();                                                                                   \
    } while (0)
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            FAIL("%s", #condition);                                                                \
    } while (0)

/* The error that tests pass to the library, so that these macros can show its message. */
extern lks_error test_error;
#define ERR (&test_error)
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != LKS_OK)                                                                      \
            FAIL("%s", test_error.message);                                                        \
    } while (0)
#define assert_refused(call, words)                                                                \
    do {                                                                                           \
        assert_int_not_equal((call), LKS_OK);                                                      \
        assert_contains(test_error.message, (words));                                              \
    } while (0)
#define assert_contains(text, words)                                                               \
    do {                                                                                           \
        if (!strstr((text), (words)))                                                              \
            FAIL("\"%s\" is not in \"%s\"", (words), (text));                                      \
    } while (0)
/* NaN fails. */
#define assert_close(value, expected, margin)                                                      \
    do {                                                                                           \
        if (!(fabs((double)(value) - (double)(expected)) <= (margin)))                             \
            FAIL("%s is %.17g, not %.17g", #value, (double)(value), (double)(expected));           \
    } while (0)

const char *text_of(const char *format, ...) LKS_PRINTF(1);

/* A path in a folder of this program's own, which is removed when it ends. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *text); /* writes it, and its folders */
const char *file_text(const char *path);

/* A path under tests/. */
const char *test_path(const char *name);

/* A path under $LOCKSTEP_DATA. Without that variable the test is skipped. */
const char *data_path(const char *name);
/* For main(), where every test needs that data: CTest shows exit status 77 as a skip. */
void skip_program_without_data(void);

/* For a test that edits a port's source: skips it where LOCKSTEP_CC=none forbids compiling. */
void require_compiler(void);
/* For a test that takes one path thousands of times, where other tests take it too. */
void skip_under_sanitizers(void);

typedef struct {
    int status;         /* the exit status, or 128 + the signal */
    const char *output; /* standard output and standard error */
} run_outcome;

/* The path of this build's "lockstep"; any other name is returned as it is. */
const char *program_path(const char *name);
/* Runs a program from PATH with a NULL-terminated argument list; "lockstep" is this build's. */
run_outcome run_program(const char *const *argv);
#define RUN(...) run_program((const char *const[]){__VA_ARGS__, NULL})
#define LOCKSTEP(...) RUN("lockstep", __VA_ARGS__)
/* Yields the run's output. */
#define assert_exit(run, expected) check_exit((run), (expected), __FILE__, __LINE__)
const char *check_exit(run_outcome run, int expected, const char *file, int line);

json_t *json_file(const char *path); /* lives until the program ends */
/* The check at a path of names such as "strict/O3", searched depth first. Fails if absent. */
const json_t *find_check(const json_t *result, const char *path);
const char *verdict_of(const json_t *check);
double figure_of(const json_t *check, const char *name); /* NaN if absent */

#endif

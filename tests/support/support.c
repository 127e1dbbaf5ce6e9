#include "tests/support/support.h"

#include "core/arena.h"
#include "core/files.h"

#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

lks_error test_error;
static lks_arena strings;
static json_t *documents;
static char scratch_folder[LKS_PATH_SIZE];

static int remove_entry(const char *path, const struct stat *info __attribute__((unused)),
                        int type __attribute__((unused)), struct FTW *walk __attribute__((unused)))
{
    return remove(path);
}

__attribute__((destructor)) static void clean_up(void)
{
    if (scratch_folder[0])
        nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    json_decref(documents);
    lks_arena_free(&strings);
}

const char *text_of(const char *format, ...)
{
    char *text = NULL;
    va_list args;
    va_start(args, format);
    const int length = vasprintf(&text, format, args);
    va_end(args);
    REQUIRE(length >= 0);
    const char *kept = lks_arena_copy(&strings, text, (size_t)length);
    free(text);
    REQUIRE(kept);
    return kept;
}

const char *scratch_path(const char *name)
{
    if (!scratch_folder[0]) {
        const char *base = getenv("TMPDIR");
        assert_ok(lks_path(scratch_folder, ERR, "%s/lockstep-test-XXXXXX", base ? base : "/tmp"));
        REQUIRE(mkdtemp(scratch_folder));
    }
    return text_of("%s/%s", scratch_folder, name);
}

const char *scratch_file(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    char folder[LKS_PATH_SIZE];
    assert_ok(lks_path_beside(folder, path, ".", ERR));
    assert_ok(lks_make_folder(folder, ERR));
    assert_ok(lks_write_file(path, text, strlen(text), ERR));
    return path;
}

const char *file_text(const char *path)
{
    lks_text text = {0};
    assert_ok(lks_read_file(path, SIZE_MAX, &text, ERR));
    const char *kept = text_of("%s", lks_text_string(&text));
    lks_text_free(&text);
    return kept;
}

const char *test_path(const char *name)
{
    /* Test programs that were moved to a GPU host find their files through the variable. */
    const char *folder = getenv("LOCKSTEP_TESTS");
    return text_of("%s/%s", folder ? folder : TEST_SOURCE_FOLDER, name);
}

static const char *data_folder(void)
{
    const char *folder = getenv("LOCKSTEP_DATA");
    if (folder && *folder)
        return folder;
    print_message("skipped: LOCKSTEP_DATA does not name the folder of outside data\n");
    return NULL;
}

const char *data_path(const char *name)
{
    const char *folder = data_folder();
    if (!folder) {
        skip();
        abort();
    }
    return text_of("%s/%s", folder, name);
}

void skip_program_without_data(void)
{
    if (!data_folder())
        exit(77);
}

void skip_under_sanitizers(void)
{
#ifdef __SANITIZE_ADDRESS__
    skip();
#endif
}

void require_compiler(void)
{
    const char *compiler = getenv("LOCKSTEP_CC");
    if (compiler && strcmp(compiler, "none") == 0)
        skip();
}

const char *program_path(const char *name)
{
    char self[LKS_PATH_SIZE] = "", path[LKS_PATH_SIZE];
    if (strcmp(name, "lockstep") != 0)
        return name;
    REQUIRE(readlink("/proc/self/exe", self, sizeof self - 1) > 0);
    assert_ok(lks_path_beside(path, self, name, ERR));
    return text_of("%s", path);
}

run_outcome run_program(const char *const *argv)
{
    const char *program = program_path(argv[0]);
    const char *log = scratch_path("run.log");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND,
                                     0600);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    pid_t child = 0;
    const int failure = posix_spawnp(&child, program, &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        FAIL("%s: %s", program, strerror(failure));
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    return (run_outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                         file_text(log)};
}

const char *check_exit(run_outcome run, int expected, const char *file, int line)
{
    /* A sanitizer exits with 1, which is also the status of a failed check. */
    if (run.status != expected || strstr(run.output, "Sanitizer:") ||
        strstr(run.output, "runtime error:")) {
        fprintf(stderr, "%s", run.output);
        FAIL("%s:%d: exit status %d, expected %d", file, line, run.status, expected);
    }
    return run.output;
}

json_t *json_file(const char *path)
{
    json_error_t problem;
    json_t *json = json_load_file(path, 0, &problem);
    if (!json)
        FAIL("%s: %s", path, problem.text);
    if (!documents)
        documents = json_array();
    json_array_append_new(documents, json);
    return json;
}

static const json_t *search(const json_t *parent, const char *path)
{
    const json_t *children = json_object_get(parent, "checks");
    for (size_t i = 0; i < json_array_size(children); i++) {
        const json_t *child = json_array_get(children, i), *found = NULL;
        const char *name = json_string_value(json_object_get(child, "name"));
        const size_t length = strlen(name);
        if (strcmp(name, path) == 0)
            return child;
        if (strncmp(name, path, length) == 0 && path[length] == '/')
            found = search(child, path + length + 1);
        if (!found)
            found = search(child, path);
        if (found)
            return found;
    }
    return NULL;
}

const json_t *find_check(const json_t *result, const char *path)
{
    const json_t *check = search(result, path);
    if (!check)
        FAIL("no check %s", path);
    return check;
}

const char *verdict_of(const json_t *check)
{
    return json_string_value(json_object_get(check, "verdict"));
}

double figure_of(const json_t *check, const char *name)
{
    return lks_json_value(json_object_get(json_object_get(check, "figures"), name));
}

#include "support/shell.h"

#include <dirent.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "/tmp/baton-test-XXXXXX";
static char latest_command[4096];

int enter_scratch_folder(void **state)
{
    (void)state;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

int leave_scratch_folder(void **state)
{
    (void)state;
    return shell("rm -rf %s", folder)->status;
}

static void take_text(FILE *file, char *text, size_t capacity)
{
    require(!fseek(file, 0, SEEK_SET), "cannot read a command's output");
    text[fread(text, 1, capacity - 1, file)] = '\0';
    fclose(file);
}

const struct outcome *shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(latest_command, sizeof latest_command, format, arguments);
    va_end(arguments);

    FILE *out = tmpfile();
    FILE *err = tmpfile();
    require(out && err, "no temporary files");
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(out), STDOUT_FILENO);
        dup2(fileno(err), STDERR_FILENO);
        execlp("timeout", "timeout", "-k", "5", "120", "bash", "-c", latest_command, (char *)NULL);
        _exit(127);
    }
    int state = 0;
    require(child > 0 && waitpid(child, &state, 0) == child, "cannot run %s", latest_command);

    static struct outcome outcome;
    outcome.status = WIFEXITED(state) ? WEXITSTATUS(state) : 128 + WTERMSIG(state);
    take_text(out, outcome.out, sizeof outcome.out);
    take_text(err, outcome.err, sizeof outcome.err);
    return &outcome;
}

const struct outcome *check_exit(int expected, const struct outcome *outcome)
{
    require(outcome->status == expected, "%s\nexited %d, not %d:\n%s", latest_command,
            outcome->status, expected, outcome->err);
    return outcome;
}

void assert_refusal(const struct outcome *outcome, int status, const char *cause)
{
    check_exit(status, outcome);
    assert_contains(outcome->err, cause);
    require(strcspn(outcome->err, "\n") + 1 == strlen(outcome->err), "not one line: %s",
            outcome->err);
    assert_string_equal(outcome->out, "");
}

int count_open_fds(void)
{
    DIR *fds = opendir("/proc/self/fd");
    require(fds, "cannot list open fds");
    int count = 0;
    while (readdir(fds))
        count++;
    closedir(fds);
    return count;
}

void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    require(file && fwrite(data, 1, size, file) == size && !fclose(file), "cannot write %s", path);
}

char *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    require(file && !fseek(file, 0, SEEK_END), "cannot read %s", path);
    const long end = ftell(file);
    require(end >= 0 && !fseek(file, 0, SEEK_SET), "cannot read %s", path);
    const size_t length = (size_t)end;
    char *data = calloc(length + 1, 1);
    require(data && fread(data, 1, length, file) == length, "cannot read %s", path);
    fclose(file);
    if (size)
        *size = length;
    return data;
}

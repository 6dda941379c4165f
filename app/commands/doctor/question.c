#include "commands/doctor/question.h"

#include <errno.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "os/child.h"

json_t *with_status(json_t *answer, const char *status, const char *error)
{
    json_put(&answer, "status", json_text(status));
    json_put(&answer, "error", json_text(error));
    return answer;
}

// In the child ------------------------------------------------------------------------------------

static enum status find_out(const struct question *question, const struct options *options,
                            json_t **answer)
{
    // The doctor leaves no shader cache behind.
    if (!os_set_variable("CUDA_CACHE_DISABLE", "1") ||
        !os_set_variable("__GL_SHADER_DISK_CACHE", "0") ||
        !os_set_variable("MESA_SHADER_CACHE_DISABLE", "true") ||
        (question->topic == ASK_ALL_OF_CUDA && !os_set_variable("CUDA_VISIBLE_DEVICES", NULL)))
        return FAIL(STATUS_FAILED, "cannot set up a process: %s", strerror(errno));
    switch (question->topic) {
    case ASK_VULKAN:
        return survey_vulkan(answer);
    case ASK_OPENGL:
        return survey_opengl(answer);
    case ASK_WINDOW_SYSTEM:
        return survey_window_system(answer);
    case ASK_FOR_TRIAL:
        return trial_run(&question->trial, options, answer);
    default:
        return survey_cuda(answer);
    }
}

static int send_part(const char *text, size_t size, void *parent)
{
    return child_send(parent, text, size) ? 0 : -1;
}

static void answer_parent(const struct child *parent, const void *options)
{
    json_t *answer = json_object();
    const enum status status = find_out(parent->shared, options, &answer);
    answer = status == STATUS_OK ? with_status(answer, "ok", NULL)
                                 : with_status(answer, "failed", failure_take());
    // If the answer cannot be sent, the parent reports a crash.
    (void)json_dump_callback(answer, send_part, (void *)parent, JSON_COMPACT);
}

// In the doctor -----------------------------------------------------------------------------------

struct awaited {
    struct child child;
    double deadline; // On clock_us().
};

static size_t read_in_time(void *buffer, size_t room, void *argument)
{
    const struct awaited *awaited = argument;
    return (size_t)child_receive(&awaited->child, buffer, room, awaited->deadline - clock_us());
}

static json_t *await_answer(struct awaited *awaited, unsigned seconds, json_t *blank)
{
    // Do not read to the pipe's end, since a helper that the driver started may hold it open.
    json_t *answer = json_load_callback(read_in_time, awaited, JSON_DISABLE_EOF_CHECK, NULL);
    struct phrase how;
    const bool has_ended =
        child_await_end(&awaited->child, awaited->deadline - clock_us(), how.text, sizeof how.text);
    if (!answer)
        return has_ended
                   ? with_status(blank, "crashed", how.text)
                   : with_status(blank, "hung", phrase("no answer within %u s", seconds).text);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (answer, key, value)
        json_put(&blank, key, json_incref(value));
    json_decref(answer);
    return blank;
}

json_t *ask(const struct examination *examination, struct question question, json_t *blank)
{
    struct awaited awaited = {.deadline = clock_us() + examination->seconds * 1e6};
    json_t *answer = NULL;
    if (child_start(&awaited.child, answer_parent, examination->options, &question,
                    sizeof question)) {
        answer = await_answer(&awaited, examination->seconds, blank);
    } else {
        failure_record("cannot start a process: %s", strerror(errno));
        json_decref(blank);
    }
    child_close(&awaited.child);
    return answer;
}

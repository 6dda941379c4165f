#include "gpu/gl/timer.h"

#include "base/clock.h"

static bool is_running(const struct gl_timer *timer)
{
    return timer->clock.bits > 0;
}

void gl_timer_create(struct gl_timer *timer)
{
    GLint bits = 0;
    glGetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &bits);
    timer->clock = (struct gpu_clock){.tick_ns = 1, .bits = (uint32_t)bits};
    for (int slot = 0; is_running(timer) && slot < MAX_SLOTS; slot++)
        glCreateQueries(GL_TIMESTAMP, MARK_FIRST_KERNEL, timer->queries[slot]);
}

void gl_timer_destroy(struct gl_timer *timer)
{
    for (int slot = 0; is_running(timer) && slot < MAX_SLOTS; slot++)
        glDeleteQueries(MARK_FIRST_KERNEL, timer->queries[slot]);
    *timer = (struct gl_timer){0};
}

void gl_timer_mark(struct gl_timer *timer, uint32_t slot, enum gpu_mark mark)
{
    if (!is_running(timer))
        return;
    glQueryCounter(timer->queries[slot][mark], GL_TIMESTAMP);
    timer->slots[slot].is_written[mark] = true;
}

// OpenGL cannot read both clocks at once, so the error is up to half of this call's time.
static enum status read_clocks(const void *source, uint64_t *ticks, struct clock_reading *reading)
{
    (void)source;
    GLint64 now = 0;
    const double before = clock_us();
    glGetInteger64v(GL_TIMESTAMP, &now);
    reading->error_us = (clock_us() - before) / 2;
    reading->host_us = before + reading->error_us;
    *ticks = (uint64_t)now;
    return gl_check("reading the GPU's clock");
}

enum status gl_timer_read(struct gl_timer *timer, uint32_t slot, struct frame_result *result)
{
    if (!is_running(timer))
        return STATUS_OK;
    struct gpu_marks marks = timer->slots[slot];
    timer->slots[slot] = (struct gpu_marks){0};
    for (int mark = 0; mark < MARK_FIRST_KERNEL; mark++) {
        if (marks.is_written[mark])
            glGetQueryObjectui64v(timer->queries[slot][mark], GL_QUERY_RESULT, &marks.ticks[mark]);
    }
    return gpu_clock_convert(&timer->clock, &marks, read_clocks, NULL, result);
}

#include "timing/gl_timer.h"

#include "core/clock.h"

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
        glCreateQueries(GL_TIMESTAMP, MARK_COUNT, timer->queries[slot]);
}

void gl_timer_destroy(struct gl_timer *timer)
{
    for (int slot = 0; is_running(timer) && slot < MAX_SLOTS; slot++)
        glDeleteQueries(MARK_COUNT, timer->queries[slot]);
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
static void calibrate(struct gpu_clock *clock)
{
    GLint64 ticks = 0;
    const double before = clock_us();
    glGetInteger64v(GL_TIMESTAMP, &ticks);
    clock->calibration_us = (before + clock_us()) / 2;
    clock->calibration_ticks = (uint64_t)ticks;
}

struct stage_times gl_timer_read(struct gl_timer *timer, uint32_t slot)
{
    if (!is_running(timer))
        return UNMEASURED_STAGES;
    struct gpu_marks marks = timer->slots[slot];
    timer->slots[slot] = (struct gpu_marks){0};
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        if (marks.is_written[mark])
            glGetQueryObjectui64v(timer->queries[slot][mark], GL_QUERY_RESULT, &marks.ticks[mark]);
    }
    if (gpu_clock_needs_calibration(&timer->clock))
        calibrate(&timer->clock);
    return gpu_clock_stages(&timer->clock, &marks);
}

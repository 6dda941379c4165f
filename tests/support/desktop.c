#include "support/desktop.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "engine/hud/graph.h"
#include "support/shell.h"

#define PATIENCE_US 30e6

static pid_t program;

static void pause_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
}

// A switch can change which window is the visible one. The search fails if one goes meanwhile.
static void find_window(const char *title)
{
    for (const double deadline = clock_us() + PATIENCE_US;; pause_briefly()) {
        const struct outcome *found =
            shell("xdotool search --onlyvisible --all --pid %d --name '%s'", program, title);
        if (found->status == 0) {
            setenv("WINDOW", found->out, 1);
            return;
        }
        require(clock_us() < deadline, "no window \"%s\":\n%s", title,
                shell("cat window.log")->out);
    }
}

void window_launch(const char *arguments)
{
    char command[1024];
    snprintf(command, sizeof command, "baton --validate --verify %s", arguments);
    window_launch_command(command);
}

void window_launch_command(const char *words)
{
    char command[2048];
    snprintf(command, sizeof command, "exec 2> window.log %s", words);
    program = fork();
    if (program == 0) {
        execlp("bash", "bash", "-c", command, (char *)NULL);
        _exit(127);
    }
    find_window("Baton: ");
}

void window_do(const char *xdotool_arguments)
{
    assert_runs("xdotool %s", xdotool_arguments);
}

void window_press(const char *keys)
{
    assert_runs("xdotool windowfocus --sync $WINDOW key %s", keys);
}

void window_await_message(const char *text)
{
    for (const double deadline = clock_us() + PATIENCE_US;
         !strstr(shell("cat window.log")->out, text); pause_briefly())
        require(clock_us() < deadline, "no \"%s\" in:\n%s", text, shell("cat window.log")->out);
}

// An XWD file opens with big-endian words.
static uint32_t xwd_field(const uint8_t *file, size_t index)
{
    const uint8_t *word = file + 4 * index;
    return (uint32_t)word[0] << 24 | (uint32_t)word[1] << 16 | (uint32_t)word[2] << 8 | word[3];
}

// What the X server shows of the window.
static struct image window_capture(void)
{
    enum {
        HEADER_BYTES = 0,
        WIDTH = 4,
        HEIGHT = 5,
        BITS = 11,
        ROW_BYTES = 12,
        COLOURS = 19
    };
    // This fails if the window changes size meanwhile. A blank image has the caller try again.
    if (shell("xwd -silent -nobdrs -id $WINDOW -out window.xwd")->status != 0)
        return image_blank(1, 1);

    uint8_t *file = (uint8_t *)read_file("window.xwd", NULL);
    const struct image image =
        image_blank((int)xwd_field(file, WIDTH), (int)xwd_field(file, HEIGHT));
    const uint8_t *rows =
        file + xwd_field(file, HEADER_BYTES) + 12 * (size_t)xwd_field(file, COLOURS);
    for (int y = 0; y < image.height; y++) {
        const uint8_t *bgr = rows + (size_t)y * xwd_field(file, ROW_BYTES);
        for (int x = 0; x < image.width; x++, bgr += xwd_field(file, BITS) / 8)
            memcpy(image_pixel(image, x, y), (uint8_t[]){bgr[2], bgr[1], bgr[0], 255}, 4);
    }
    free(file);
    return image;
}

void window_await(int width, int height, bool (*matches)(struct image))
{
    for (const double deadline = clock_us() + PATIENCE_US;; pause_briefly()) {
        const struct image image = window_capture();
        const bool is_right = image.width == width && image.height == height && matches(image);
        free(image.rgba);
        if (is_right)
            return;
        require(clock_us() < deadline, "the window (%dx%d) never showed what was due at %dx%d:\n%s",
                image.width, image.height, width, height, shell("cat window.log")->out);
    }
}

char *window_quit(void)
{
    window_do("windowfocus --sync $WINDOW key Escape");
    int state = 0;
    for (const double deadline = clock_us() + PATIENCE_US; waitpid(program, &state, WNOHANG) == 0;
         pause_briefly())
        require(clock_us() < deadline, "the program did not end");
    program = 0;
    char *log = read_file("window.log", NULL);
    require(state == 0, "the program ended with wait status %#x:\n%s", (unsigned)state, log);
    return log;
}

int window_kill(void **state)
{
    (void)state;
    if (program > 0 && kill(program, SIGKILL) == 0)
        waitpid(program, NULL, 0);
    program = 0;
    return 0;
}

// The four quarters averaged in linear light, in which each channel is half lit.
static bool is_mid_grey(struct image image)
{
    return abs(image.rgba[0] - 188) <= 1 && abs(image.rgba[1] - 188) <= 1 &&
           abs(image.rgba[2] - 188) <= 1;
}

void check_window_life(const char *arguments, const char *message)
{
    char all[512];
    snprintf(all, sizeof all, "quarters.png --plain --hud off --timings window.csv %s", arguments);
    write_quarters_png("quarters.png", 240, 240);
    window_launch(all);
    window_await(240, 240, shows_quarters);

    window_do("windowsize $WINDOW 515 301");
    window_await(515, 301, shows_quarters);
    window_do("windowsize $WINDOW 160 28");
    window_await(160, 28, shows_quarters);
    window_do("windowsize $WINDOW 1 1");
    window_await(1, 1, is_mid_grey);
    for (int i = 0; i < 10; i++)
        assert_runs("xdotool windowsize $WINDOW %d %d", 300 + 17 * i, 200 + 11 * i);
    window_do("windowsize $WINDOW 400 300");
    window_await(400, 300, shows_quarters);

    char *log = window_quit();
    assert_contains(log, message);
    free(log);
    // The frames themselves changed size, and were not just stretched.
    assert_runs("grep -q ,515,301, window.csv && grep -q ,1,1, window.csv");
}

static int count_pixels_like(struct image image, struct colour colour, struct box box)
{
    int count = 0;
    for (int y = box.y; y < box.y + box.height && y < image.height; y++) {
        for (int x = box.x; x < box.x + box.width && x < image.width; x++) {
            const uint8_t *pixel = image_pixel(image, x, y);
            count += abs(pixel[0] - colour.red) + abs(pixel[1] - colour.green) +
                         abs(pixel[2] - colour.blue) <
                     70;
        }
    }
    return count;
}

int count_accent_pixels(struct image image, int left, int top, int right, int bottom)
{
    return count_pixels_like(image, COLOUR_ACCENT,
                             (struct box){left, top, right - left, bottom - top});
}

bool shows_hud(struct image image)
{
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        if (stage != STAGE_PASS &&
            count_pixels_like(image, stage_colours[stage], (struct box){0, 0, 520, 200}) < 10)
            return false;
    }
    return count_accent_pixels(image, 0, 0, 120, 50) > 20;
}

// The HUD's panel covers the upper left, and its controls the upper right.
static bool shows_quarters_and_hud(struct image image)
{
    const int offset = image.height / 4;
    const uint8_t *blue = image_pixel(image, image.width / 2 - offset, image.height * 7 / 8);
    const uint8_t *green =
        image_pixel(image, image.width / 2 + image.height * 9 / 20, image.height * 12 / 25);
    return shows_hud(image) && !memcmp(blue, (uint8_t[]){0, 0, 255}, 3) &&
           !memcmp(green, (uint8_t[]){0, 255, 0}, 3);
}

void check_window_shows(const char *path, int width, int height)
{
    char title[64];
    snprintf(title, sizeof title, "Baton: %s path", path);
    find_window(title);
    window_await(width, height, shows_quarters_and_hud);
}

bool shows_showcase(struct image image)
{
    const uint8_t *sunset = image_pixel(image, image.width / 8, image.height / 5);
    const uint8_t *water = image_pixel(image, image.width - 5, image.height - 5);
    return sunset[0] > 200 && sunset[0] > sunset[2] + 20 && water[0] < 100 && water[2] > water[0];
}

#include "commands/options/table.h"

#include <string.h>

#include "commands/options/options.h"

#define RUNS (1u << COMMAND_WINDOW | 1u << COMMAND_RENDER)
#define BENCH (1u << COMMAND_BENCH)
#define ISOLATION (1u << COMMAND_BENCH_ISOLATION)
#define FRAMES (RUNS | BENCH | ISOLATION) // Those that make them.
#define BENCHES (BENCH | ISOLATION | 1u << COMMAND_BENCH_KERNELS)
#define DOCTOR (1u << COMMAND_DOCTOR)

const struct option_row option_table[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {"--output", "-o", "FILE",
                       "a .png, .jpg or .exr file, or - for a PNG on stdout",
                       "render's last frame, or each if FILE has %d or %04d (baton.png)", RUNS},
    [OPTION_PATH] = {"--path", NULL, "NAME", "auto, vulkan, gl, inline, copy or cpu",
                     "how frames reach the effects (auto: vulkan, or else copy, or else cpu)",
                     FRAMES},
    [OPTION_CYCLE] = {"--cycle", NULL, "N", "a whole number from 1 up",
                      "switch to the next available path every N frames", RUNS},
    [OPTION_DEVICE] = {"--device", NULL, "GPU", "a Vulkan device's index or UUID",
                       "which GPU (one that CUDA sees)", RUNS | BENCHES | DOCTOR},
    [OPTION_SIZE] = {"--size", NULL, "WxH", "WIDTHxHEIGHT, each from 1 to 16384",
                     "the frame's size (the picture's, or 1280x720; bench: 1080p and 4K)",
                     RUNS | BENCHES},
    [OPTION_FRAMES] =
        {"--frames", NULL, "N", "a whole number from 1 up",
         "when to stop (render: 1; a window: when closed); for bench, a round's frames", FRAMES},
    [OPTION_IN_FLIGHT] = {"--in-flight", NULL, "N", "a whole number from 1 to 8",
                          "frames in progress at once (2)", FRAMES},
    [OPTION_LAG] = {"--lag", NULL, "N", "a whole number less than that of --in-flight",
                    "show each frame N submissions late (0)", RUNS | BENCH},
    [OPTION_PLAIN] = {"--plain", .meaning = "every effect off unless named", FRAMES},
    [OPTION_KERNEL] = {"--kernel", NULL, "FILE", "a CUDA C++ file that defines shade()",
                       "your own effect, which a window reloads when it is saved", RUNS},
    [OPTION_BLUR] = {"--blur", NULL, "KIND:R",
                     "box:R, gauss:R or disc:R, with R from 1 to 64, or none",
                     "a blur, and its radius in pixels (none)", FRAMES},
    [OPTION_EXPOSURE] = {"--exposure", NULL, "STOPS", "auto, or a number from -20 to 20",
                         "brightness (auto for scene light, else 0)", FRAMES},
    [OPTION_BLOOM] = {"--bloom", NULL, "STRENGTH", "a number from 0 to 1",
                      "glow around bright things; 0 is off (0.04 for scene light, else 0)", FRAMES},
    [OPTION_TONEMAP] = {"--tonemap", NULL, "NAME", "neutral, aces, agx, reinhard or none",
                        "how light is fitted to the display (neutral for scene light, else none)",
                        FRAMES},
    [OPTION_LUT] = {"--lut", NULL, "FILE", "a .cube file",
                    "a look, which takes and gives sRGB-encoded colours", FRAMES},
    [OPTION_SHARPEN] = {"--sharpen", NULL, "AMOUNT", "a number from 0 to 1, or none",
                        "contrast-adaptive sharpening; 0 is the gentlest (none)", FRAMES},
    [OPTION_FPS] = {"--fps", NULL, "N", "a number from 1 to 10000",
                    "the frame rate to hold (as fast as it goes)", RUNS | ISOLATION},
    [OPTION_BACKGROUND] = {"--background", NULL, "US", "a whole number from 10 to 20000",
                           "competing CUDA work, in waves of about US microseconds",
                           RUNS | ISOLATION},
    [OPTION_BACKGROUND_MEMORY] = {"--background-memory", NULL, "WHERE", "device or host",
                                  "where that work writes its results (device)", RUNS | ISOLATION},
    [OPTION_ISOLATE] = {"--isolate", NULL, "POLICY", "none, priority, green:SMS or paced",
                        "how frames are shielded from it (none)", RUNS | ISOLATION},
    [OPTION_GRAPH] = {"--graph", .meaning = "launch each frame's CUDA work as one graph",
                      RUNS | ISOLATION},
    [OPTION_SYNC_DOMAINS] = {"--sync-domains",
                             .meaning = "put the background in the remote memory sync domain",
                             RUNS | ISOLATION},
    [OPTION_NUMA] = {"--numa",
                     .meaning = "keep the frames' thread and pinned memory on the GPU's NUMA node",
                     FRAMES},
    [OPTION_VSYNC] = {"--vsync", NULL, "on|off", "on or off",
                      "whether a window waits for the display (on)", RUNS},
    [OPTION_HUD] = {"--hud", NULL, "on|off", "on or off",
                    "whether a window starts with its HUD (on)", RUNS},
    [OPTION_PRESENT] = {"--present", NULL, "NAME", "auto, swapchain, opengl or readback",
                        "how Vulkan's frames reach the window (auto: the first that works)", RUNS},
    [OPTION_TIMINGS] = {"--timings", NULL, "FILE", "a .csv file",
                        "write each frame's times, and a .run.json beside them", FRAMES},
    [OPTION_TRACE] = {"--trace", NULL, "FILE", "a .json file",
                      "write every stage, kernel and hand-off on one clock, for Perfetto", RUNS},
    [OPTION_REPORT] = {"--report", NULL, "FILE", "an .html file", "write the finding, with charts",
                       RUNS | BENCHES},
    [OPTION_JSON] = {"--json", NULL, "FILE", "a .json file", "write the report's figures",
                     RUNS | BENCHES},
    [OPTION_PRINT_JSON] = {"--json", .meaning = "for doctor: print JSON instead of text", DOCTOR},
    [OPTION_VERIFY] = {"--verify", .meaning = "fail if a stale frame is ever shown", FRAMES},
    [OPTION_VALIDATE] = {"--validate", .meaning = "fail on any API validation warning or error",
                         RUNS | BENCHES},
    [OPTION_WORKLOAD] = {"--workload", NULL, "NAME", "plain, effects, scene or heavy",
                         "what bench runs (all four)", BENCH},
    [OPTION_HEAVY] = {"--heavy", NULL, "MS,MS", "two numbers from 0.1 to 100, such as 8,3",
                      "a heavy frame's milliseconds of rendering and of CUDA (8,3)", BENCH},
    [OPTION_ROUNDS] = {"--rounds", NULL, "N", "a whole number from 1 to 1000",
                       "how many times bench measures each thing (5; isolation: 4)", BENCHES},
    [OPTION_HELP] = {"--help", "-h", .meaning = "show this"},
    [OPTION_VERSION] = {"--version", .meaning = "show the version"},
};

const struct usage_row usage_table[] = {
    {"baton [IMAGE] [options]", "open a window; F1 lists its keys"},
    {"baton render [IMAGE] [options]", "no window; save a picture"},
    {"baton bench [options]", "compare the paths on this GPU"},
    {"baton bench kernels [options]", "time each effect against the memory floor"},
    {"baton bench isolation [options]", "compare the policies on a shared GPU"},
    {"baton doctor [--json]", "what this machine can do, and what to fix"},
    {"baton help", "show this"},
    {0},
};

const char usage_notes[] =
    "IMAGE is a PNG, JPEG, WebP, HEIC, AVIF, TIFF, EXR, Radiance, BMP, TGA, PPM or PGM\n"
    "file, or - for stdin. Without one, the scene is the built-in one. That and HDR files\n"
    "are scene light; any other picture gets only the effects that are named.\n"
    "Defaults are in brackets. For bench, --path, --size, --in-flight, --lag, --workload\n"
    "and --isolate take lists, such as --path vulkan,gl.\n"
    "bench isolation starts from --path vulkan,inline --size 1920x1080 --fps 240\n"
    "--frames 240 --background 250 --in-flight 1.\n";

const char exit_statuses[] =
    "0 done, 1 failed while running, 2 bad option or file, 3 not available here.";

void options_print_help(FILE *stream)
{
    fputs("Vulkan renders, and CUDA post-processes the same images.\n\n", stream);
    for (const struct usage_row *row = usage_table; row->command; row++)
        fprintf(stream, "%-6s %-31s %s\n", row == usage_table ? "usage:" : "", row->command,
                row->meaning);
    fprintf(stream, "\n%s\n", usage_notes);
    for (const struct option_row *option = option_table; option < option_table + OPTION_COUNT;
         option++) {
        char usage[64];
        snprintf(usage, sizeof usage, "%s%s%s %s", option->short_name ? option->short_name : "",
                 option->short_name ? ", " : "", option->name, option->value ? option->value : "");
        const bool is_long = strlen(usage) > 19;
        if (is_long)
            fprintf(stream, "  %s\n", usage);
        fprintf(stream, "  %-19s %s\n", is_long ? "" : usage, option->meaning);
        if (option->accepts)
            fprintf(stream, "  %-19s   %s\n", "", option->accepts);
    }
    fprintf(stream, "\nExit status: %s\n", exit_statuses);
}

#include "commands/options/table.h"

#include "base/uuid.h"

#include <string.h>

#include "base/frame.h"

#define RUNS (1u << COMMAND_WINDOW | 1u << COMMAND_RENDER)
#define BENCH (1u << COMMAND_BENCH)
#define ISOLATION (1u << COMMAND_BENCH_ISOLATION)
#define FRAMES (RUNS | BENCH | ISOLATION) // The commands that make frames.
#define BENCHES (BENCH | ISOLATION | 1u << COMMAND_BENCH_KERNELS)
#define REPORT (1u << COMMAND_REPORT)
#define DOCTOR (1u << COMMAND_DOCTOR)

// A value's type, its field in struct options, and its range.
#define FIELD(member) \
    .offset = offsetof(struct options, member), .bytes = sizeof((struct options){0}.member)
#define RANGE(from, to) .low = (from), .high = (to)
#define FLAG(member) .type = VALUE_NONE, FIELD(member)
#define TEXT(member, what) .type = VALUE_TEXT, FIELD(member), .accepts = (what)
#define COUNT(member, from, to) .type = VALUE_COUNT, FIELD(member), RANGE(from, to)
#define NUMBER(member, from, to) .type = VALUE_NUMBER, FIELD(member), RANGE(from, to)
#define NAME(member, choices) .type = VALUE_NAME, FIELD(member), .names = (choices)
#define ON_OR_OFF(member) NAME(member, off_and_on), .accepts = "on or off"
#define LIST_INTO(member) .takes_list = true, .set_offset = offsetof(struct options, member)

static const char *const off_and_on[] = {"off", "on", NULL};
static const char *const float_meanings[] = {"auto", "srgb", "linear", NULL};

const struct option option_table[MAX_OPTIONS] = {
    {"--output", "FILE", "render's last frame, or each if FILE has %d or %04d (baton.png)", RUNS,
     "-o", TEXT(output, "a .png, .jpg or .exr file, or - for a PNG on stdout")},
    {"--path", "NAME", "how frames reach the effects (auto: vulkan, or else copy, or else cpu)",
     FRAMES, NAME(settings.path, path_names), .read = read_path,
     .accepts = "auto, vulkan, gl, inline, copy or cpu", LIST_INTO(bench.paths),
     .for_isolation = "vulkan,inline"},
    {"--cycle", "N", "switch to the next available path every N frames", RUNS, COUNT(cycle, 1, 0)},
    {"--device", "GPU", "which GPU (one that CUDA sees)", RUNS | BENCHES | DOCTOR,
     TEXT(setup.device, DEVICE_NAMES), .read = read_device},
    {"--size", "WxH", "the frame's size (the picture's, or 1280x720; bench: 1080p and 4K)",
     RUNS | BENCHES, RANGE(1, MAX_SIDE), .read = read_size,
     .accepts = "WIDTHxHEIGHT, each from 1 to 16384", .takes_list = true,
     .for_isolation = "1920x1080"},
    {"--frames", "N",
     "when to stop (render: 1; a window: when closed); for bench, a round's frames", FRAMES,
     COUNT(frames, 1, 0), .for_isolation = "240"},
    {"--in-flight", "N", "frames in progress at once (2)", FRAMES,
     COUNT(settings.in_flight, 1, MAX_SLOTS), LIST_INTO(bench.in_flight), .for_isolation = "1"},
    {"--lag", "N", "show each frame N submissions late (0)", RUNS | BENCH,
     COUNT(settings.lag, 0, MAX_SLOTS), .read = read_lag,
     .accepts = "a whole number less than that of --in-flight", LIST_INTO(bench.lags)},
    {"--floats", "MEANING", "what a TIFF's or a PFM's floats are (auto: by format and range)", RUNS,
     NAME(floats, float_meanings)},
    {"--plain", NULL, "every effect off unless named", FRAMES, .read = read_plain},
    {"--kernel", "FILE", "your own effect, which a window reloads when it is saved", RUNS,
     TEXT(kernel_file, "a CUDA C++ file that defines shade()")},
    {"--blur", "KIND:R", "a blur, and its radius in pixels (none)", FRAMES, .names = blur_names,
     RANGE(1, BLUR_MAX_RADIUS), .read = read_blur,
     .accepts = "box:R, gauss:R or disc:R, with R from 1 to 64, or none"},
    {"--exposure", "STOPS", "brightness (auto for scene light, else 0)", FRAMES,
     NUMBER(settings.effects.exposure_stops, -20, 20), .read = read_exposure,
     .accepts = "auto, or a number from -20 to 20"},
    {"--bloom", "STRENGTH", "glow around bright things; 0 is off (0.04 for scene light, else 0)",
     FRAMES, NUMBER(settings.effects.bloom, 0, 1)},
    {"--tonemap", "NAME", "how light is fitted to the display (neutral for scene light, else none)",
     FRAMES, NAME(settings.effects.tonemap, tonemap_names)},
    {"--lut", "FILE", "a look, which takes and gives sRGB-encoded colours", FRAMES,
     TEXT(lut_file, "a .cube file")},
    {"--sharpen", "AMOUNT", "contrast-adaptive sharpening; 0 is the gentlest (none)", FRAMES,
     NUMBER(settings.effects.sharpness, 0, 1), .read = read_sharpen,
     .accepts = "a number from 0 to 1, or none"},
    {"--fps", "N", "the frame rate to hold (as fast as it goes)", RUNS | ISOLATION,
     NUMBER(settings.sharing.fps, 1, 10000), .for_isolation = "240"},
    {"--background", "US", "competing CUDA work, in waves of about US microseconds",
     RUNS | ISOLATION, COUNT(settings.sharing.background_us, 10, 20000), .for_isolation = "250"},
    {"--background-memory", "WHERE", "where that work writes its results (device)",
     RUNS | ISOLATION, NAME(settings.sharing.background_writes_to_host, memory_names)},
    {"--isolate", "POLICY", "how frames are shielded from it (none)", RUNS | ISOLATION,
     NAME(settings.sharing.policy, policy_names), RANGE(1, 10000), .read = read_policy,
     .accepts = "none, priority, green:SMS or paced", LIST_INTO(bench.policies)},
    {"--graph", NULL, "launch each frame's CUDA work as one graph", RUNS | ISOLATION,
     FLAG(settings.sharing.graph)},
    {"--sync-domains", NULL, "put the background in the remote memory sync domain",
     RUNS | ISOLATION, FLAG(settings.sharing.sync_domains)},
    {"--numa", NULL, "keep the frames' thread and pinned memory on the GPU's NUMA node", FRAMES,
     FLAG(setup.numa)},
    {"--vsync", "on|off", "whether a window waits for the display (on)", RUNS,
     ON_OR_OFF(settings.vsync)},
    {"--hud", "on|off", "whether a window starts with its HUD (on)", RUNS, ON_OR_OFF(hud)},
    {"--serve", "[HOST:]PORT", "show the window in a browser; 0 is any free port (BATON_SERVE)",
     1u << COMMAND_WINDOW, TEXT(serve, "a port, or a host and a port")},
    {"--present", "NAME", "how Vulkan's frames reach the window (auto: the first that works)", RUNS,
     NAME(setup.present, present_names)},
    {"--timings", "FILE", "write each frame's times, and a .run.json beside them", FRAMES,
     TEXT(captures.timings, "a .csv file")},
    {"--trace", "FILE", "write every stage, kernel and hand-off on one clock, for Perfetto", RUNS,
     TEXT(captures.trace, "a .json file")},
    {"--report", "FILE", "write the finding, with charts", RUNS | BENCHES | REPORT,
     TEXT(captures.report, "an .html file")},
    {"--json", "FILE", "write the report's figures", RUNS | BENCHES | REPORT,
     TEXT(captures.json, "a .json file")},
    {"--json", NULL, "for doctor: print JSON instead of text", DOCTOR, FLAG(prints_json)},
    {"--verify", NULL, "fail if a stale frame is ever shown", FRAMES, FLAG(setup.verify)},
    {"--validate", NULL, "fail on any API validation warning or error", RUNS | BENCHES,
     FLAG(setup.validate)},
    {"--workload", "NAME", "what bench runs (the first four)", BENCH,
     NAME(bench.workload, workload_names), LIST_INTO(bench.workloads)},
    {"--heavy", "MS,MS", "a heavy frame's milliseconds of rendering and of CUDA (8,3)", BENCH,
     RANGE(0.1, 100), .read = read_heavy, .accepts = "two numbers from 0.1 to 100, such as 8,3"},
    {"--rounds", "N", "how many times bench measures each thing (5; isolation: 4)", BENCHES,
     COUNT(bench.rounds, 1, 1000), .for_isolation = "4"},
    {"--help", .meaning = "show this", .short_name = "-h"},
    {"--version", .meaning = "show the version"},
};

const struct usage usage_table[] = {
    {"baton [IMAGE] [options]", "open a window; F1 lists its keys"},
    {"baton render [IMAGE] [options]", "no window; save a picture"},
    {"baton bench [options]", "compare the paths on this GPU"},
    {"baton bench kernels [options]", "time each effect against the memory floor"},
    {"baton bench isolation [options]", "compare the policies on a shared GPU"},
    {"baton report FILE.csv [options]", "make FILE.html from a run's --timings"},
    {"baton doctor [--json]", "what this machine can do, and what to fix"},
    {"baton help", "show this"},
    {0},
};

const char usage_notes[] =
    "IMAGE is a PNG, JPEG, WebP, HEIC, AVIF, TIFF, EXR, Radiance, GIF, BMP, TGA, PPM, PGM\n"
    "or PFM file, or - for stdin. Without one, the scene is the built-in one. That and HDR\n"
    "files are scene light; any other picture gets only the effects that are named.\n"
    "Defaults are in brackets. For bench, --path, --size, --in-flight, --lag, --workload\n"
    "and --isolate take lists, such as --path vulkan,gl.\n"
    "bench isolation starts from --path vulkan,inline --size 1920x1080 --fps 240\n"
    "--frames 240 --background 250 --in-flight 1.\n";

const char exit_statuses[] =
    "0 done, 1 failed while running, 2 bad option or file, 3 not available here.";

void options_print_help(FILE *stream)
{
    fputs("Vulkan renders, and CUDA post-processes the same images.\n\n", stream);
    for (const struct usage *row = usage_table; row->command; row++)
        fprintf(stream, "%-6s %-31s %s\n", row == usage_table ? "usage:" : "", row->command,
                row->meaning);
    fprintf(stream, "\n%s\n", usage_notes);
    for (const struct option *option = option_table; option->name; option++) {
        char usage[64];
        snprintf(usage, sizeof usage, "%s%s%s %s", option->short_name ? option->short_name : "",
                 option->short_name ? ", " : "", option->name, option->value ? option->value : "");
        const bool is_long = strlen(usage) > 19;
        if (is_long)
            fprintf(stream, "  %s\n", usage);
        fprintf(stream, "  %-19s %s\n", is_long ? "" : usage, option->meaning);
        if (option->value)
            fprintf(stream, "  %-19s   %s\n", "", option_accepts(option).text);
    }
    fprintf(stream, "\nExit status: %s\n", exit_statuses);
}

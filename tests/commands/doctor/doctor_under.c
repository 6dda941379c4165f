// baton doctor --json, on a machine whose /dev, /proc and /sys are under a folder:
//
//     doctor_under FOLDER SECONDS self|nobody doctor [options]
//
// With SHIFT_PICTURE set, the renderers draw a pixel to the right: right stamps, wrong colours.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "commands/console.h"
#include "commands/doctor/examine.h"
#include "scene/picture.h"

#define NOBODY 65534

struct picture_fit real_fit(struct extent picture,
                            struct extent frame) __asm__("__real_picture_fit");
struct picture_fit wrong_fit(struct extent picture,
                             struct extent frame) __asm__("__wrap_picture_fit");

struct picture_fit wrong_fit(struct extent picture, struct extent frame)
{
    struct picture_fit fit = real_fit(picture, frame);
    fit.origin[0] += getenv("SHIFT_PICTURE") != NULL;
    return fit;
}

static enum status run(int argc, char **argv)
{
    if (argc < 5)
        return FAIL(STATUS_BAD_INPUT, "too few arguments");
    // Root may open any file, whatever its mode.
    if (!strcmp(argv[3], "nobody") && geteuid() == 0 && (setgid(NOBODY) || setuid(NOBODY)))
        return FAIL(STATUS_FAILED, "cannot become nobody");

    struct options options;
    TRY(options_parse(argc - 3, argv + 3, &options));
    const struct examination examination = {&options, argv[1], (unsigned)strtol(argv[2], NULL, 10)};
    json_t *facts = NULL;
    enum status status = examine(&examination, &facts);
    if (status == STATUS_OK)
        status = json_write(stdout, facts);
    json_decref(facts);
    return status;
}

int main(int argc, char **argv)
{
    notice_set_listener(console_print_notice);
    const enum status status = run(argc, argv);
    if (status != STATUS_OK)
        notice("%s", failure_take());
    return (int)status;
}

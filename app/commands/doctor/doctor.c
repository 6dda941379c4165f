// baton doctor: what this machine can do, and what to fix.
#include "commands/commands.h"
#include "commands/console.h"
#include "commands/doctor/examine.h"

// A server with many GPUs, and no persistence daemon, takes over ten seconds to start CUDA.
#define SECONDS_FOR_EACH_CHILD 30

enum status command_doctor(const struct options *options)
{
    const struct examination examination = {options, .root = "", .seconds = SECONDS_FOR_EACH_CHILD};
    json_t *facts = NULL;
    enum status status = examine(&examination, &facts);
    if (status == STATUS_OK && options->prints_json)
        status = json_write(stdout, facts);
    else if (status == STATUS_OK)
        print_facts(facts);
    if (status == STATUS_OK)
        status = flush_stdout();
    if (status == STATUS_OK && !fact_is(facts, "paths.vulkan.status", "ok"))
        status = STATUS_UNAVAILABLE;
    json_decref(facts);
    return status;
}

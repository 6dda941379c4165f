#include "commands/options/sharing_options.h"

const char *const policy_names[] = {"none", "priority", "green", "paced", NULL};
const char *const memory_names[] = {"device", "host", NULL};

struct value_text policy_text(const struct sharing *sharing)
{
    const uint32_t sms = sharing->policy == POLICY_GREEN ? sharing->green_sms : 0;
    return write_name_and_count(policy_names[sharing->policy], sms);
}

enum status options_check_policy(const struct options *options)
{
    if (options->sharing.policy == POLICY_PACED && (options->sharing.fps == 0 || options->lag > 0))
        return FAIL(STATUS_BAD_INPUT, "--isolate paced needs --fps, and no --lag");
    return STATUS_OK;
}

bool apply_sharing(enum option_id id, const char *value, struct sharing *sharing)
{
    uint64_t count = 0;
    int choice = 0;
    bool is_valid = true;
    switch (id) {
    case OPTION_FPS:
        return read_number(value, 1, 10000, &sharing->fps);
    case OPTION_BACKGROUND:
        is_valid = read_count(value, 10, 20000, &count);
        sharing->background_us = (uint32_t)count;
        return is_valid;
    case OPTION_BACKGROUND_MEMORY:
        is_valid = read_name(value, memory_names, &choice);
        sharing->background_writes_to_host = choice;
        return is_valid;
    case OPTION_ISOLATE:
        is_valid = read_name_and_count(value, policy_names, 10000, &choice, &count);
        sharing->policy = (enum policy)choice;
        sharing->green_sms = count > 0 ? (uint32_t)count : sharing->green_sms;
        return is_valid && (choice == POLICY_GREEN) == (count > 0);
    case OPTION_GRAPH:
        return sharing->graph = true;
    case OPTION_SYNC_DOMAINS:
        return sharing->sync_domains = true;
    default:
        return true;
    }
}

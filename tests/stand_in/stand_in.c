#include "stand_in/stand_in.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/uuid.h"

#define DEFAULT_MEMORY_BYTES ((size_t)16 << 30)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static size_t bytes_taken;

void misuse(const char *function, const char *rule)
{
    fprintf(stderr, "stand-in: %s: %s\n", function, rule);
    abort();
}

unsigned long long setting(const char *name)
{
    char variable[64];
    snprintf(variable, sizeof variable, "STAND_IN_%s", name);
    const char *value = getenv(variable);
    return value ? strtoull(value, NULL, 10) : 0;
}

int gpu_count(void)
{
    return setting("HAS_TWO_GPUS") ? 2 : 1;
}

void gpu_uuid(int gpu, void *out)
{
    memset(out, 0x5a + gpu, UUID_BYTES);
}

size_t budget_left(void)
{
    return (setting("MEMORY_BYTES") ? setting("MEMORY_BYTES") : DEFAULT_MEMORY_BYTES) - bytes_taken;
}

bool budget_take(size_t bytes)
{
    const bool fits = bytes <= budget_left();
    bytes_taken += fits ? bytes : 0;
    return fits;
}

void budget_return(size_t bytes)
{
    bytes_taken -= bytes;
}

void let_others_in(void)
{
    pthread_mutex_unlock(&lock);
}

void shut_others_out(void)
{
    pthread_mutex_lock(&lock);
}

void hang(void)
{
    let_others_in();
    for (;;)
        sleep(1);
}

static uintptr_t call_alone(const struct gate *gate, const uintptr_t *arguments)
{
    shut_others_out();
    if (setting("LISTS_CALLS"))
        fprintf(stderr, "called %s\n", gate->name);
    if (!strncmp(gate->name, "vk", 2))
        vulkan_note_call_on((union address){.word = arguments[0]}.data);
    const uintptr_t result = gate_call(gate, arguments);
    let_others_in();
    return result;
}

any_function entry_find(const struct entry *const *tables, const char *name)
{
    for (; *tables; tables++) {
        for (const struct entry *entry = *tables; entry->name; entry++) {
            if (!strcmp(entry->name, name))
                return gate_for(name, entry->function, call_alone);
        }
    }
    return NULL;
}

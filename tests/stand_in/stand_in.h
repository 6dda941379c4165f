// A stand-in for NVIDIA's driver, so that every path runs with no GPU. It is one library with two
// halves: libcuda.so.1, and a Vulkan driver that adds to lavapipe what it lacks.
//
// It is strict where a GPU is lenient, and a misuse aborts. docs/development.md has its rules, and
// the variables that make it misbehave.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/status.h"
#include "stand_in/gate.h"

#define DEMAND(condition, rule) ((condition) ? (void)0 : misuse(__func__, rule))
_Noreturn void misuse(const char *function, const char *rule);

// Of $STAND_IN_<name>, or 0.
unsigned long long setting(const char *name);

// The GPUs all have one name. Vulkan lists them from 0 up, and CUDA from the last down.
int gpu_count(void);
void gpu_uuid(int gpu, void *out);

// GPU memory. Taking it fails beyond $STAND_IN_MEMORY_BYTES.
bool budget_take(size_t bytes);
void budget_return(size_t bytes);
size_t budget_left(void);

// A function that a half provides. Each runs under one lock.
struct entry {
    const char *name;
    any_function function;
};

// clang-format off
#define ENTRY(name, function) {name, (any_function)(function)}
// clang-format on

// `tables` ends in NULL, and each of them in an empty entry. NULL if it is in none.
any_function entry_find(const struct entry *const *tables, const char *name);

// The Vulkan half is told the first argument of each call, to know which device it is on.
void vulkan_note_call_on(const void *handle);

// Round work that takes long, so that other threads get their turns.
void let_others_in(void);
void shut_others_out(void);
_Noreturn void hang(void);

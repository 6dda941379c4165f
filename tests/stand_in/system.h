// What the driver calls things on Linux, and on Windows.
#pragma once

#include <vulkan/vulkan_core.h>

#include "stand_in/gate.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <windows.h>

#include <vulkan/vulkan_win32.h>
#define BY_SYSTEM(on_linux, on_windows) on_windows
#else
#define BY_SYSTEM(on_linux, on_windows) on_linux
#endif

#define IS_WINDOWS BY_SYSTEM(false, true)
#define EXPORTED BY_SYSTEM(__attribute__((visibility("default"))), __declspec(dllexport))
#define HANDLE_IN_NAMES BY_SYSTEM("Fd", "Win32Handle")

typedef BY_SYSTEM(int, HANDLE) system_handle;

any_function lavapipe_symbol(const char *name);

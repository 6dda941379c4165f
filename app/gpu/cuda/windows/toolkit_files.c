#include "gpu/cuda/toolkit_files.h"

#include <stdlib.h>
#include <string.h>

#include "os/windows/win32.h"

#define MOST_MINOR_VERSIONS 20

struct toolkit_roots toolkit_roots(void)
{
    return (struct toolkit_roots){{getenv("CUDA_HOME"), getenv("CUDA_PATH")}};
}

// nvrtc64_120_0.dll serves all of CUDA 12, as nppif64_12.dll does.
struct phrase toolkit_file_name(const char *library, int major)
{
    return phrase("%s64_%d%s.dll", library, major, strcmp(library, "nvrtc") ? "" : "0_0");
}

// Windows' own search would include the current folder, which may be full of downloads.
static HMODULE open_on_path(const char *name)
{
    static const wchar_t *const lists[] = {L"%CUDA_HOME%\\bin;%CUDA_HOME%\\bin\\x64",
                                           L"%CUDA_PATH%\\bin;%CUDA_PATH%\\bin\\x64", L"%PATH%"};
    wchar_t folders[UNICODE_STRING_MAX_CHARS];
    struct wide_name found;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const DWORD length = ExpandEnvironmentStringsW(lists[i], folders, COUNT_OF(folders));
        // A variable that is not set stays as it was written, which names a relative folder.
        if (length == 0 || length > COUNT_OF(folders) || *folders == L'%')
            continue;
        const DWORD own =
            SearchPathW(folders, widened(name).text, NULL, PATH_BYTES, found.text, NULL);
        if (own > 0 && own < PATH_BYTES)
            return LoadLibraryExW(found.text, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    }
    return NULL;
}

// Windows looks beside a library for those that it is linked to. But NVRTC opens its companion
// itself, by a name that has the minor version in it, so the companion is opened here first.
void *toolkit_open_file(const struct toolkit_library *library, int major)
{
    for (int minor = 0; minor < MOST_MINOR_VERSIONS; minor++)
        (void)open_on_path(phrase("%s64_%d%d.dll", library->companion, major, minor).text);
    return open_on_path(toolkit_file_name(library->name, major).text);
}

void *toolkit_look_up(void *file, const char *symbol)
{
    return (void *)(intptr_t)GetProcAddress(file, symbol);
}

// Handles are those of sections, and lavapipe is reached through Wine's Vulkan driver.
#include "stand_in/handles.h"

#include "stand_in/objects.h"

static HANDLE duplicate(HANDLE handle)
{
    HANDLE self = GetCurrentProcess(), copy = NULL;
    DEMAND(DuplicateHandle(self, handle, self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS),
           "the handle is not open");
    return copy;
}

struct hold hold_import(HANDLE handle)
{
    void *mapped = MapViewOfFile(handle, FILE_MAP_WRITE, 0, 0, 0);
    DEMAND(mapped, "an import needs a handle that was exported");
    return (struct hold){mapped, .handle = duplicate(handle)};
}

struct hold hold_create(struct payload description)
{
    const uint64_t bytes = PAYLOAD_HEADER_BYTES + description.bytes;
    HANDLE section = CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE,
                                        (DWORD)(bytes >> 32), (DWORD)bytes, NULL);
    DEMAND(section, "the host has run out of memory");
    const struct hold hold = hold_import(section);
    CloseHandle(section);
    *hold.payload = description;
    return hold;
}

HANDLE hold_export(const struct hold *hold)
{
    return duplicate(hold->handle);
}

void hold_release(struct hold *hold)
{
    DEMAND(!hold->payload || (UnmapViewOfFile(hold->payload) && CloseHandle(hold->handle)),
           "a handle of the driver's own was closed");
    *hold = (struct hold){0};
}

void *addresses_reserve(size_t bytes)
{
    return VirtualAlloc(NULL, bytes, MEM_RESERVE, PAGE_NOACCESS);
}

void addresses_map(void *start, const struct hold *hold)
{
    VirtualFree(start, 0, MEM_RELEASE);
    DEMAND(MapViewOfFileEx(hold->handle, FILE_MAP_WRITE, 0, PAYLOAD_HEADER_BYTES,
                           hold->payload->bytes, start) == start,
           "another thread took the addresses");
}

void addresses_free(void *start, size_t bytes)
{
    (void)bytes;
    if (!UnmapViewOfFile(start))
        VirtualFree(start, 0, MEM_RELEASE);
}

any_function lavapipe_symbol(const char *name)
{
    HMODULE library = LoadLibraryW(L"winevulkan.dll");
    DEMAND(library, "this is not Wine");
    return (any_function)GetProcAddress(library, name);
}

// Windows' API, and its names and errors in the terms that the rest of the program uses.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>

#include "os/files.h"

struct wide_name {
    wchar_t text[PATH_BYTES];
};

// A name that is too long or is not UTF-8 comes out empty, which no file has.
static inline struct wide_name widened(const char *name)
{
    struct wide_name wide;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, name, -1, wide.text, PATH_BYTES))
        *wide.text = L'\0';
    return wide;
}

// Passes on whether the last call has succeeded, and sets errno if it has not.
static inline bool win32_check(bool has_succeeded)
{
    static const struct {
        DWORD own;
        int posix;
    } errors[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},   {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_NAME, EINVAL},     {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_ACCESS_DENIED, EACCES},    {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_SHARING_VIOLATION, EBUSY}, {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_DISK_FULL, ENOSPC},        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_COMMITMENT_LIMIT, ENOMEM}, {ERROR_BROKEN_PIPE, EPIPE},
        {ERROR_NO_DATA, EPIPE},
    };
    if (has_succeeded)
        return true;
    const DWORD error = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < ARRAYSIZE(errors); i++) {
        if (errors[i].own == error)
            errno = errors[i].posix;
    }
    return false;
}

#include "os/files.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "os/windows/win32.h"

#define PIPE_PREFIX "\\\\.\\pipe\\"
#define MOST_MOVES 40
#define MS_BETWEEN_MOVES 25
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

const char *os_name_in_path(const char *path)
{
    for (const char *end; (end = strpbrk(path, "/\\:"));)
        path = end + 1;
    return path;
}

// Asks for no right to the contents, so that it succeeds even while another program has the file.
static HANDLE open_to_examine(const wchar_t *name)
{
    return CreateFileW(name, FILE_READ_ATTRIBUTES, SHARE_ALL, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static struct file_facts facts_from(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION about;
    const DWORD type = GetFileType(file);
    if (type == FILE_TYPE_PIPE || type == FILE_TYPE_CHAR)
        return (struct file_facts){type == FILE_TYPE_PIPE ? KIND_PIPE : KIND_DEVICE,
                                   .is_writable = true};
    if (!win32_check(GetFileInformationByHandle(file, &about)))
        return (struct file_facts){0};
    errno = EACCES; // The cause to give if it is not writable.
    return (struct file_facts){
        .kind = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? KIND_OTHER : KIND_ORDINARY,
        .volume = about.dwVolumeSerialNumber,
        .number = (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow,
        .bytes = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
        .is_writable = !(about.dwFileAttributes & FILE_ATTRIBUTE_READONLY),
    };
}

struct file_facts os_facts_of_name(const char *name)
{
    if (!_strnicmp(name, PIPE_PREFIX, strlen(PIPE_PREFIX))) // Opening a pipe would connect to it.
        return (struct file_facts){KIND_PIPE, .is_writable = true};
    HANDLE file = open_to_examine(widened(name).text);
    if (!win32_check(file != INVALID_HANDLE_VALUE))
        return (struct file_facts){0};
    const struct file_facts facts = facts_from(file);
    CloseHandle(file);
    return facts;
}

struct file_facts os_facts_of_descriptor(int fd)
{
    return facts_from((HANDLE)_get_osfhandle(fd));
}

bool os_name_is_taken(const char *name)
{
    return GetFileAttributesW(widened(name).text) != INVALID_FILE_ATTRIBUTES;
}

int os_descriptor_named(const char *name)
{
    (void)name;
    return -1;
}

FILE *os_open(const char *name, bool is_for_writing)
{
    return _wfopen(widened(name).text, is_for_writing ? L"wbN" : L"rbN");
}

static int descriptor_for(HANDLE file)
{
    const int fd = _open_osfhandle((intptr_t)file, _O_NOINHERIT); // Binary, unless told otherwise.
    if (fd < 0)
        CloseHandle(file);
    return fd;
}

int os_duplicate(int fd)
{
    HANDLE self = GetCurrentProcess(), copy = NULL;
    return win32_check(DuplicateHandle(self, (HANDLE)_get_osfhandle(fd), self, &copy, 0, FALSE,
                                       DUPLICATE_SAME_ACCESS))
               ? descriptor_for(copy)
               : -1;
}

// _isatty would take NUL for a terminal too.
bool os_is_terminal(int fd)
{
    return GetConsoleMode((HANDLE)_get_osfhandle(fd), &(DWORD){0});
}

bool os_has_signalled_broken_pipe(void)
{
    return false;
}

ptrdiff_t os_write_at(int fd, const void *bytes, size_t size, int64_t offset)
{
    return _lseeki64(fd, offset, SEEK_SET) < 0 ? -1 : _write(fd, bytes, (unsigned)size);
}

bool os_write_to_disk(int fd)
{
    return _commit(fd) == 0;
}

// Places ------------------------------------------------------------------------------------------

// Gives the full path's length, or 0. A file that does not exist yet has no links to follow.
static DWORD find_full_path(const wchar_t *name, struct wide_name *out)
{
    DWORD length = 0;
    HANDLE file = open_to_examine(name);
    if (file != INVALID_HANDLE_VALUE) {
        length = GetFinalPathNameByHandleW(file, out->text, PATH_BYTES, FILE_NAME_NORMALIZED);
        CloseHandle(file);
    }
    return length ? length : GetFullPathNameW(name, PATH_BYTES, out->text, NULL);
}

bool os_place_open(struct os_place *place, const char *path)
{
    struct wide_name full;
    const DWORD length = find_full_path(widened(path).text, &full);
    if (!win32_check(length > 0))
        return false;
    errno = ENAMETOOLONG;
    wchar_t *separator = length < PATH_BYTES ? wcsrchr(full.text, L'\\') : NULL;
    if (!separator || !WideCharToMultiByte(CP_UTF8, 0, separator + 1, -1, place->name,
                                           sizeof place->name, NULL, NULL))
        return false;
    separator[1] = L'\0';
    errno = ENOENT;
    place->folder.path = *place->name ? _wcsdup(full.text) : NULL;
    return place->folder.path;
}

void os_place_close(struct os_place *place)
{
    free(place->folder.path);
}

static struct wide_name beside(const struct os_place *place, const char *name)
{
    struct wide_name path;
    if (swprintf(path.text, PATH_BYTES, L"%ls%ls", (wchar_t *)place->folder.path,
                 widened(name).text) < 0)
        *path.text = L'\0';
    return path;
}

bool os_places_are_same(const struct os_place *a, const struct os_place *b)
{
    struct wide_name first, second;
    return CompareStringOrdinal(widened(a->name).text, -1, widened(b->name).text, -1, TRUE) ==
               CSTR_EQUAL &&
           find_full_path(a->folder.path, &first) && find_full_path(b->folder.path, &second) &&
           CompareStringOrdinal(first.text, -1, second.text, -1, TRUE) == CSTR_EQUAL;
}

// The new file takes its folder's permissions. An open file can be moved only if it shares the
// right to delete.
int os_create_beside(const struct os_place *place, const char *name, struct file_facts model)
{
    (void)model;
    HANDLE file = CreateFileW(beside(place, name).text, GENERIC_WRITE, SHARE_ALL, NULL, CREATE_NEW,
                              FILE_ATTRIBUTE_NORMAL, NULL);
    return win32_check(file != INVALID_HANDLE_VALUE) ? descriptor_for(file) : -1;
}

void os_remove_beside(const struct os_place *place, const char *name)
{
    DeleteFileW(beside(place, name).text);
}

// A move fails while anything has the old file open, as a virus scanner often has for a moment.
bool os_move_into_place(const struct os_place *place, const char *name)
{
    const struct wide_name from = beside(place, name), to = beside(place, place->name);
    for (int tries = 1;; tries++) {
        if (win32_check(MoveFileExW(from.text, to.text, MOVEFILE_REPLACE_EXISTING)))
            return true;
        if ((errno != EACCES && errno != EBUSY) || tries == MOST_MOVES)
            return false;
        Sleep(MS_BETWEEN_MOVES);
    }
}

// In memory ---------------------------------------------------------------------------------------

// Windows has no open_memstream, so this goes through a temporary file.
bool os_memory_file_open(struct os_memory_file *file)
{
    *file = (struct os_memory_file){.stream = tmpfile()};
    return file->stream;
}

bool os_memory_file_close(struct os_memory_file *file)
{
    const int64_t size = _ftelli64(file->stream);
    bool is_whole = size >= 0 && !ferror(file->stream) && fseek(file->stream, 0, SEEK_SET) == 0;
    file->size = is_whole ? (size_t)size : 0;
    file->data = malloc(file->size + 1);
    is_whole =
        is_whole && file->data && fread(file->data, 1, file->size, file->stream) == file->size;
    fclose(file->stream);
    return is_whole;
}

void *os_map(int fd, size_t bytes)
{
    HANDLE section =
        CreateFileMappingW((HANDLE)_get_osfhandle(fd), NULL, PAGE_WRITECOPY, 0, 0, NULL);
    if (!win32_check(section))
        return NULL;
    void *start = MapViewOfFile(section, FILE_MAP_COPY, 0, 0, bytes);
    win32_check(start);
    CloseHandle(section); // The mapped view keeps the section alive.
    return start;
}

bool os_change_mapped_byte(const uint8_t *byte, uint8_t value)
{
    *(uint8_t *)byte = value;
    return true;
}

void os_unmap(const void *start, size_t bytes)
{
    (void)bytes;
    UnmapViewOfFile(start);
}

#include "measure/captures/growing_file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// SIGKILL can stop a write between two pages of a file, but not within one. No page is smaller than
// this, and a pipe too takes this much whole or not at all.
#define PAGE_BYTES 4096

#define AT_THE_END (-1)

// Returns how much was written. If that is not all, errno has the cause.
static size_t write_at(int fd, const char *bytes, size_t size, off_t offset)
{
    size_t done = 0;
    while (done < size) {
        const ssize_t count =
            offset == AT_THE_END ? write(fd, bytes + done, size - done)
                                 : os_write_at(fd, bytes + done, size - done, offset + (off_t)done);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            break;
        done += (size_t)count;
    }
    return done;
}

// The size of as many whole lines as fit in the room.
static size_t lines_within(struct text_range text, size_t room)
{
    size_t size = text.size < room ? text.size : room;
    while (size > 0 && text.start[size - 1] != '\n')
        size--;
    return size;
}

// The size of the next lines to write at once. A line longer than a page has to go in parts.
static size_t piece_of(struct text_range text, size_t room)
{
    const size_t size = lines_within(text, room);
    if (size > 0 || room < PAGE_BYTES)
        return size;
    return text.size < room ? text.size : room;
}

static enum status append(const struct output_file *output, struct text_range text)
{
    const int fd = fileno(output->stream);
    for (size_t size = 0; text.size > 0; text.start += size, text.size -= size) {
        size = piece_of(text, PAGE_BYTES);
        const size_t done = write_at(fd, text.start, size, AT_THE_END);
        if (done == size)
            continue;
        const enum status status = output_file_failure(output);
        const off_t cut_bytes = (off_t)(done - lines_within(text, done));
        const off_t end = cut_bytes > 0 ? lseek(fd, -cut_bytes, SEEK_CUR) : -1;
        if (end >= 0 && ftruncate(fd, end) != 0)
            return FAIL_WITHIN(status, "its last line is cut short");
        return status;
    }
    return STATUS_OK;
}

// With an ending ----------------------------------------------------------------------------------

static bool write_blanks(int fd, off_t from, off_t to)
{
    char blanks[8 * PAGE_BYTES];
    memset(blanks, ' ', sizeof blanks);
    for (; from < to; from += (off_t)sizeof blanks) {
        const size_t size = to - from < (off_t)sizeof blanks ? (size_t)(to - from) : sizeof blanks;
        if (write_at(fd, blanks, size, from) != size)
            return false;
    }
    return true;
}

// Places the lines from `offset` on, so that none crosses from one page to the next. With no `fd`,
// it only measures. Returns where they end, or -1 if a write fails.
static off_t lay_out(const int *fd, struct text_range lines, off_t offset)
{
    while (lines.size > 0) {
        const size_t room = PAGE_BYTES - (size_t)(offset % PAGE_BYTES);
        const size_t size = piece_of(lines, room);
        if (fd && write_at(*fd, lines.start, size, offset) != size)
            return -1;
        lines = (struct text_range){lines.start + size, lines.size - size};
        offset += (off_t)(lines.size > 0 ? room : size);
    }
    return offset;
}

// Writing the lines over the old ending would leave the file without one meanwhile. So blanks make
// room first, the ending moves past the blanks, and the lines then overwrite them. The file is
// invalid only between the two small writes that move the ending.
static enum status insert(struct growing_file *file, struct text_range lines,
                          struct text_range ending)
{
    const int fd = fileno(file->output.stream);
    const off_t lines_end = lay_out(NULL, lines, file->lines_end);
    const off_t ending_start = lines_end > file->end ? lines_end : file->end;
    const off_t end = ending_start + (off_t)ending.size;
    if (!write_blanks(fd, file->end, end) ||
        write_at(fd, ending.start, ending.size, ending_start) != ending.size) {
        const enum status status = output_file_failure(&file->output);
        return ftruncate(fd, file->end) == 0 ? status : FAIL_WITHIN(status, "its end is damaged");
    }
    if (!write_blanks(fd, file->ending_start, file->end) ||
        lay_out(&fd, lines, file->lines_end) < 0)
        return output_file_failure(&file->output);
    file->lines_end = lines_end;
    file->ending_start = ending_start;
    file->end = end;
    return STATUS_OK;
}

enum status growing_file_add(struct growing_file *file, struct text_range lines,
                             struct text_range ending)
{
    if (file->output.is_ordinary && ending.size > 0)
        return insert(file, lines, ending);
    TRY(append(&file->output, lines));
    return append(&file->output, ending);
}

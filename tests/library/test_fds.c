// Who closes an exported fd, with a driver that may or may not when its import fails.
#include <fcntl.h>
#include <unistd.h>

#include "allocation.h"
#include "context.h"
#include "support/shell.h"

static struct {
    CUresult cuda_result;
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC import;
    enum {
        LEAVE_FD,
        CLOSE_FD,
        CLOSE_AND_REUSE_FD
    } import_habit;
} notes;

static VkResult export_fd(VkDevice device, const VkMemoryGetFdInfoKHR *info, int *fd)
{
    (void)device, (void)info;
    *fd = open("/dev/null", O_RDWR);
    return VK_SUCCESS;
}

static CUresult note_import(CUexternalMemory *out, const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *import)
{
    (void)out;
    notes.import = *import;
    if (notes.import_habit != LEAVE_FD)
        close(import->handle.fd);
    if (notes.import_habit == CLOSE_AND_REUSE_FD) // As another thread might, for the same file.
        assert_int_equal(open("/dev/null", O_RDWR), import->handle.fd);
    return notes.cuda_result;
}

static CUresult push_context(CUcontext pushed)
{
    (void)pushed;
    return CUDA_SUCCESS;
}

static CUresult pop_context(CUcontext *popped)
{
    *popped = NULL;
    return CUDA_SUCCESS;
}

static CUresult name_no_error(CUresult error, const char **name)
{
    (void)name;
    return error;
}

static const baton_context context = {
    .cuda_context = (CUcontext)&notes,
    .vk.export_memory = (PFN_vkVoidFunction)export_fd,
    .cu.cuGetErrorName = name_no_error,
    .cu.cuCtxPushCurrent = push_context,
    .cu.cuCtxPopCurrent = pop_context,
    .cu.cuImportExternalMemory = note_import,
};

// How many more fds are open afterwards.
static int import_memory(CUresult result)
{
    const int before = count_open_fds();
    baton_memory memory = {.size = 4096, .flags = BATON_MEMORY_DEDICATED};
    notes.cuda_result = result;
    assert_int_equal(baton_memory_share(&context, &memory, &(baton_memory_user){0}),
                     result == CUDA_SUCCESS ? BATON_OK : BATON_ERROR_CUDA);
    baton_memory_free(&context, &memory);
    return count_open_fds() - before;
}

TEST(an_fd_is_closed_only_while_it_is_ours)
{
    assert_int_equal(import_memory(CUDA_SUCCESS), 1); // CUDA's now.
    assert_true(notes.import.size == 4096 && notes.import.flags == CUDA_EXTERNAL_MEMORY_DEDICATED);
    assert_int_equal(import_memory(CUDA_ERROR_INVALID_VALUE), 0);
    notes.import_habit = CLOSE_FD;
    assert_int_equal(import_memory(CUDA_ERROR_UNKNOWN), 0);
    notes.import_habit = CLOSE_AND_REUSE_FD;
    assert_int_equal(import_memory(CUDA_ERROR_UNKNOWN), 1); // The other thread's.
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_fd_is_closed_only_while_it_is_ours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

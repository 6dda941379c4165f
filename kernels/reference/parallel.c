#include "parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#define MAX_THREADS 32
#define PIXELS_WORTH_A_THREAD 4096

struct rows {
    row_function function;
    void *job;
    int height;
    atomic_int next;
};

static void *take_rows(void *argument)
{
    struct rows *rows = argument;
    for (int y; (y = atomic_fetch_add(&rows->next, 1)) < rows->height;)
        rows->function(rows->job, y);
    return NULL;
}

void parallel_rows(int width, int height, row_function function, void *job)
{
    struct rows rows = {.function = function, .job = job, .height = height};
#ifdef _WIN32
    const long processors = pthread_num_processors_np();
#else
    const long processors = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    const long worthwhile = (long)width * height / PIXELS_WORTH_A_THREAD;

    // The caller is one of the threads, so all rows get done even if no other can be started.
    pthread_t helpers[MAX_THREADS];
    int count = 0;
    while (count + 1 < processors && count + 1 < worthwhile && count < MAX_THREADS &&
           pthread_create(&helpers[count], NULL, take_rows, &rows) == 0)
        count++;
    take_rows(&rows);
    while (count > 0)
        pthread_join(helpers[--count], NULL);
}

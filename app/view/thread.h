// The one thread that runs every view's engine and window.
//
// GLFW's manual wants the main thread, because macOS does. docs/architecture.md says what
// it takes to do without on X11 and Wayland.
#pragma once

#include "base/status.h"

// Does what is due between jobs, and gives how many microseconds can pass before it is next needed.
typedef double (*idle_callback)(void);

// The first retain starts the thread, and the last release stops it.
enum status thread_retain(idle_callback tend);
void thread_release(void);

// Runs a job on the thread, and waits for it. The job's failure becomes the calling thread's.
enum status thread_run(enum status (*job)(void *argument), void *argument);

// From within a job: runs a callback on the thread that is waiting for the job.
void thread_call_back(void (*callback)(void *argument), void *argument);

// Has the idle callback run soon. It does not wait.
void thread_wake(void);

// Has the thread pause when the process exits. Call this once the drivers have been loaded, so that
// the pause comes before their own exit handlers.
void thread_pause_at_exit(void);

// For the child of a fork, which has no such thread.
void thread_forget(void);

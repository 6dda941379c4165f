// Windows has no display server to lose or wait for. The program asks for NVIDIA's GPU by a symbol
// that it exports, and each of Baton's binaries has a GLFW of its own.
#include "gpu/window/glfw_owner.h"
#include "gpu/window/prime.h"
#include "gpu/window/wayland.h"
#include "gpu/window/x11.h"

// clang-format off
bool glfw_is_the_programs(void) { return false; }

void prime_begin_offload(void) {}
void prime_end_offload(void) {}

void wayland_start(void) {}
bool wayland_is_lost(void) { return false; }
void wayland_ask_for_turn(struct window *window) { (void)window; }
void wayland_await_turn(struct window *window) { (void)window; }
void wayland_forget_turn(struct window *window) { (void)window; }

void x11_start(void) {}
void x11_stop(void) {}
void x11_take_handlers(void) {}
void x11_restore_handler(void) {}
enum status x11_take_error(void) { return STATUS_OK; }
bool x11_is_lost(void) { return false; }

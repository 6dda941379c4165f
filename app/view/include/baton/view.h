// A view is a window, or an image with no window, that shows your own work.
//
//     baton_view_render     Baton draws a scene, and your pass changes it with CUDA.
//     baton_view_show       The view shows an image from your CUDA or host memory.
//     baton_view_show_grid  The view shows several, each with a range, a colour map and a caption.
//     baton_view_geometry   The view draws your points or triangles.
//     baton_view_lines      The view draws your lines.
//
// You own the loop: open a view, make frames while it is open, and close it, even after an error.
//
//     baton_view *view;
//     baton_view_result error = baton_view_open(NULL, &view);
//     while (!error && baton_view_is_open(view))
//         error = baton_view_render(view, &pass);
//     if (error)
//         your_log(baton_view_error_message());
//     if (baton_view_close(&view))
//         your_log(baton_view_error_message());
//
// examples/pass is a whole program. Link baton::view, or pkg-config's baton-view.
//
// RULES
//
// - A call that can fail returns a result, and baton_view_error_message then says why.
// - Zero a struct, and set what you need: zero is each field's default.
// - Any thread may call, and several at once, but none may still be using a view that is being
//   closed. No call changes the thread's CUDA context, handles a signal or ends the process,
//   and none prints anything but a served view's link.
// - One thread of the library's own looks after every view, so windows keep answering while you are
//   busy, other than in a pass. A call that a pass may make never waits for that thread.
// - That thread uses GLFW, so a program that uses GLFW itself can open only headless views.
// - CUDA's context is the primary one, as the runtime API, PyTorch and CuPy use.
// - Row 0 is the top.
// - Once the user has closed the window, or its display has gone, the calls that make frames
//   succeed and do nothing. (Before libX11 1.7, Xlib ends the process when its server goes.)
// - Once a view has failed, as it does after a kernel's fault, those calls give its failure. An
//   array that is too large to draw is reported once, by a later call, and the view goes on.
// - After a fork, the parent's views are closed in the child. If one had a window, the child can
//   open only headless ones. CUDA does not survive a fork, so spawn a child that is to use a GPU.

#ifndef BATON_VIEW_H
#define BATON_VIEW_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct baton_view baton_view;
struct CUstream_st; // A cudaStream_t or a CUstream points to one.

typedef enum baton_view_result {
    BATON_VIEW_OK = 0,
    BATON_VIEW_FAILED = 1,
    BATON_VIEW_INVALID_ARGUMENT = 2,
    BATON_VIEW_UNAVAILABLE = 3, // This machine, or this path, cannot do it.
    BATON_VIEW_PASS_FAILED = 4, // Your pass returned an error. The next frame can follow.
} baton_view_result;

// Says why this thread's last failed call failed. The text lasts until the thread's next call.
const char *baton_view_error_message(void);

// Sets a function for messages that are not failures, such as why a path was passed over. Any
// thread may run it. Set it before the first view opens.
void baton_view_set_log(void (*log)(const char *line));

// Opening and closing -----------------------------------------------------------------------------

enum {
    // No window. Each frame is then a sixtieth of a second of the scene.
    BATON_VIEW_HEADLESS = 1 << 0,
    BATON_VIEW_HUD = 1 << 1, // Start with the timings in sight. H shows and hides them.
    BATON_VIEW_NO_VSYNC = 1 << 2,
    BATON_VIEW_NO_SHORTCUTS = 1 << 3, // Every key but Esc is yours alone.
    // Fail on a stale frame of a scene, as `baton --verify` does. It marks five pixels' alpha,
    // which a pass must keep.
    BATON_VIEW_VERIFY = 1 << 4,
    // Log Vulkan's and OpenGL's complaints, and fail on closing if any came.
    BATON_VIEW_VALIDATE = 1 << 5,
};

typedef struct baton_view_params {
    // The default is 1280x720, or headless, the size of each image that you show.
    int width, height;
    uint32_t flags; // BATON_VIEW_*.
    const char *title;
    // "vulkan", "gl", "copy", "cpu", or with no pass, "inline". The default is the first of vulkan,
    // copy and cpu that works; with no window, it is copy or cpu until there is a scene to draw.
    // The Tab key goes to the next path that can run your work, but to inline only if named here.
    const char *path;
    // CUDA's name for a GPU, such as "cuda:1", or as `baton doctor` lists them, Vulkan's index or
    // the UUID. The default is the GPU of your first GPU array, or else your current GPU.
    const char *device;
    const char *timings, *trace; // A .csv and a .json file to write, as `baton` does.
    int in_flight;               // Frames, from 1 to 8. The default is 2.
    float fps;                   // The most frames a second. A window defaults to its screen's.
    // "PORT" or "HOST:PORT": a browser is the window, or watches a headless view. Port 0 is any
    // that is free, and the default host is loopback. Unless the view is headless, the default is
    // BATON_SERVE, whose port is the first to try. The link is printed on the standard error.
    const char *serve;
    const char
        *up;   // The world's axis that is up: "x", "y", "z", "-x", "-y" or "-z". The default is y.
    float fov; // The camera's, in degrees from top to bottom. The default is 38.

    uint64_t reserved[5];
} baton_view_params;

// `params` may be NULL. If the call fails, *out is NULL, which baton_view_close accepts.
baton_view_result baton_view_open(const baton_view_params *params, baton_view **out);

// Saves any timings, and sets *view to NULL, which it may already be. Returns the view's failure,
// if no other call has returned it. Called from a pass, it fails and leaves *view as it is, but the
// window closes after the frame.
baton_view_result baton_view_close(baton_view **view);

// False once the user has closed the window, or the view has failed. A pass may call this.
bool baton_view_is_open(const baton_view *view);

// The link to a view that is served, or else NULL. It lasts until the view is closed.
const char *baton_view_url(const baton_view *view);

// Your pass ---------------------------------------------------------------------------------------

enum {
    BATON_VIEW_COLOR = 1 << 0,
    BATON_VIEW_DEPTH = 1 << 1,
    BATON_VIEW_NORMAL = 1 << 2,
    BATON_VIEW_MOTION = 1 << 3,
};

// One of a frame's images. Its fields are 0 unless you asked for it. They are valid only during the
// pass, and for the work that the pass queues.
typedef struct baton_view_image {
    unsigned long long texture; // For tex2D: filtered and clamped, with coordinates from 0 to 1.
    unsigned long long surface; // For surf2Dread and surf2Dwrite, whose x counts bytes.
    void *pointer;              // To compact rows, if the pass's `pointers` asked for them.
    struct baton_view_memory *memory; // What `pointer` points into.
} baton_view_image;

typedef struct baton_view_frame {
    uint64_t number; // From 0, counting the calls of baton_view_render.
    double time;     // The scene's, in seconds.
    int width, height;
    int device; // CUDA's, or -1 on the host.
    struct CUstream_st *stream;

    // 4 halves: linear light, and alpha. Change it in place: through its pointer if it has one.
    baton_view_image color;
    // A float: the distance along the camera's axis, and infinity for the sky.
    baton_view_image depth;
    // 4 halves: a unit vector in the world's axes, and zero for the sky.
    baton_view_image normal;
    // 2 halves: pixels right and down, from here to where this surface was a frame ago.
    baton_view_image motion;
} baton_view_frame;

// A pass's function returns 0, or an error of your own.
typedef int (*baton_view_function)(const baton_view_frame *frame, void *user);

typedef struct baton_view_pass {
    // Queues work on frame->stream, and need not wait for it. CUDA's context is current.
    baton_view_function run;
    void *user;
    uint32_t inputs; // Which of BATON_VIEW_DEPTH, _NORMAL and _MOTION to make.
    // Which images to give as pointers too, whether or not they are in `inputs`. Each costs a copy,
    // and the colour two.
    uint32_t pointers;
    // For the cpu path, where every image is a pointer into the host's memory. Set either function,
    // or both: the view keeps to the paths that have one.
    baton_view_function run_on_host;

    uint64_t reserved[4];
} baton_view_pass;

// Makes a frame: the scene, then the pass, which may be NULL, and then the effects. It calls the
// pass on this thread, and returns before the frame is shown. It may wait for an earlier frame. On
// vulkan and gl it may also wait for this frame's CUDA work, or with no vsync, for the previous
// frame's. A pass may call only the functions here that say so.
//
// If the pass returns an error, the frame goes on as the pass has left it. A change of `inputs` or
// `pointers` makes the frame's images anew, which takes milliseconds.
baton_view_result baton_view_render(baton_view *view, const baton_view_pass *pass);

// For a pass that uses a library with a stream of its own. The call blocks until the frame's images
// are ready, and the effects will follow what the pass then queues on that stream. A pass may join
// up to 8 streams, which are in the frame's context and outlive the pass.
baton_view_result baton_view_join_stream(const baton_view_frame *frame, struct CUstream_st *stream);

// As baton_view_join_stream, for any number of streams, including those that the pass destroys.
// Once the pass has returned, the host waits for all of the context's work.
baton_view_result baton_view_join_all_streams(const baton_view_frame *frame);

// For a binding that lends a pointer out: memory that is held stays there, stale, after its frame
// and its view have gone. Hold it during the pass, and drop it once, from any thread.
void baton_view_hold_memory(struct baton_view_memory *memory);
void baton_view_drop_memory(struct baton_view_memory *memory);

// Your arrays -------------------------------------------------------------------------------------

typedef enum baton_view_type {
    BATON_VIEW_FLOAT32,
    BATON_VIEW_FLOAT16,
    BATON_VIEW_BFLOAT16,
    BATON_VIEW_FLOAT64,
    BATON_VIEW_UINT8,
    BATON_VIEW_BOOL,
    BATON_VIEW_INT32,
    BATON_VIEW_UINT32,
    BATON_VIEW_INT64,
    BATON_VIEW_UINT64,
    BATON_VIEW_INT8,
    BATON_VIEW_INT16,
    BATON_VIEW_UINT16,
} baton_view_type;

// An array in any GPU's memory or the host's: the view asks CUDA which. It needs no alignment.
//
// A host array is read before the call returns. A GPU array is read by a kernel on the stream that
// you name, and the call waits for neither that kernel nor the display. Later work on that stream
// may overwrite or free the array. A stream that is being captured into a graph is refused.
typedef struct baton_view_array {
    const void *data;
    baton_view_type type;
    int64_t shape[3];
    const int64_t *strides; // In elements, and of any sign. The default is compact, in C's order.
} baton_view_array;

enum {
    // The image is linear light, for the effects to expose and tone-map.
    BATON_VIEW_LINEAR = 1 << 0,
    BATON_VIEW_WAIT = 1 << 1, // Return only once the arrays have been read.
    // Fail if CUDA does not know the memory, as in a build without it. Such memory is otherwise
    // taken for the host's.
    BATON_VIEW_ON_GPU = 1 << 2,
};

// Shows an image of height x width x 1, 3 or 4 channels, fitted to the view, and in a window laid
// over black. Its numbers are sRGB, over their type's default range. If images come faster than the
// screen takes them, the newest is shown. A pass may call this.
baton_view_result baton_view_show(baton_view *view, const baton_view_array *image,
                                  struct CUstream_st *stream, uint32_t flags);

// How numbers become colours. NaN and infinity are magenta.
//
// The default range is 0 to 1 for floats and bools, 0 to 65535 for uint16, and 0 to 255 for other
// integers. With one channel, though, integers other than uint8 and uint16 get an automatic range.
// If the default clips over a quarter of an image, the window and the log say so. Alpha keeps the
// default range.
typedef struct baton_view_scale {
    double low, high; // What is shown as black and as white, or as a colour map's two ends.
    bool is_auto;     // Use each image's own finite extremes as `low` and `high`.
    // For one channel that is not linear: "gray", "viridis", "turbo", "coolwarm", whose automatic
    // range is centred on 0, or "labels", which gives each integer a colour and has no range.
    const char *colormap;

    uint64_t reserved[4];
} baton_view_scale;

// One image of a grid, or a batch, which takes only one kernel.
typedef struct baton_view_picture {
    baton_view_array array;
    struct CUstream_st *stream;
    int64_t count, stride; // Of a batch: how many images, and how many elements apart.
    baton_view_scale scale;
    const char *caption; // UTF-8. Only a window shows it.
    uint32_t flags;      // BATON_VIEW_ON_GPU, for this picture alone.

    uint64_t reserved[4];
} baton_view_picture;

// As baton_view_show, for up to 4096 images of any sizes, on the host and on one GPU. Each is
// fitted to a cell of a grid. A pass may call this.
baton_view_result baton_view_show_grid(baton_view *view, const baton_view_picture *pictures,
                                       int count, uint32_t flags);

// A shape. Its arrays may be on the host and on one GPU. The positions and the colours may also
// have three dimensions, as H x W x 3 does; otherwise leave the third size at 0.
typedef struct baton_view_shapes {
    // N x 2, 3 or 4, of any type. A missing z is 0, and a fourth number is not used. A point that
    // is not finite is left out.
    baton_view_array positions;
    // Optional: N x 1, 3 or 4, as an image's are, or one row for all. Alpha is not used.
    baton_view_array colors;
    // Optional: M x 3 integers. With triangles the shape is a mesh, and without them, points. A
    // triangle with an index out of range is left out.
    baton_view_array triangles;
    float point_size;              // Also a line's width. In pixels, up to 64. The default is 2.
    const baton_view_scale *scale; // Optional: of the colours.
    const char *name;              // A shape replaces any of the same name. The default is "".

    uint64_t reserved[2];
} baton_view_shapes;

// Puts the shape in the scene. The scene then appears unasked, as a shown image does, or with the
// next render if the last frame had a pass. A view has up to 64 shapes, with names of up to 95
// bytes. The camera frames the bulk of the shapes until you or the user move it. A pass may call
// this, baton_view_lines and baton_view_remove.
baton_view_result baton_view_geometry(baton_view *view, const baton_view_shapes *shapes,
                                      struct CUstream_st *stream, uint32_t flags);
// As baton_view_geometry, for lines, which have no triangles. `edges` is M x 2 integers, and with
// NULL, the lines join the positions in order.
baton_view_result baton_view_lines(baton_view *view, const baton_view_shapes *shapes,
                                   const baton_view_array *edges, struct CUstream_st *stream,
                                   uint32_t flags);
// Removes the shape of that name, if there is one. Removing the last shape leaves the scene empty.
baton_view_result baton_view_remove(baton_view *view, const char *name);

// For a loop of images or geometry: waits until the last array has been read, and until the screen
// is ready for another. With no window, only `fps` sets a pace.
baton_view_result baton_view_pace(baton_view *view);

// How long baton_view_pace or baton_view_render would now wait for its turn. This is for a binding
// whose own sleep can be interrupted.
double baton_view_seconds_to_turn(baton_view *view);

// The last frame ----------------------------------------------------------------------------------

typedef struct baton_view_pixels {
    int width, height;
    // Compact rows, in sRGB. They last until the view's next read, save or close.
    const uint8_t *rgba;
} baton_view_pixels;

// Both calls wait for the last frame that was asked for, and give it as if nobody were looking:
// with no HUD, text, control, caption, colour bar or zoom, and with the ranges that you gave.
baton_view_result baton_view_read(baton_view *view, baton_view_pixels *out);
baton_view_result baton_view_save(baton_view *view, const char *png_file);

// Input and settings ------------------------------------------------------------------------------

// Any other key is its character, in lower case.
enum {
    BATON_VIEW_KEY_ESCAPE = 27,
    BATON_VIEW_KEY_LEFT = 256,
    BATON_VIEW_KEY_RIGHT,
    BATON_VIEW_KEY_UP,
    BATON_VIEW_KEY_DOWN,
    BATON_VIEW_KEY_F1,
    BATON_VIEW_KEY_ROOM = 320,
};

// The camera orbits its target. A positive yaw moves the eye to its right, and a positive pitch
// moves it up. With both 0, it looks along -z if x, y or -x is up, along +z for -y, +y for z, and
// -y for -z.
typedef struct baton_view_camera {
    double yaw, pitch; // Radians.
    double distance;
    double target[3];
} baton_view_camera;

// A pixel of one of the images that are shown.
typedef struct baton_view_pixel {
    bool is_there; // Otherwise the rest is 0.
    int image;     // From 0, in a grid.
    int x, y;
} baton_view_pixel;

typedef struct baton_view_state {
    const char *path; // The path that is running. The string is static.
    int device;       // CUDA's on that path, or -1.
    int width, height;
    uint64_t frames;       // How many have been made, repaints included.
    uint64_t arrays_drawn; // How many new images and shapes have reached a frame.

    double mouse_x, mouse_y; // In the frame's pixels.
    bool buttons[3];         // Left, right and middle.
    bool keys_down[BATON_VIEW_KEY_ROOM];
    uint8_t key_presses[BATON_VIEW_KEY_ROOM]; // Counts, which wrap, so that no tap is missed.

    baton_view_camera camera;
    // Rows, for column vectors, as OpenGL has them: the camera looks along -z, with y up.
    double world_to_camera[4][4], projection[4][4];
    double eye[3];

    baton_view_pixel pixel; // Under the pointer.

    uint64_t reserved[6];
} baton_view_state;

// This call never waits. A pass may call it, and gets its own frame's camera.
baton_view_state baton_view_get_state(const baton_view *view);

// For a renderer of your own. Both matrices use OpenCV's axes: x is right, y down and z ahead.
typedef struct baton_view_pose {
    double intrinsics[3][3]; // In the frame's pixels, with a pixel's centre at + 0.5.
    double camera_to_world[4][4];
} baton_view_pose;

baton_view_pose baton_view_pose_of(const baton_view_state *state);

// Waits for any framing that the latest geometry calls for, so that the state has its camera. If no
// framing is to come, the call returns at once.
baton_view_result baton_view_await_framing(baton_view *view);

// Both calls stop the camera from framing the geometry. baton_view_set_camera with NULL frames the
// geometry again, or if there is none, puts the camera back where it started.
baton_view_result baton_view_set_camera(baton_view *view, const baton_view_camera *camera);
baton_view_result baton_view_look_at(baton_view *view, const double eye[3], const double target[3]);

// What a drag and the wheel move: "image", "camera" or "none". By default they move both, until
// baton_view_set_camera leaves them only the camera. A pass may call this.
baton_view_result baton_view_set_drag(baton_view *view, const char *what);

typedef enum baton_view_event_kind {
    BATON_VIEW_EVENT_KEY,
    BATON_VIEW_EVENT_CLICK,
    BATON_VIEW_EVENT_WHEEL,
} baton_view_event_kind;

enum {
    BATON_VIEW_SHIFT = 1 << 0,
    BATON_VIEW_CTRL = 1 << 1,
    BATON_VIEW_ALT = 1 << 2,
    BATON_VIEW_SUPER = 1 << 3,
};

typedef struct baton_view_event {
    baton_view_event_kind kind;
    // A button is "left", "right" or "middle". A key is what it types, in UTF-8, such as "+" or
    // "A", or with Ctrl or Alt, what is on its cap. The rest are "space", "enter", "tab", "escape",
    // "backspace", "insert", "delete", "home", "end", "pageup", "pagedown", "left", "right", "up",
    // "down", "shift", "ctrl", "alt", "super", and "f1" to "f25". A key that is held repeats.
    char name[16];
    uint32_t modifiers;      // BATON_VIEW_SHIFT and the others.
    double x, y;             // Where the pointer was, in the frame's pixels,
    baton_view_pixel pixel;  // and what was under it.
    double wheel_x, wheel_y; // In notches. A turn away from the user is positive.

    uint64_t reserved[4];
} baton_view_event;

// Takes the oldest press of a key or a button, or turn of the wheel, and gives false if there is
// none. The latest 256 are kept. A click on a control is no event. A pass may call this.
bool baton_view_next_event(baton_view *view, baton_view_event *out);

// A zeroed struct means no effects. The built-in scene and linear images start with auto exposure,
// a bloom of 0.04 and "neutral", and geometry with none. The effects do not apply to images that
// are not linear.
typedef struct baton_view_effects {
    bool auto_exposure;
    float exposure;      // In stops, if it is not automatic.
    float bloom;         // From 0 to 1.
    const char *tonemap; // "neutral", "aces", "agx", "reinhard" or "none".

    uint64_t reserved[8];
} baton_view_effects;

baton_view_result baton_view_set_effects(baton_view *view, const baton_view_effects *effects);

// Text and controls -------------------------------------------------------------------------------
//
// Text and controls appear in a window, over images or a scene. The calls below never wait, and a
// pass may make them. Text is UTF-8.

// The status text shows up to 8 lines, once it is wrapped. NULL or "" clears the text, or brings
// back the default title.
baton_view_result baton_view_set_text(baton_view *view, const char *text);
baton_view_result baton_view_set_title(baton_view *view, const char *title);

// The first call with a name makes the control, and starts it at *value. Every call sets *value to
// its state. A view has up to 32 controls, with names of up to 95 bytes.
baton_view_result baton_view_slider(baton_view *view, const char *name, double low, double high,
                                    double *value);
baton_view_result baton_view_integer_slider(baton_view *view, const char *name, int64_t low,
                                            int64_t high, int64_t *value);
baton_view_result baton_view_checkbox(baton_view *view, const char *name, bool *value);
// *is_clicked is true once for each click.
baton_view_result baton_view_button(baton_view *view, const char *name, bool *is_clicked);

#ifdef __cplusplus
}
#endif

#endif

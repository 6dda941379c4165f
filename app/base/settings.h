// What the engine is asked to do. The command line, the keys and the benchmark all use these types.
#pragma once

#include "base/extent.h"
#include "base/pass.h"
#include "base/sharing.h"
#include "base/text.h"
#include "base/times.h"
#include "effects.h"

#define DEFAULT_BLOOM 0.04f
#define DEFAULT_IN_FLIGHT 2

// In the order of their number keys.
enum path_id {
    PATH_VULKAN,
    PATH_GL,
    PATH_INLINE,
    PATH_COPY,
    PATH_CPU,
    PATH_COUNT,
    PATH_AUTO = PATH_COUNT, // The first that works.
    PATH_SHADER,            // Only as the benchmark's floor.
    PATH_ID_COUNT,
};

enum present_choice {
    PRESENT_AUTO,
    PRESENT_SWAPCHAIN,
    PRESENT_OPENGL,
    PRESENT_READBACK,
};

// What a frame is of. SOURCE_IMAGE is a finished image, and SOURCE_LIGHT is an image of light for
// the effects to work on. Neither has a render stage.
enum source_id {
    SOURCE_SCENE,
    SOURCE_IMAGE,
    SOURCE_LIGHT,
};

// What is fixed once the engine has opened.
struct setup {
    const char *device; // As --device takes it, or NULL for the best.
    bool ignores_cuda;  // No path will use CUDA, so the choice of GPU leaves it out.
    // Merely enabling the inline path's Vulkan extension has broken other CUDA libraries in the
    // same process. So the extension is enabled only with this flag, or when the engine opens on
    // that path.
    bool may_switch_to_inline;
    enum present_choice present;
    enum timing timing;
    bool verify, validate, numa;
    bool has_paced_screen; // A browser is the screen, so vsync has a meaning with no window.
};

// What can change between any two frames. What it points to must last until the next change.
struct settings {
    enum path_id path;
    struct extent size;
    enum source_id source;
    bool composes_on_host; // On any path, the host composes an image, with no CUDA context.
    // NULL for the built-in scene. A new picture is known by its address, and the engine numbers
    // it.
    const struct picture *picture;
    uint32_t picture_number;
    // Unless it is 0, the scene is each frame's geometry, of up to this many bytes.
    size_t geometry_room;
    uint32_t render_load_steps; // For the benchmark's heavy frame. 0 is none.
    struct pass_needs pass;
    struct effects effects;
    struct sharing sharing;
    uint32_t in_flight, lag;
    bool vsync;
    bool shares_context; // A view's caller runs its kernels in the same CUDA context.
};

// The set of images that a slot needs.
static inline uint32_t settings_images(const struct settings *settings)
{
    return plan_images(&settings->effects) | settings->pass.aux_images;
}

static inline bool path_shares_buffers(enum path_id path)
{
    return path == PATH_VULKAN || path == PATH_GL;
}

// Code that is not the program's own may fault, or never end.
static inline bool settings_run_users_code(const struct settings *settings)
{
    return pass_exists(&settings->pass) || settings->effects.kernel.version > 0 ||
           settings->shares_context;
}

// Whether the settings are the same apart from the path, so that their figures can be compared.
bool settings_are_comparable(const struct settings *a, const struct settings *b);

// Fails if there is no room for the frames in flight, or one setting rules out another.
enum status settings_check(const struct settings *settings);

// default_effects is for scene light, and plain_effects is for a finished picture.
extern const struct effects default_effects, plain_effects;

// Which effects the user has set, of those in which default_effects and plain_effects differ.
struct chosen_effects {
    bool exposure, bloom, tonemap;
};

// A set has a bit for each of an enum's values.
static inline bool set_has(uint32_t set, uint32_t value)
{
    return set >> value & 1;
}

// Indexed by the enums, and ending in NULL.
extern const char *const path_names[];
extern const char *const policy_names[];
extern const char *const memory_names[];
extern const char *const present_names[];
extern const char *const blur_names[];
extern const char *const tonemap_names[];

// The settings as text, in the form that --blur and --isolate take.
struct phrase blur_text(const struct effects *effects);
struct phrase policy_text(const struct sharing *sharing);

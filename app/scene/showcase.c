#include "scene/showcase.h"

#include <assert.h>

#include <cglm/cglm.h>

_Static_assert(IMAGE_INPUT == INPUT && IMAGE_DEPTH == DEPTH && IMAGE_NORMAL == NORMAL &&
                   IMAGE_MOTION == MOTION,
               "the shaders number the images alike");

#define TURN (2 * GLM_PIf)

// Every motion repeats within this time, so the clock can wrap before a float grows coarse.
#define LOOP_SECONDS 120

#define ISLAND_RINGS 10
#define COLUMN_RADIUS 0.36f
#define TRAIL_BEADS 16

static const vec3 lamp_colours[SHOWCASE_LIGHTS] = {
    {0.02f, 0.45f, 1.0f}, {1.0f, 0.03f, 0.25f}, {1.0f, 0.30f, 0.02f},
    {0.03f, 0.8f, 0.30f}, {0.25f, 0.08f, 1.0f},
};

// Instances of one mesh must be added one after another.
static struct showcase_instance *add(struct showcase *showcase, enum mesh mesh, vec3 position,
                                     float scale)
{
    assert(showcase->instance_count < SHOWCASE_MAX_INSTANCES - 1); // The last index means none.
    if (showcase->instance_ranges[mesh].count++ == 0)
        showcase->instance_ranges[mesh].first = showcase->instance_count;
    struct showcase_instance *instance = &showcase->instances[showcase->instance_count++];
    glm_translate_make(instance->transform, position);
    glm_scale_uni(instance->transform, scale);
    return instance;
}

// From 0 to 1, and always the same for a cell.
static float cell_noise(int q, int r)
{
    uint32_t hash = (uint32_t)q * 0x9e3779b1u + (uint32_t)r * 0x85ebca77u;
    hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
    return (float)(hash >> 16) / 65535;
}

static float column_height(float distance, float noise, float loop)
{
    const float mound = 1.15f * (1 - glm_smoothstep(0.5f, 7.0f, distance));
    const float ripple = 0.2f * sinf(1.7f * distance - 24 * loop);
    return mound + ripple + 0.42f * noise * noise - 0.1f;
}

// q and r are the axes of the hexagonal grid. A column is left out if it is under the floor at
// `culled_at`, so that two moments can have the same instances.
static void add_column(struct showcase *showcase, int q, int r, float loop, float culled_at)
{
    const float spacing = COLUMN_RADIUS * 1.05f;
    const float x = spacing * sqrtf(3) * ((float)q + (float)r / 2);
    const float z = spacing * 1.5f * (float)r;
    const float noise = cell_noise(q, r);
    const float height = column_height(hypotf(x, z), noise, loop);
    if ((culled_at == loop ? height : column_height(hypotf(x, z), noise, culled_at)) <= 0)
        return;

    const float shade = 0.10f + 0.14f * cell_noise(r, q);
    add(showcase, MESH_COLUMN, (vec3){x, height, z}, COLUMN_RADIUS)->material = (struct material){
        .colour = {shade, shade * 1.03f, shade * 1.15f},
        .roughness = 0.3f + 0.2f * noise,
    };
}

static void add_island(struct showcase *showcase, float loop, float culled_at)
{
    for (int q = -ISLAND_RINGS; q <= ISLAND_RINGS; q++) {
        for (int r = -ISLAND_RINGS; r <= ISLAND_RINGS; r++) {
            if (q * q + q * r + r * r <= ISLAND_RINGS * ISLAND_RINGS)
                add_column(showcase, q, r, loop, culled_at);
        }
    }
}

static void add_knot(struct showcase *showcase, float loop)
{
    struct showcase_instance *knot =
        add(showcase, MESH_KNOT, (vec3){0, 3.75f + 0.1f * sinf(15 * loop), 0}, 1.15f);
    glm_rotate_y(knot->transform, 0.45f + 5 * loop, knot->transform);
    knot->material =
        (struct material){.colour = {1.0f, 0.70f, 0.28f}, .metalness = 1, .roughness = 0.27f};
}

// Where a lamp is, or was when it was `behind` radians further back on its track.
static void lamp_position(int lamp, float loop, float behind, vec3 out)
{
    const float place = (float)lamp * TURN / SHOWCASE_LIGHTS;
    const float angle = place + 0.35f + 13 * loop - behind;
    const float radius = 4.3f + 0.7f * sinf(2 * place + 1);
    const float height = 2.9f + 1.2f * sinf(angle + 2 * place - 1.2f);
    glm_vec3_copy((vec3){radius * sinf(angle), height, radius * cosf(angle)}, out);
}

static struct material glowing(int lamp, float brightness)
{
    const float *colour = lamp_colours[lamp];
    return (struct material){
        .emission = {colour[0] * brightness, colour[1] * brightness, colour[2] * brightness},
        .roughness = 1,
    };
}

static void add_baton(struct showcase *showcase, int lamp, float loop)
{
    vec3 position, heading;
    lamp_position(lamp, loop, 0, position);
    lamp_position(lamp, loop, -0.01f, heading);
    glm_vec3_sub(heading, position, heading);
    glm_vec3_normalize(heading);
    versor aim = {heading[2], 0, -heading[0], 1 + heading[1]}; // The turn from straight up.
    glm_quat_normalize(aim);

    struct showcase_instance *baton = add(showcase, MESH_BATON, position, 0.1f);
    glm_quat_rotate(baton->transform, aim, baton->transform);
    baton->material = glowing(lamp, 9);

    glm_vec4(position, 1, showcase->view.lights[lamp].position);
    glm_vec4(glowing(lamp, 10).emission, 0, showcase->view.lights[lamp].intensity);
}

static void add_trail(struct showcase *showcase, int lamp, float loop)
{
    for (int bead = 0; bead < TRAIL_BEADS; bead++) {
        const float life = 1 - (float)bead / TRAIL_BEADS;
        vec3 position;
        lamp_position(lamp, loop, 0.18f + 0.045f * (float)bead, position);
        add(showcase, MESH_BEAD, position, 0.015f + 0.055f * life)->material =
            glowing(lamp, 0.3f + 3 * life * life);
    }
}

static void aim_camera(const struct camera *camera, struct extent size, vec3 eye, mat4 to_clip)
{
    const struct camera_pose pose = camera_pose(camera);
    vec3 ahead, up;
    for (int i = 0; i < 3; i++) {
        eye[i] = (float)pose.eye[i];
        ahead[i] = (float)-pose.back[i];
        up[i] = (float)pose.up[i];
    }

    // Into Vulkan's clip space, where y runs down and depth from 0 to 1.
    const float focal = (float)pose.focal_length, nearest = 1, farthest = 100;
    const float depth = farthest / (nearest - farthest);
    mat4 projection = {
        {focal * (float)size.height / (float)size.width, 0, 0, 0},
        {0, -focal, 0, 0},
        {0, 0, depth, -1},
        {0, 0, depth * nearest, 0},
    };
    mat4 look;
    glm_look(eye, ahead, up, look);
    glm_mat4_mul(projection, look, to_clip);
}

static float loop_at(double seconds)
{
    return (float)fmod(seconds / LOOP_SECONDS, 1) * TURN;
}

static void add_all(struct showcase *showcase, float loop, float culled_at)
{
    showcase->instance_count = 0;
    for (int mesh = 0; mesh < MESH_COUNT; mesh++)
        showcase->instance_ranges[mesh].count = 0;

    add_island(showcase, loop, culled_at);
    add_knot(showcase, loop);
    for (int lamp = 0; lamp < SHOWCASE_LIGHTS; lamp++)
        add_baton(showcase, lamp, loop);
    for (int lamp = 0; lamp < SHOWCASE_LIGHTS; lamp++)
        add_trail(showcase, lamp, loop);
}

void showcase_pose(struct showcase *showcase, const struct frame *frame)
{
    struct showcase_view *view = &showcase->view;
    const float loop = loop_at(frame->seconds);
    add_all(showcase, loop, loop);
    aim_camera(&frame->previous_camera, frame->size, view->eye, view->previous_to_clip);
    aim_camera(&frame->camera, frame->size, view->eye, view->to_clip);
    glm_mat4_inv(view->to_clip, view->from_clip);
    view->ripple_phase = 40 * loop;
}

void showcase_find_moves(const struct showcase *showcase, const struct frame *frame,
                         struct showcase_moves *out)
{
    add_all(&out->before, loop_at(frame->previous_seconds), loop_at(frame->seconds));
    for (uint32_t i = 0; i < showcase->instance_count; i++) {
        mat4 undone;
        glm_mat4_inv((vec4 *)showcase->instances[i].transform, undone);
        glm_mat4_mul(out->before.instances[i].transform, undone, out->moves[i]);
    }
}

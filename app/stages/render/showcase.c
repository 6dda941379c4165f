// Draws the built-in scene in two steps: the meshes are rasterised into a small G-buffer, and a
// compute shader lights it.
#include "scene/showcase.h"

#include "stages/render/renderer.h"

#include "aux_image_1.shader.h"
#include "aux_image_4.shader.h"
#include "lighting_1.shader.h"
#include "lighting_4.shader.h"
#include "showcase_frag.shader.h"
#include "showcase_vert.shader.h"

enum shader_id {
    RASTER,
    LIGHTING,
    AUX_IMAGE,
};

enum resource_id {
    VERTICES,
    INDICES,
    VIEW,
    INSTANCES,
    MOVES,
    SURFACES,
    DEPTHS,
};

// Frames are drawn one after another on one queue, so they share this struct and its resources.
struct showcase_source {
    struct source base;
    struct meshes meshes;
    struct showcase showcase;
    struct showcase_moves moves;
    uint32_t samples;
};

static const VkVertexInputAttributeDescription attributes[] = {
    {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(struct vertex, position)},
    {1, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(struct vertex, normal)},
};

// With four samples a pixel, a software renderer would slow to a crawl.
static bool can_have_four_samples(const struct gpu *gpu)
{
    if (!gpu) {
        GLint most = 0;
        glGetIntegerv(GL_MAX_INTEGER_SAMPLES, &most);
        return most >= 4 && !gl_is_software();
    }
    const VkSampleCountFlags supported =
        gpu->adapter.driver.framebufferIntegerColorSampleCounts &
        gpu->adapter.properties.limits.sampledImageIntegerSampleCounts;
    return supported & VK_SAMPLE_COUNT_4_BIT && !adapter_is_software(&gpu->adapter);
}

static enum status create_buffers(struct showcase_source *source, const struct gpu *gpu)
{
    const struct meshes *meshes = &source->meshes;
    struct resource *own = source->base.resources;
    TRY(resource_create_buffer(gpu, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, meshes->vertices,
                               sizeof meshes->vertices, &own[VERTICES]));
    TRY(resource_create_buffer(gpu, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, meshes->indices,
                               sizeof meshes->indices, &own[INDICES]));
    TRY(resource_create_buffer(gpu, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, NULL,
                               sizeof source->showcase.view, &own[VIEW]));
    TRY(resource_create_buffer(gpu, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, NULL,
                               sizeof source->showcase.instances, &own[INSTANCES]));
    return resource_create_buffer(gpu, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, NULL,
                                  sizeof source->moves.moves, &own[MOVES]);
}

static GLuint create_vertex_array(const struct resource *own)
{
    GLuint array = 0;
    glCreateVertexArrays(1, &array);
    glVertexArrayVertexBuffer(array, 0, own[VERTICES].gl_buffer, 0, sizeof(struct vertex));
    glVertexArrayElementBuffer(array, own[INDICES].gl_buffer);
    for (GLuint i = 0; i < COUNT_OF(attributes); i++) {
        glEnableVertexArrayAttrib(array, i);
        glVertexArrayAttribFormat(array, i, 3, GL_FLOAT, GL_FALSE, attributes[i].offset);
        glVertexArrayAttribBinding(array, i, 0);
    }
    return array;
}

static enum status start(struct source *base)
{
    struct showcase_source *source = (struct showcase_source *)base;
    const struct gpu *gpu = base->gpu;
    const bool has_four = can_have_four_samples(gpu);
    source->samples = has_four ? 4 : 1;
    meshes_build(&source->meshes);
    TRY(create_buffers(source, gpu));
    if (!gpu)
        base->vertex_array = create_vertex_array(base->resources);

    const VkVertexInputBindingDescription stream = {.stride = sizeof(struct vertex)};
    const struct raster_params raster = {
        .vertex_shader = SHADER_CODE(showcase_vert),
        .vertices.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertices.vertexBindingDescriptionCount = 1,
        .vertices.pVertexBindingDescriptions = &stream,
        .vertices.vertexAttributeDescriptionCount = COUNT_OF(attributes),
        .vertices.pVertexAttributeDescriptions = attributes,
        .samples = source->samples,
    };
    // The rasteriser takes the first two bindings, and the others all five.
    struct pipeline_interface interface = {
        {BINDS_UNIFORMS, BINDS_BUFFER, BINDS_TEXTURE, BINDS_TEXTURE, BINDS_TARGET},
        .binding_count = 2};
    TRY(shader_create(gpu, SHADER_CODE(showcase_frag), interface, &raster, &base->shaders[RASTER]));
    interface.binding_count = 5;
    TRY(shader_create(gpu, has_four ? SHADER_CODE(lighting_4) : SHADER_CODE(lighting_1), interface,
                      NULL, &base->shaders[LIGHTING]));
    interface.constant_bytes = sizeof(uint32_t);
    return shader_create(gpu, has_four ? SHADER_CODE(aux_image_4) : SHADER_CODE(aux_image_1),
                         interface, NULL, &base->shaders[AUX_IMAGE]);
}

static enum status resize(struct source *base, struct extent size)
{
    const struct gpu_image_params params = {"surfaces", size, .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
                                            .samples = ((struct showcase_source *)base)->samples};
    return g_buffer_create(base->gpu, params, &base->resources[SURFACES], &base->resources[DEPTHS]);
}

static void upload_pose(struct showcase_source *source, VkCommandBuffer commands,
                        const struct frame *frame)
{
    const struct showcase *showcase = &source->showcase;
    const struct resource *own = source->base.resources;
    _Static_assert(sizeof showcase->instances <= 65536, "the most that vkCmdUpdateBuffer takes");
    record_barrier(commands, USE_ANY, USE_COPY_TARGET); // After the previous frame's shaders.
    resource_update(&own[VIEW], commands, &showcase->view, sizeof showcase->view);
    resource_update(&own[INSTANCES], commands, showcase->instances,
                    showcase->instance_count * sizeof *showcase->instances);
    if (set_has(frame->images, MOTION)) {
        showcase_find_moves(showcase, frame, &source->moves);
        resource_update(&own[MOVES], commands, source->moves.moves, sizeof source->moves.moves);
    }
    record_barrier(commands, USE_COPY_TARGET, USE_SHADER_READ);
}

static void bind_vertices(const struct showcase_source *source, VkCommandBuffer commands)
{
    const struct resource *own = source->base.resources;
    if (commands) {
        vkCmdBindVertexBuffers(commands, 0, 1, &own[VERTICES].buffer.handle, &(VkDeviceSize){0});
        vkCmdBindIndexBuffer(commands, own[INDICES].buffer.handle, 0, VK_INDEX_TYPE_UINT16);
    } else {
        glEnable(GL_CULL_FACE);
        glEnable(GL_CLIP_DISTANCE0);
        glBindVertexArray(source->base.vertex_array);
    }
}

static void draw_meshes(const struct showcase_source *source, VkCommandBuffer commands,
                        bool mirrored)
{
    if (commands)
        vkCmdSetFrontFaceEXT(commands,
                             mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE);
    else // OpenGL takes row 0 for the bottom, so to it every triangle winds the other way.
        glFrontFace(mirrored ? GL_CCW : GL_CW);
    for (int mesh = 0; mesh < MESH_COUNT; mesh++) {
        const struct range indices = source->meshes.index_ranges[mesh];
        struct range instances = source->showcase.instance_ranges[mesh];
        instances.first += mirrored ? SHOWCASE_MAX_INSTANCES : 0;
        if (commands) {
            vkCmdDrawIndexed(commands, indices.count, instances.count, indices.first, 0,
                             instances.first);
        } else {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): it is an offset into the bound buffer.
            const void *first = (void *)(indices.first * sizeof(uint16_t));
            glUniform1ui(OPENGL_FIRST_INSTANCE_LOCATION, instances.first);
            glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)indices.count, GL_UNSIGNED_SHORT, first,
                                    (GLsizei)instances.count);
        }
    }
}

static void draw(struct source *base, const struct frame *frame, struct render_target target)
{
    struct showcase_source *source = (struct showcase_source *)base;
    const struct resource *own = base->resources;
    VkCommandBuffer commands = target.commands;
    struct resource bound[] = {own[VIEW], own[INSTANCES], own[SURFACES], own[DEPTHS],
                               target_image(target, INPUT)};
    showcase_pose(&source->showcase, frame);
    upload_pose(source, commands, frame);

    g_buffer_begin(commands, &own[SURFACES], &own[DEPTHS], frame->size);
    shader_bind(&base->shaders[RASTER], commands, bound, NULL);
    bind_vertices(source, commands);
    draw_meshes(source, commands, false);
    draw_meshes(source, commands, true);
    g_buffer_end(commands, &own[SURFACES], USE_SHADER_READ);
    record_transition(commands, own[DEPTHS].image.handle, USE_DEPTH_ATTACHMENT, USE_SHADER_READ);
    shader_dispatch(&base->shaders[LIGHTING], commands, bound, NULL, frame->size);

    bound[1] = own[MOVES];
    FOR_EACH_IMAGE (i, frame->images & PLAN_AUX_IMAGES) {
        bound[4] = target_image(target, i);
        shader_dispatch(&base->shaders[AUX_IMAGE], commands, bound, &i, frame->size);
    }
}

const struct source_type showcase_source = {sizeof(struct showcase_source), start, draw, resize};

#include "scene/meshes.h"

#include <assert.h>

#include <cglm/vec3.h>

#define TURN (2 * GLM_PIf)

// Every shape is a bent sheet. u runs around it and v along it, both from 0 to 1.
typedef struct vertex (*sheet_function)(float u, float v, int part);

static void add_sheet(struct meshes *meshes, sheet_function sheet, int part, uint32_t columns,
                      uint32_t rows)
{
    const uint32_t first = meshes->vertex_count;
    const uint32_t stride = columns + 1;
    assert(first + stride * (rows + 1) <= MAX_VERTICES);
    for (uint32_t row = 0; row <= rows; row++) {
        for (uint32_t column = 0; column <= columns; column++)
            meshes->vertices[meshes->vertex_count++] =
                sheet((float)column / (float)columns, (float)row / (float)rows, part);
    }

    const uint32_t corners[6] = {0, 1, stride, stride, 1, stride + 1};
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            for (int i = 0; i < 6; i++)
                meshes->indices[meshes->index_count++] =
                    (uint16_t)(first + row * stride + column + corners[i]);
        }
    }
}

// A point on a shape's outline, from the bottom up.
struct outline {
    float radius, height;
    float tilt; // Of the normal, upwards from level.
};

// Spins an outline about y. A flat face keeps one `normal_angle` across its width.
static struct vertex spun(struct outline point, float angle, float normal_angle)
{
    return (struct vertex){
        .position = {point.radius * sinf(angle), point.height, point.radius * cosf(angle)},
        .normal = {cosf(point.tilt) * sinf(normal_angle), sinf(point.tilt),
                   cosf(point.tilt) * cosf(normal_angle)},
    };
}

// Rows: the side, a rounded edge to catch the light, and the top.
static struct vertex column_face(float u, float v, int face)
{
    static const struct outline outline[] = {
        {1, -9, 0}, {1, -0.1f, 0}, {0.88f, 0, GLM_PI_2f}, {0, 0, GLM_PI_2f}};
    return spun(outline[lroundf(v * 3)], ((float)face + u) * TURN / 6,
                ((float)face + 0.5f) * TURN / 6);
}

static struct vertex bead(float u, float v, int part)
{
    (void)part;
    const float tilt = (v - 0.5f) * GLM_PIf;
    return spun((struct outline){cosf(tilt), sinf(tilt), tilt}, u * TURN, u * TURN);
}

// A sphere, pulled apart at its equator.
static struct vertex baton(float u, float v, int part)
{
    struct vertex vertex = bead(u, v, part);
    vertex.position[1] += v < 0.5f ? -5.0f : 5.0f;
    return vertex;
}

// A (2, 3) torus knot: a trefoil, standing upright.
static void knot_centre(float v, vec3 out)
{
    const float radius = 1 + 0.38f * cosf(3 * v * TURN);
    glm_vec3_copy(
        (vec3){radius * sinf(2 * v * TURN), radius * cosf(2 * v * TURN), 0.5f * sinf(3 * v * TURN)},
        out);
}

static struct vertex knot(float u, float v, int part)
{
    (void)part;
    struct vertex vertex;
    vec3 along, side, front;
    knot_centre(v, vertex.position);
    knot_centre(v + 1e-3f, along);
    glm_vec3_sub(along, vertex.position, along);
    glm_vec3_crossn(along, (vec3){0, 0, 1}, side);
    glm_vec3_crossn(along, side, front);

    glm_vec3_scale(side, cosf(u * TURN), vertex.normal);
    glm_vec3_muladds(front, sinf(u * TURN), vertex.normal);
    glm_vec3_muladds(vertex.normal, 0.24f, vertex.position);
    return vertex;
}

void meshes_build(struct meshes *meshes)
{
    static const struct {
        sheet_function sheet;
        int parts;
        uint32_t columns, rows;
    } shapes[MESH_COUNT] = {
        [MESH_COLUMN] = {column_face, 6, 1, 3},
        [MESH_KNOT] = {knot, 1, 18, 160},
        [MESH_BATON] = {baton, 1, 12, 9},
        [MESH_BEAD] = {bead, 1, 8, 5},
    };
    for (int mesh = 0; mesh < MESH_COUNT; mesh++) {
        const uint32_t first = meshes->index_count;
        for (int part = 0; part < shapes[mesh].parts; part++)
            add_sheet(meshes, shapes[mesh].sheet, part, shapes[mesh].columns, shapes[mesh].rows);
        meshes->index_ranges[mesh] = (struct range){first, meshes->index_count - first};
    }
}

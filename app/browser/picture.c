#include "browser/picture.h"

#include "base/clock.h"
#include "reference/host_arrays.h"

enum status posted_frame_set_overlay(struct posted_frame *frame, const struct overlay *overlay)
{
    struct overlay *own = &frame->overlay;
    if (overlay && overlay->version == own->version)
        return STATUS_OK;
    *own = (struct overlay){0};
    if (!overlay)
        return STATUS_OK;
    const size_t bytes = overlay->pixel_count * sizeof *overlay->pixels;
    TRY(block_fit(&frame->overlay_pixels, ON_HOST, bytes));
    *own = *overlay;
    own->pixels = memcpy(frame->overlay_pixels->address, overlay->pixels, bytes);
    return STATUS_OK;
}

void posted_frame_destroy(struct posted_frame *frame)
{
    block_drop(&frame->pixels);
    block_drop(&frame->overlay_pixels);
}

// Blends the patch over the frame, as shaders/overlay.comp does.
static void lay_patch(const struct posted_frame *frame, const struct overlay_patch *patch)
{
    const int width = (int)frame->size.width, height = (int)frame->size.height;
    const uint8_t *over = (const uint8_t *)(frame->overlay.pixels + patch->first_pixel);
    for (int y = patch->y; y < patch->y + (int)patch->size.height; y++) {
        for (int x = patch->x; x < patch->x + (int)patch->size.width; x++, over += 4) {
            if (x < 0 || x >= width || y < 0 || y >= height)
                continue;
            uint8_t *under =
                (uint8_t *)frame->pixels->address + 4 * ((size_t)y * (size_t)width + (size_t)x);
            for (int c = 0; c < 3; c++)
                under[c] = (uint8_t)(over[c] + (under[c] * (255 - over[3]) + 127) / 255);
        }
    }
}

void served_picture_update(struct served_picture *picture, struct posted_frame *frame)
{
    const struct extent size = frame->size;
    struct block *older = picture->pixels;
    uint32_t *pixels = frame->pixels->address;
    for (size_t i = 0; frame->has_transparency && i < extent_pixels(size); i++)
        pixels[i] = over_black(pixels[i]);
    for (int i = 0; i < frame->overlay.patch_count; i++)
        lay_patch(frame, &frame->overlay.patches[i]);

    picture->version++;
    for (uint32_t strip = 0; strip < strip_count(size); strip++) {
        const size_t first = (size_t)strip * STRIP_ROWS * size.width;
        const size_t count =
            (size_t)fmin(STRIP_ROWS * size.width, (double)(extent_pixels(size) - first));
        if (!extent_equal(size, picture->size) ||
            memcmp((uint32_t *)older->address + first, pixels + first, count * sizeof *pixels) !=
                0) {
            picture->strip_versions[strip] = picture->version;
            picture->changed_at[strip] = clock_us();
        }
    }
    picture->size = size;
    picture->pixels = frame->pixels;
    frame->pixels = older;
}

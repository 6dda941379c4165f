#include "view/converter.h"

#include "base/frame.h"
#include "gpu/memory/block.h"
#include "reference/host_arrays.h"
#include "scene/picture.h"
#include "view/cuda_converter.h"

enum status converter_take_image(struct converter *converter, struct place place,
                                 struct take_image_params params)
{
    if (place.device != ON_HOST)
        return cuda_take_image(converter, place, params);
    reference_take_image(params);
    return STATUS_OK;
}

enum status converter_take_geometry(struct converter *converter, struct place place,
                                    struct take_geometry_params params)
{
    if (place.device != ON_HOST)
        return cuda_take_geometry(converter, place, params);
    reference_take_geometry(params);
    return STATUS_OK;
}

enum status converter_fit_image(struct converter *converter, const struct pass_call *call,
                                struct stored_image image)
{
    const struct extent size = {(uint32_t)image.size.width, (uint32_t)image.size.height};
    const struct picture_fit fit = picture_fit(size, false, call->frame->size);
    const struct fit_image_params params = {
        .source = image,
        .target = {call->images[INPUT].surface, extent_for_kernels(call->frame->size)},
        .origin = {fit.origin[0], fit.origin[1]},
        .extent = {fit.size[0], fit.size[1]},
    };
    if (call->device != ON_HOST)
        return cuda_fit_image(converter, (struct place){call->device, call->stream}, params);
    reference_fit_image(params, call->rows[INPUT]->address);
    return STATUS_OK;
}

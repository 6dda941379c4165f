#include "view/converter.h"

#include "reference/host_arrays.h"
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

// The kernels that sample, built again so that they can use textures in a Vulkan command buffer.
//
// For sm_90, nvcc passes only the low half of a texture's handle, since a CUDA stream needs no
// more. Vulkan's sampler is in the high half. ptxas passes both with --set-texmode-raw. That flag
// is not documented, so this file is built only for the chip that it has been tried on.
#include "bloom.cu"
#include "develop.cu"
namespace sharpening
{
#include "sharpen.cu"
}

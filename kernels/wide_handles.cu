// The kernels that sample, built again so that they can use textures in a Vulkan command buffer.
//
// For sm_90, nvcc passes only the low half of a texture's handle, where a stream needs no more.
// Vulkan's sampler is in the high half. ptxas passes both with --set-texmode-raw, which is not
// documented, so this is built only for the chip that it has run on.
#include "bloom.cu"
#include "develop.cu"
namespace sharpening
{
#include "sharpen.cu"
}

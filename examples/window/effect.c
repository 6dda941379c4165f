#include "effect.h"

#include "ripple.fatbin.h"

struct effect effect_open(const baton_context *context)
{
    struct effect effect;
    CU(cuCtxSetCurrent(baton_context_cuda_context(context)));
    CU(cuStreamCreate(&effect.stream, CU_STREAM_NON_BLOCKING));
    // Load the kernel now. In the first frame, loading could block behind a queued semaphore wait.
    CU(cuModuleLoadData(&effect.module, ripple_fatbin));
    CU(cuModuleGetFunction(&effect.kernel, effect.module, "ripple"));
    return effect;
}

void effect_launch(const struct effect *effect, const baton_image *scene, const baton_image *output,
                   int width, int height, float time)
{
    CUtexObject texture = baton_image_cuda_texture(scene);
    CUsurfObject surface = baton_image_cuda_surface(output);
    void *arguments[] = {&texture, &surface, &width, &height, &time};
    CU(cuLaunchKernel(effect->kernel, (width + 15) / 16, (height + 15) / 16, 1, 16, 16, 1, 0,
                      effect->stream, arguments, NULL));
}

void effect_close(const struct effect *effect)
{
    CU(cuModuleUnload(effect->module));
    CU(cuStreamDestroy(effect->stream));
}

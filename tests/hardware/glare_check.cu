// examples/glare against a direct convolution. Status 1 is a wrong result or a failed call.
#include <stdio.h>

#include <vector>

#include "glare.cuh"

static bool check(Glare &glare, int width, int height)
{
    std::vector<float> light(4 * width * height);
    half *rgba;
    if (cudaMallocManaged(&rgba, light.size() * sizeof *rgba))
        return false;
    for (size_t i = 0; i < light.size(); i++)
        light[i] = rgba[i] = i * 2654435761u % 97 < 3 ? 200.0f + i % 50 : 0.25f;
    if (glare.add_to(rgba, width, height, nullptr) || cudaDeviceSynchronize())
        return false;

    double worst = 0, most_added = 0;
    for (size_t i = 0; i < light.size(); i++) {
        double added = 0;
        for (int from = 0; from < width * height && i % 4 < 3; from++)
            added +=
                fmaxf(light[4 * from + i % 4] - threshold, 0) *
                star(int(i / 4) % width - from % width, int(i / 4) / width - from / width, i % 4);
        worst = fmax(worst, fabs(float(rgba[i]) / (light[i] + added) - 1));
        most_added = fmax(most_added, added);
    }
    printf("glare at %dx%d: off by at most %.2g of the value\n", width, height, worst);
    return !cudaFree(rgba) && worst < 2.0 / 1024 && most_added > 0.25; // Two roundings to a half.
}

int main()
{
    Glare glare;
    const bool is_right = check(glare, 47, 29) && check(glare, 700, 3);
    glare.release();
    return !is_right;
}

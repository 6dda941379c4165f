// On a laptop with two GPUs, NVIDIA's driver takes the OpenGL of a program that exports this.
const unsigned long NvOptimusEnablement = 1;

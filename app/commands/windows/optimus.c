// On a laptop with two GPUs, a program that exports this symbol gets OpenGL on the NVIDIA one.
const unsigned long NvOptimusEnablement = 1;

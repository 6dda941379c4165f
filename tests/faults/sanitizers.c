// The sanitizers' settings. What the drivers do among themselves is left out.

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers choose these names.
const char *__asan_default_options(void);
const char *__lsan_default_options(void);
const char *__lsan_default_suppressions(void);
const char *__tsan_default_suppressions(void);

// It guesses where a library's thread-local data is, and a wrong guess crashes the leak check.
const char *__asan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

const char *__lsan_default_suppressions(void)
{
    return "leak:libVkLayer_khronos_validation.so\n"
           "leak:libGLX_mesa.so\n"
           "leak:libvulkan_lvp.so\n";
}

// That also hides the stand-in's lock, which would put the program's threads in order.
const char *__tsan_default_suppressions(void)
{
    return "called_from_lib:libcuda.so\n"
           "called_from_lib:libvulkan_lvp.so\n"
           "deadlock:libLLVM\n"
           "race:libLLVM\n"
           "race:swrast_dri.so\n"
           "race:libgallium\n";
}
// NOLINTEND(bugprone-reserved-identifier)

// A library that has been unloaded cannot be named in a report, and all that it kept looks leaked.
int dlclose(void *library);

int dlclose(void *library)
{
    (void)library;
    return 0;
}

file(GLOB includes CONFIGURE_DEPENDS *.glsl *.h)

# Compiles SOURCE into NAME.spv.h. Further arguments go to the compiler.
function(shader name source)
    set(spirv "${CMAKE_CURRENT_BINARY_DIR}/${name}.spv")
    add_custom_command(
        OUTPUT "${spirv}"
        COMMAND "${BATON_GLSLANG}" --quiet --target-env vulkan1.2 ${ARGN}
                "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${spirv}"
        DEPENDS "${source}" ${includes}
        VERBATIM)
    baton_embed("${spirv}")
    set(headers ${headers} "${spirv}.h" PARENT_SCOPE)
endfunction()

shader(picture picture.comp)
shader(stamp stamp.comp)
shader(copy copy.comp)
shader(showcase_vert showcase.vert)
shader(showcase_frag showcase.frag)
shader(lighting_1 lighting.comp -DSAMPLES=1)
shader(lighting_4 lighting.comp -DSAMPLES=4)

add_library(shaders INTERFACE ${headers})
target_include_directories(shaders INTERFACE "${CMAKE_CURRENT_BINARY_DIR}" "${PROJECT_SOURCE_DIR}")

file(GLOB includes CONFIGURE_DEPENDS *.glsl *.h ../kernels/area.h)
set(flatten "${PROJECT_SOURCE_DIR}/cmake/flatten_glsl.cmake")

# Makes SOURCE into NAME.spv.h for Vulkan and NAME.glsl.h for OpenGL, and NAME.shader.h, which has
# both. Further arguments are macros, as NAME=VALUE.
function(shader name source)
    set(source "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
    set(spirv "${CMAKE_CURRENT_BINARY_DIR}/${name}.spv")
    set(glsl "${CMAKE_CURRENT_BINARY_DIR}/${name}.glsl")
    list(TRANSFORM ARGN PREPEND -D OUTPUT_VARIABLE defines)
    add_custom_command(
        OUTPUT "${spirv}" "${glsl}"
        COMMAND "${BATON_GLSLANG}" --quiet --target-env vulkan1.2 ${defines} "${source}" -o "${spirv}"
        COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${source}" "-DOUTPUT=${glsl}" "-DDEFINES=${ARGN}"
                -P "${flatten}"
        DEPENDS "${source}" ${includes} "${flatten}"
        VERBATIM)
    baton_embed("${spirv}")
    baton_embed("${glsl}")
    file(GENERATE OUTPUT ${name}.shader.h CONTENT "#include \"${name}.spv.h\"\n#include \"${name}.glsl.h\"\n")
    set(headers ${headers} "${spirv}.h" "${glsl}.h" PARENT_SCOPE)
endfunction()

shader(picture picture.comp IS_UNCHANGED=0)
shader(picture_unchanged picture.comp IS_UNCHANGED=1)
shader(stamp stamp.comp)
shader(synthetic_load synthetic_load.comp)
shader(copy copy.comp)
shader(plain plain.comp)
shader(overlay overlay.comp)
shader(readback readback.comp)
shader(showcase_vert showcase.vert)
shader(showcase_frag showcase.frag)
shader(lighting_1 lighting.comp SAMPLES=1)
shader(lighting_4 lighting.comp SAMPLES=4)
shader(aux_image_1 aux_image.comp SAMPLES=1)
shader(aux_image_4 aux_image.comp SAMPLES=4)
shader(mesh_vert mesh.vert)
shader(mesh_frag mesh.frag)
shader(points points.comp OF_ELEMENTS=0)
shader(elements points.comp OF_ELEMENTS=1)
shader(geometry_image geometry_image.comp)

add_library(shaders INTERFACE ${headers})
target_include_directories(shaders INTERFACE "${CMAKE_CURRENT_BINARY_DIR}" "${PROJECT_SOURCE_DIR}")

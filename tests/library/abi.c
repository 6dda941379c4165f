// Programs built against one release run with every later one only while these hold.
#include <baton/external.h>
#include <baton/gl.h>
#include <baton/inline.h>
#include <baton/view.h>

#define ASSERT_SIZE(type, bytes) \
    _Static_assert(sizeof(type) == (bytes), "new fields come out of `reserved`")
ASSERT_SIZE(baton_context_params, 256);
ASSERT_SIZE(baton_image_params, 144);
ASSERT_SIZE(baton_semaphore_params, 72);
ASSERT_SIZE(baton_resource, 128);
ASSERT_SIZE(baton_handoff, 96);
ASSERT_SIZE(baton_buffer_params, 144);
ASSERT_SIZE(baton_allocation, 104);
ASSERT_SIZE(baton_exported_memory, 128);
ASSERT_SIZE(baton_gl_image_params, 72);
ASSERT_SIZE(baton_gl_buffer_params, 72);
ASSERT_SIZE(baton_inline_module_params, 80);
ASSERT_SIZE(baton_inline_launch, 112);
ASSERT_SIZE(baton_device_room, 5120);
ASSERT_SIZE(baton_submit_room, 768);
ASSERT_SIZE(baton_view_params, 128);
ASSERT_SIZE(baton_view_image, 32);
ASSERT_SIZE(baton_view_frame, 168);
ASSERT_SIZE(baton_view_pass, 64);
ASSERT_SIZE(baton_view_array, 48);
ASSERT_SIZE(baton_view_scale, 64);
ASSERT_SIZE(baton_view_picture, 184);
ASSERT_SIZE(baton_view_event, 104);
ASSERT_SIZE(baton_view_shapes, 184);
ASSERT_SIZE(baton_view_pixel, 16);
ASSERT_SIZE(baton_view_pixels, 16);
ASSERT_SIZE(baton_view_camera, 48);
ASSERT_SIZE(baton_view_pose, 200);
ASSERT_SIZE(baton_view_state, 1096);
ASSERT_SIZE(baton_view_effects, 88);

// libjpeg leaves a call that fails by longjmp.
#pragma once

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

struct jpeg_errors {
    struct jpeg_error_mgr manager;
    jmp_buf way_out;
    char message[JMSG_LENGTH_MAX];
};

static inline void jpeg_give_up(j_common_ptr jpeg)
{
    struct jpeg_errors *errors = (struct jpeg_errors *)jpeg->err;
    errors->manager.format_message(jpeg, errors->message);
    longjmp(errors->way_out, 1);
}

static inline struct jpeg_error_mgr *jpeg_errors_start(struct jpeg_errors *errors)
{
    jpeg_std_error(&errors->manager)->error_exit = jpeg_give_up;
    return &errors->manager;
}

// The animation decoder reads stills too, and puts an animation's first frame on its canvas.
#include <webp/demux.h>

#include "files/formats/formats.h"

static struct bytes chunk_named(const WebPAnimDecoder *decoder, const char *name)
{
    WebPChunkIterator found;
    if (!WebPDemuxGetChunk(WebPAnimDecoderGetDemuxer(decoder), name, 1, &found))
        return (struct bytes){0};
    const struct bytes data = {found.chunk.bytes, found.chunk.size};
    WebPDemuxReleaseChunkIterator(&found);
    return data;
}

static enum status decode(WebPAnimDecoder *decoder, struct samples *out)
{
    uint8_t *rgba = NULL;
    if (!decoder || !WebPAnimDecoderGetNext(decoder, &rgba, &(int){0}))
        return FAIL_DAMAGED("libwebp cannot decode it");
    memcpy(out->data, rgba, extent_pixels(out->size) * samples_pixel_bytes(out));
    out->orientation = exif_orientation(chunk_named(decoder, "EXIF"));
    const struct bytes profile = chunk_named(decoder, "ICCP");
    return samples_keep_profile(out, profile.data, profile.size);
}

enum status read_webp(struct picture_file file, struct samples *out)
{
    int width = 0;
    int height = 0;
    if (!WebPGetInfo(file.bytes.data, file.bytes.size, &width, &height))
        return FAIL_DAMAGED("its header is not whole");
    samples_set_channels(out, 4);
    TRY(samples_allocate(out, (uint64_t)width, (uint64_t)height));
    WebPAnimDecoder *decoder =
        WebPAnimDecoderNew(&(WebPData){file.bytes.data, file.bytes.size}, NULL);
    const enum status status = decode(decoder, out);
    WebPAnimDecoderDelete(decoder);
    return status;
}

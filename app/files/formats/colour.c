#include "files/formats/colour.h"

#include <float.h>
#include <math.h>

#include <lcms2.h>

#include "reference/encoding.h"

#define WHITE_NITS 203 // ITU-R BT.2408.
#define HLG_PEAK_NITS 1000
#define D65 0.3127f, 0.329f
#define ILLUMINANT_C 0.31f, 0.316f

const struct primaries rec709_primaries = {{0.64f, 0.33f, 0.3f, 0.6f, 0.15f, 0.06f, D65}};
static const struct primaries xyz_primaries = {{1, 0, 0, 1, 0, 0, 1 / 3.f, 1 / 3.f}};

// Tags --------------------------------------------------------------------------------------------

static bool are_close(struct primaries a, struct primaries b)
{
    for (size_t i = 0; i < COUNT_OF(a.xy); i++) {
        if (!(fabsf(a.xy[i] - b.xy[i]) < 0.001f))
            return false;
    }
    return true;
}

bool primaries_are_usual(struct primaries primaries)
{
    return are_close(primaries, rec709_primaries) || are_close(primaries, (struct primaries){0});
}

struct colour_tag colour_tag_from_codes(int primaries, int transfer)
{
    static const struct primaries known_primaries[] = {
        [4] = {{0.67f, 0.33f, 0.21f, 0.71f, 0.14f, 0.08f, ILLUMINANT_C}},
        [5] = {{0.64f, 0.33f, 0.29f, 0.6f, 0.15f, 0.06f, D65}},
        [6] = {{0.63f, 0.34f, 0.31f, 0.595f, 0.155f, 0.07f, D65}},
        [7] = {{0.63f, 0.34f, 0.31f, 0.595f, 0.155f, 0.07f, D65}},
        [8] = {{0.681f, 0.319f, 0.243f, 0.692f, 0.145f, 0.049f, ILLUMINANT_C}},
        [9] = {{0.708f, 0.292f, 0.17f, 0.797f, 0.131f, 0.046f, D65}}, // Rec. 2020.
        [10] = {{1, 0, 0, 1, 0, 0, 1 / 3.f, 1 / 3.f}},
        [11] = {{0.68f, 0.32f, 0.265f, 0.69f, 0.15f, 0.06f, 0.314f, 0.351f}},
        [12] = {{0.68f, 0.32f, 0.265f, 0.69f, 0.15f, 0.06f, D65}}, // Display P3.
        [22] = {{0.63f, 0.34f, 0.295f, 0.605f, 0.155f, 0.077f, D65}},
    };
    static const float exponents[] = {[4] = 2.2f, [5] = 2.8f, [8] = 1};
    // The transfer codes that are read as sRGB: sRGB itself, "unspecified", and video's camera
    // curves, which encoders put on sRGB stills by default.
    const uint32_t as_srgb =
        1 << 13 | 1 << 2 | 1 << 1 | 1 << 6 | 1 << 7 | 1 << 11 | 1 << 14 | 1 << 15;

    struct colour_tag tag = {0};
    if ((size_t)primaries < COUNT_OF(known_primaries))
        tag.primaries = known_primaries[primaries];
    if ((size_t)transfer < COUNT_OF(exponents))
        tag.exponent = exponents[transfer];
    tag.transfer = transfer == 16     ? TRANSFER_PQ
                   : transfer == 18   ? TRANSFER_HLG
                   : tag.exponent > 0 ? TRANSFER_POWER
                                      : TRANSFER_SRGB;
    tag.is_unreadable =
        (primaries > 2 && primaries_are_usual(tag.primaries)) ||
        (tag.transfer == TRANSFER_SRGB && (transfer > 15 || !(as_srgb >> transfer & 1)));
    return tag;
}

// Profiles ----------------------------------------------------------------------------------------

static cmsHPROFILE rgb_profile(struct primaries primaries, cmsToneCurve *curve)
{
    const float *xy = primaries.xy;
    const cmsCIExyYTRIPLE corners = {{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}};
    return curve ? cmsCreateRGBProfile(&(cmsCIExyY){xy[6], xy[7], 1}, &corners,
                                       (cmsToneCurve *[]){curve, curve, curve})
                 : NULL;
}

static cmsHPROFILE linear_profile(struct primaries primaries)
{
    cmsToneCurve *line = cmsBuildGamma(NULL, 1);
    cmsHPROFILE profile = rgb_profile(primaries, line);
    cmsFreeToneCurve(line);
    return profile;
}

// Several libraries give a grey picture as RGB. Its profile's curve then serves each channel.
static cmsHPROFILE stored_profile(struct bytes stored, enum colour_model model)
{
    cmsHPROFILE profile = cmsOpenProfileFromMem(stored.data, (cmsUInt32Number)stored.size);
    if (!profile || model != MODEL_RGB || cmsGetColorSpace(profile) != cmsSigGrayData ||
        cmsGetPCS(profile) != cmsSigXYZData)
        return profile;
    cmsHPROFILE rgb = rgb_profile(rec709_primaries, cmsReadTag(profile, cmsSigGrayTRCTag));
    cmsCloseProfile(profile);
    return rgb;
}

// Closes `profile`. An RGB profile serves grey pixels too.
static cmsHTRANSFORM transform_from(cmsHPROFILE profile, enum colour_model model)
{
    if (!profile)
        return NULL;
    const bool is_grey = model == MODEL_GREY && cmsGetColorSpace(profile) == cmsSigGrayData;
    const cmsUInt32Number layout = model == MODEL_CMYK ? TYPE_CMYK_FLT
                                   : is_grey           ? TYPE_GRAY_FLT | EXTRA_SH(3)
                                                       : TYPE_RGBA_FLT;
    cmsHPROFILE working = linear_profile(rec709_primaries);
    cmsHTRANSFORM transform = working ? cmsCreateTransform(profile, layout, working, TYPE_RGBA_FLT,
                                                           INTENT_PERCEPTUAL, cmsFLAGS_NOCACHE)
                                      : NULL;
    cmsCloseProfile(working);
    cmsCloseProfile(profile);
    return transform;
}

// A damaged profile may still give a transform, which then turns white into anything.
static bool keeps_white(const struct colour_conversion *conversion)
{
    const float full = conversion->model == MODEL_CMYK ? 0 : 1;
    float white[4] = {full, full, full, full};
    cmsDoTransform(conversion->transform, white, white, 1);
    return white[0] > 0.1f && white[1] > 0.1f && white[2] > 0.1f &&
           white[0] + white[1] + white[2] < 30;
}

// lcms2 carries a curve on past white if it is a formula, but not if it is a table.
static bool stops_at_white(cmsHTRANSFORM transform)
{
    float bright[4] = {4, 4, 4};
    cmsDoTransform(transform, bright, bright, 1);
    return bright[1] < 1.1f;
}

// Each maker's sRGB profile has roundings of its own, which would move some pixels by a level.
static bool is_srgb(cmsHTRANSFORM transform)
{
    bool is_close = true;
    for (int level = 0; level <= 255; level += 5) {
        const float value = (float)level / 255;
        float grey[4] = {value, value, value};
        cmsDoTransform(transform, grey, grey, 1);
        for (int i = 0; i < 3; i++)
            is_close &= fabsf(srgb_encode(grey[i]) - value) < 0.75f / 255;
    }
    const bool has_primaries = T_CHANNELS(cmsGetTransformInputFormat(transform)) == MODEL_RGB;
    for (int primary = 0; has_primaries && primary < 3; primary++) {
        float colour[4] = {0};
        colour[primary] = 1;
        cmsDoTransform(transform, colour, colour, 1);
        for (int i = 0; i < 3; i++)
            is_close &= fabsf(colour[i] - (float)(i == primary)) < 0.001f;
    }
    return is_close;
}

// XYZ's white is a unit of measure and not a light to adapt from, so it is rescaled to D65.
static void restate_xyz(struct colour_tag *tag)
{
    const float x = tag->primaries.xy[6] = rec709_primaries.xy[6];
    const float y = tag->primaries.xy[7] = rec709_primaries.xy[7];
    tag->stops[0] += log2f(y / x);
    tag->stops[2] += log2f(y / (1 - x - y));
}

struct colour_conversion colour_conversion_open(enum colour_model model, struct colour_tag tag)
{
    const bool has_profile = tag.profile.size > 0;
    if (has_profile)
        tag = (struct colour_tag){.profile = tag.profile};
    if (are_close(tag.primaries, xyz_primaries))
        restate_xyz(&tag);
    struct colour_conversion conversion = {model, .tag = tag};
    if (has_profile)
        conversion.transform = transform_from(stored_profile(tag.profile, model), model);
    else if (model == MODEL_RGB && !primaries_are_usual(tag.primaries))
        conversion.transform = transform_from(linear_profile(tag.primaries), model);
    else
        return conversion;

    const bool is_usable = conversion.transform && keeps_white(&conversion);
    conversion.tag.is_unreadable |= !is_usable;
    if (!is_usable || (has_profile && model != MODEL_CMYK && is_srgb(conversion.transform)))
        colour_conversion_close(&conversion);
    else
        conversion.scales_highlights = model != MODEL_CMYK && stops_at_white(conversion.transform);
    return conversion;
}

void colour_conversion_close(struct colour_conversion *conversion)
{
    if (conversion->transform)
        cmsDeleteTransform(conversion->transform);
    conversion->transform = NULL;
}

// Pixels ------------------------------------------------------------------------------------------

// PQ and HLG are as ITU-R BT.2100 defines them. HLG's light is the scene's, from 0 to 1.
static float decoded(const struct colour_tag *tag, float value)
{
    if (tag->is_narrow_range)
        value = fminf(fmaxf((255 * value - 16) / 219, 0), 1);
    switch (tag->transfer) {
    case TRANSFER_POWER:
        return tag->exponent == 1 ? value : powf(value, tag->exponent);
    case TRANSFER_PQ: {
        const float root = powf(value, 1 / 78.84375f);
        const float ratio = fmaxf(root - 0.8359375f, 0) / (18.8515625f - 18.6875f * root);
        return powf(ratio, 16384 / 2610.f) * 10000 / WHITE_NITS;
    }
    case TRANSFER_HLG:
        return value <= 0.5f ? value * value / 3
                             : (expf((value - 0.55991073f) / 0.17883277f) + 0.28466892f) / 12;
    default:
        return srgb_decode(value);
    }
}

static void display_hlg(float pixel[4])
{
    const float luminance = 0.2126f * pixel[0] + 0.7152f * pixel[1] + 0.0722f * pixel[2];
    const float gain = powf(fmaxf(luminance, 0), 0.2f) * HLG_PEAK_NITS / WHITE_NITS;
    for (int i = 0; i < 3; i++)
        pixel[i] *= gain;
}

// Each highlight is scaled down to white for the transform, and back up afterwards. The fourth
// channel holds its scale meanwhile.
static void transform_scaled(cmsHTRANSFORM transform, float (*pixels)[4], uint32_t count)
{
    for (float(*pixel)[4] = pixels; pixel < pixels + count; pixel++) {
        float *rgb = *pixel;
        rgb[3] = fminf(fmaxf(fmaxf(1, rgb[0]), fmaxf(rgb[1], rgb[2])), FLT_MAX);
        for (int i = 0; i < 3; i++)
            rgb[i] /= rgb[3];
    }
    cmsDoTransform(transform, pixels, pixels, count);
    for (float(*pixel)[4] = pixels; pixel < pixels + count; pixel++) {
        for (int i = 0; i < 3; i++)
            (*pixel)[i] *= (*pixel)[3];
    }
}

void colour_convert(const struct colour_conversion *conversion, float (*pixels)[4], uint32_t count)
{
    const struct colour_tag *tag = &conversion->tag;
    const bool is_profiled = conversion->transform && tag->profile.size > 0;
    const bool is_ink = conversion->model == MODEL_CMYK;
    for (int i = 0; i < 3 && !is_profiled; i++) {
        const float gain = exp2f(tag->stops[i]);
        for (float(*pixel)[4] = pixels; pixel < pixels + count; pixel++) {
            const float value = is_ink ? (1 - (*pixel)[i]) * (1 - (*pixel)[3]) : (*pixel)[i];
            (*pixel)[i] = gain * decoded(tag, value);
        }
    }
    for (uint32_t i = 0; is_profiled && is_ink && i < 4 * count; i++)
        pixels[i / 4][i % 4] *= 100; // lcms2 takes inks in percent.
    if (conversion->scales_highlights)
        transform_scaled(conversion->transform, pixels, count);
    else if (conversion->transform)
        cmsDoTransform(conversion->transform, pixels, pixels, count);
    for (uint32_t i = 0; tag->transfer == TRANSFER_HLG && i < count; i++)
        display_hlg(pixels[i]);
}

#include "files/formats/openexr.h"

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <vector>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <ImfXdr.h>

namespace
{

template <typename Job> const char *complaint_of(Job job)
{
    static thread_local char complaint[512];
    try {
        job();
        return nullptr;
    } catch (const std::exception &error) {
        snprintf(complaint, sizeof complaint, "%s", error.what());
        errno = dynamic_cast<const std::bad_alloc *>(&error) ? ENOMEM : 0;
        return complaint;
    }
}

exr_window window_of(const Imath::Box2i &box)
{
    return {box.min.x, box.min.y, int64_t{box.max.x} - box.min.x + 1,
            int64_t{box.max.y} - box.min.y + 1};
}

exr_part part_of(const Imf::Header &header, int index, std::vector<const char *> &names)
{
    for (auto each = header.channels().begin(); each != header.channels().end(); ++each)
        names.push_back(each.name());
    exr_part part = {index,
                     header.hasName() ? header.name().c_str() : "",
                     names.data(),
                     int(names.size()),
                     window_of(header.dataWindow()),
                     window_of(header.displayWindow()),
                     header.pixelAspectRatio(),
                     {}};
    if (Imf::hasChromaticities(header)) {
        const Imf::Chromaticities &its = Imf::chromaticities(header);
        float *out = part.primaries;
        for (const Imath::V2f &point : {its.red, its.green, its.blue, its.white}) {
            *out++ = point.x;
            *out++ = point.y;
        }
    }
    return part;
}

// The file has been opened again since its pixels were given room, and it may have been replaced.
void check_window(const Imf::Header &header, exr_window expected)
{
    const exr_window found = window_of(header.dataWindow());
    if (memcmp(&found, &expected, sizeof found) != 0)
        throw std::runtime_error("it changed while it was being read");
}

class OutputStream : public Imf::OStream
{
    using Position = decltype(std::declval<Imf::OStream>().tellp()); // It differs between versions.
    FILE *stream;

  public:
    explicit OutputStream(FILE *to) : Imf::OStream("the picture"), stream(to)
    {
    }

    void write(const char *bytes, int count) override
    {
        fwrite(bytes, 1, size_t(count), stream);
    }

    Position tellp() override
    {
        return Position(ftello(stream));
    }

    void seekp(Position position) override
    {
        if (fseeko(stream, off_t(position), SEEK_SET) != 0)
            throw std::runtime_error(strerror(errno));
    }
};

} // namespace

const char *exr_visit_parts(const char *path, void (*visit)(void *context, const exr_part *part),
                            void *context)
{
    return complaint_of([&] {
        Imf::StdIFStream stream(path);
        int version = 0;
        stream.seekg(sizeof Imf::MAGIC);
        Imf::Xdr::read<Imf::StreamIO>(stream, version);
        for (int index = 0; index == 0 || Imf::isMultiPart(version); index++) {
            Imf::Header header;
            header.readFrom(stream, version);
            if (header.readsNothing()) // An empty header ends the list.
                break;
            std::vector<const char *> names;
            const exr_part part = part_of(header, index, names);
            visit(context, &part);
        }
    });
}

const char *exr_read(const char *path, const exr_channels *channels, exr_window data, void *pixels)
{
    return complaint_of([&] {
        Imf::Rgba *origin = static_cast<Imf::Rgba *>(pixels) - data.left - data.top * data.width;
        const int top = int(data.top);
        const int bottom = int(data.top + data.height - 1);
        if (channels->has_chroma) {
            const std::string prefix = channels->prefix;
            Imf::RgbaInputFile file(path, prefix.substr(0, prefix.size() - 1)); // Without its dot.
            check_window(file.header(), data);
            file.setFrameBuffer(origin, 1, size_t(data.width));
            file.readPixels(top, bottom);
            return;
        }
        Imf::MultiPartInputFile file(path);
        Imf::InputPart part(file, channels->part);
        check_window(part.header(), data);
        Imf::FrameBuffer slices;
        for (size_t i = 0; i < 4; i++) {
            char *first = reinterpret_cast<char *>(origin) + i * sizeof origin->r;
            if (*channels->names[i])
                slices.insert(channels->names[i], Imf::Slice(Imf::HALF, first, sizeof *origin,
                                                             sizeof *origin * size_t(data.width)));
        }
        part.setFrameBuffer(slices);
        part.readPixels(top, bottom);
    });
}

const char *exr_write(FILE *stream, int width, int height, const void *pixels, bool has_alpha)
{
    return complaint_of([&] {
        Imf::Header header(width, height);
        header.compression() = Imf::ZIP_COMPRESSION;
        Imf::addChromaticities(header, Imf::Chromaticities());
        OutputStream output(stream);
        Imf::RgbaOutputFile file(output, header, has_alpha ? Imf::WRITE_RGBA : Imf::WRITE_RGB);
        file.setFrameBuffer(static_cast<const Imf::Rgba *>(pixels), 1, size_t(width));
        file.writePixels(height);
    });
}

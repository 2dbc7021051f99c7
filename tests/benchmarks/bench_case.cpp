#include "tests/benchmarks/bench_case.hpp"

#include "compute/base/text.hpp"
#include "io/image_file.hpp"

namespace reticle::bench {
namespace {

using test::Content;

/// One disk of uneven size and place in each cell of a grid. Some touch their neighbours.
test::Exact blobSample(int x, int y, PlaneIndex plane) {
    constexpr int cell = 48;
    const unsigned bits = (x / cell * 7919U + y / cell * 104729U + plane.slice * 31U) * 2654435761U >> 8;
    const int dx = x % cell - 16 - static_cast<int>(bits % 16);
    const int dy = y % cell - 16 - static_cast<int>(bits / 16 % 16);
    const int radius = 6 + static_cast<int>(bits / 256 % 18);
    return dx * dx + dy * dy <= radius * radius ? 255 : 0;
}

/// A 12-bit micrograph of three channels, repeated to any size.
test::ImagePtr tiledMicrograph(const ImageInfo& info) {
    const QString folder = qEnvironmentVariable("RETICLE_TEST_DATA");
    if (folder.isEmpty()) throw UsageError("real content needs RETICLE_TEST_DATA");
    const auto real = HostImage::copyOf(*openImage(folder + "/real/bbbc022_3ch_16bit_imagej.tif"));
    const Shape tile = real->info().shape;
    return test::makeImage(info, [&](int x, int y, PlaneIndex plane) {
        const test::Exact sample =
            test::sampleAt(*real, x % tile.width, y % tile.height, {plane.channel % tile.channels});
        return info.type == SampleType::u8 ? std::min<test::Exact>(sample / 8, 255) : sample;
    });
}

}  // namespace

BenchCase::BenchCase(const std::string& text, double targetRatio) : text(text), targetRatio(targetRatio) {
    const std::size_t on = text.rfind(" on ");
    const std::vector<std::string> words = split(on == std::string::npos ? "" : text.substr(on + 4), " ");
    if (words.size() < 2 || !sampleTypeNamed(words[0])) {
        throw UsageError(
            concat('"', text, "\" is not of the form \"median radius=2 on u16 8192x8192 noise\""));
    }
    pipeline = test::parsePipeline(split(text.substr(0, on), ">"));
    image.type = *sampleTypeNamed(words[0]);
    std::vector<std::string> sizes = split(words[1], "x");
    sizes.resize(4, "1");
    image.shape = {std::stoi(sizes[0]), std::stoi(sizes[1]), std::stoi(sizes[2]), std::stoi(sizes[3])};
    for (const std::string& word : std::span(words).subspan(2)) {
        if (word == "rgb") {
            image.roles.rgb = true;
            image.shape.channels = 3;
        } else {
            content = word;
        }
    }
    if (content == "blobs") image.kind = ImageKind::mask;
}

test::ImagePtr BenchCase::makeImage() const {
    if (content == "blobs") return test::makeImage(image, blobSample);
    if (content == "real") return tiledMicrograph(image);
    for (const Content known :
         {Content::noise, Content::missing, Content::scene, Content::constant, Content::sparse}) {
        if (nameOf(known) == content) return test::makeImage(image, known);
    }
    throw UsageError(concat("there is no content \"", content,
                            "\". Use noise, missing, scene, constant, sparse, blobs or real"));
}

}  // namespace reticle::bench

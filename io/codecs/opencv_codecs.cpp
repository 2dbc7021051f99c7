#include <opencv2/imgcodecs.hpp>

#include "compute/base/error.hpp"
#include "io/codecs/codecs.hpp"
#include "io/codecs/jpeg_check.hpp"

namespace reticle {
namespace {

constexpr std::array<std::pair<int, SampleType>, 6> depths{{{CV_8U, SampleType::u8},
                                                            {CV_16U, SampleType::u16},
                                                            {CV_16S, SampleType::i16},
                                                            {CV_32S, SampleType::i32},
                                                            {CV_32F, SampleType::f32},
                                                            {CV_64F, SampleType::f64}}};
using Depth = decltype(depths)::value_type;

Picture decode(std::span<const unsigned char> file) {
    const bool isJpeg = file.size() > 2 && file[0] == 0xff && file[1] == 0xd8;
    if (isJpeg) checkJpegIsWhole(file);
    // IMREAD_UNCHANGED keeps alpha, but ignores the orientation that a camera noted.
    const int flags = isJpeg ? cv::IMREAD_ANYCOLOR | cv::IMREAD_ANYDEPTH : cv::IMREAD_UNCHANGED;
    const auto pixels = std::make_shared<cv::Mat>();
    try {
        *pixels = cv::imdecode(cv::_InputArray(file.data(), static_cast<int>(file.size())), flags);
    } catch (const cv::Exception& error) {
        if (error.func != "validateInputImageSize") throw Error("cannot be decoded: " + error.err);
        throw Error(
            "its header claims a size beyond the limit of 2^30 pixels and 2^20 along a side. "
            "If the image really is that large, export it as TIFF");
    }
    if (pixels->empty()) return {};
    const auto* depth = std::ranges::find(depths, pixels->depth(), &Depth::first);
    if (depth == depths.end()) throw Error("has a sample type that Reticle lacks. Export it as TIFF");
    return {
        pixels->cols, pixels->rows, pixels->channels(), depth->second, {pixels, pixels->ptr<std::byte>()}};
}

std::vector<unsigned char> encode(const Picture& picture, const std::string& suffix) {
    const int depth = std::ranges::find(depths, picture.type, &Depth::second)->first;
    const cv::Mat pixels(picture.height, picture.width, CV_MAKETYPE(depth, picture.channels),
                         picture.samples.get());
    std::vector<unsigned char> file;
    try {
        if (!cv::imencode('.' + suffix, pixels, file)) throw Error("cannot be encoded. Save it as TIFF");
    } catch (const cv::Exception& error) {
        throw Error("cannot be encoded (" + error.err + "). Save it as TIFF");
    }
    return file;
}

}  // namespace

const Codecs* reticleCodecs() {
    static constexpr Codecs codecs{decode, encode};
    return &codecs;
}

}  // namespace reticle

#include "io/codecs/jpeg_check.hpp"

#include <array>
#include <csetjmp>
#include <cstdio>
#include <string>

// clang-format off: jerror.h needs jpeglib.h before it
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "compute/base/error.hpp"

namespace reticle {
namespace {

void stop(j_common_ptr decoder) {
    std::longjmp(*static_cast<std::jmp_buf*>(decoder->client_data), 1);
}

/// Other warnings are about quirks that cameras commonly have, and cost no pixels.
void stopOnLostPixels(j_common_ptr decoder, int /*level*/) {
    const int code = decoder->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_MUST_RESYNC) {
        stop(decoder);
    }
}

/// Decodes one pixel for each block, which reads all the data at a fraction of the cost.
bool decodes(jpeg_decompress_struct& decoder, std::span<const unsigned char> file) {
    std::jmp_buf onFailure;
    decoder.client_data = &onFailure;
    if (setjmp(onFailure) != 0) return false;
    jpeg_create_decompress(&decoder);
    jpeg_mem_src(&decoder, file.data(), file.size());
    jpeg_read_header(&decoder, TRUE);
    decoder.scale_num = 1;
    decoder.scale_denom = DCTSIZE;
    jpeg_start_decompress(&decoder);
    JSAMPARRAY row = decoder.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&decoder), JPOOL_IMAGE,
                                               decoder.output_width * decoder.output_components, 1);
    while (decoder.output_scanline < decoder.output_height) jpeg_read_scanlines(&decoder, row, 1);
    return true;
}

}  // namespace

void checkJpegIsWhole(std::span<const unsigned char> file) {
    jpeg_error_mgr errors{};
    jpeg_decompress_struct decoder{};
    decoder.err = jpeg_std_error(&errors);
    errors.error_exit = stop;
    errors.emit_message = stopOnLostPixels;

    const bool isWhole = decodes(decoder, file);
    std::array<char, JMSG_LENGTH_MAX> reason{};
    errors.format_message(reinterpret_cast<j_common_ptr>(&decoder), reason.data());
    jpeg_destroy_decompress(&decoder);
    if (isWhole) return;
    if (errors.msg_code == JWRN_JPEG_EOF) throw Error("the JPEG is truncated. Copy or export it again");
    throw Error(std::string("the JPEG cannot be decoded (") + reason.data() + "). Copy or export it again");
}

}  // namespace reticle

#pragma once

#include <cstdint>
#include <string_view>

namespace reticle {

using Hash = std::uint64_t;

/// FNV-1a. Unlike std::hash it is the same in every build, which the kernel cache on disk needs.
constexpr Hash hashText(std::string_view text, Hash previous = 0xcbf29ce484222325) {
    for (const char byte : text) previous = (previous ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return previous;
}

}  // namespace reticle

#include "compute/device/kernel_cache.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "compute/base/hash.hpp"
#include "compute/base/text.hpp"

namespace reticle {
namespace {

namespace fs = std::filesystem;

/// Empty without a home: a folder that others can write to must not supply code.
fs::path userCacheFolder() {
    if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache != '\0') {
        return fs::path(cache) / "reticle" / "kernels";
    }
    const char* home = std::getenv("HOME");
    return home != nullptr ? fs::path(home) / ".cache" / "reticle" / "kernels" : fs::path();
}

/// An entry's first line. Drivers crash on some damaged binaries rather than refuse them.
std::string checksum(const std::string& key, const std::string& binary) {
    return concat(hashText(binary, hashText(key)));
}

}  // namespace

KernelCache::KernelCache(const std::string& folder)
    : folder_(folder.empty() ? userCacheFolder().string() : folder) {}

std::string KernelCache::entryPath(const std::string& key) const {
    return concat(folder_, '/', hashText(key), ".bin");
}

std::optional<std::string> KernelCache::find(const std::string& key) const {
    if (folder_.empty()) return std::nullopt;
    std::ifstream file(entryPath(key), std::ios::binary);
    std::string firstLine;
    std::getline(file, firstLine);
    std::ostringstream rest;
    rest << file.rdbuf();
    std::string binary = std::move(rest).str();
    if (firstLine != checksum(key, binary)) return std::nullopt;
    return binary;
}

void KernelCache::store(const std::string& key, const std::string& binary) const {
    if (folder_.empty()) return;
    std::error_code ignored;
    fs::create_directories(folder_, ignored);
    const fs::path draft = concat(folder_, "/draft-", std::random_device()());
    std::ofstream file(draft, std::ios::binary);
    file << checksum(key, binary) << '\n' << binary;
    file.close();
    if (file) fs::rename(draft, entryPath(key), ignored);
    fs::remove(draft, ignored);
}

}  // namespace reticle

#include "compute/base/module.hpp"

#include <dlfcn.h>

#include <filesystem>

#include "compute/base/error.hpp"

namespace reticle {
namespace {

std::filesystem::path modulePath(const std::string& name) {
    const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
    return prefix / "lib" / "reticle" / (name + ".so");
}

}  // namespace

bool isModuleInstalled(const std::string& name) {
    return std::filesystem::exists(modulePath(name));
}

void* loadModuleSymbol(const std::string& name, const char* symbol) {
    void* module = dlopen(modulePath(name).c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* address = module != nullptr ? dlsym(module, symbol) : nullptr;
    if (address == nullptr) throw Error(dlerror());
    return address;
}

}  // namespace reticle

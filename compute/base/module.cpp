#include "compute/base/module.hpp"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <memory>

#include "compute/base/error.hpp"

namespace reticle {
namespace {

std::filesystem::path privateFolder() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib" / "reticle";
}

std::filesystem::path modulePath(const std::string& name) {
    return privateFolder() / (name + ".so");
}

}  // namespace

bool isModuleInstalled(const std::string& name) {
    return std::filesystem::exists(modulePath(name));
}

void runCompanion(const std::string& name, std::vector<std::string> arguments, const std::string& input) {
    // A file, as a pipe to a program that has died would raise a signal here.
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
    if (!file || std::fputs(input.c_str(), file.get()) < 0 || std::fseek(file.get(), 0, SEEK_SET) != 0) {
        throw Error("cannot write a temporary file for " + name);
    }
    arguments.insert(arguments.begin(), privateFolder() / name);
    std::vector<char*> pointers(arguments.size() + 1);
    for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(file.get()), STDIN_FILENO);
    pid_t child = 0;
    const int failure = posix_spawn(&child, pointers.front(), &actions, nullptr, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) throw Error("cannot start " + arguments.front());

    constexpr int lowPriority = 10;
    setpriority(PRIO_PROCESS, child, lowPriority);
    waitpid(child, nullptr, 0);
}

void* loadModuleSymbol(const std::string& name, const char* symbol) {
    void* module = dlopen(modulePath(name).c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* address = module != nullptr ? dlsym(module, symbol) : nullptr;
    if (address == nullptr) throw Error(dlerror());
    return address;
}

}  // namespace reticle

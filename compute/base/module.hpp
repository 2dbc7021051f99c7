#pragma once

#include <string>
#include <vector>

namespace reticle {

/// A symbol of the module lib/reticle/NAME.so beside the program's bin folder. Modules stay loaded.
/// Throws an Error with the loader's reason.
void* loadModuleSymbol(const std::string& name, const char* symbol);

bool isModuleInstalled(const std::string& name);

/// Runs the program lib/reticle/NAME at low priority, with `input` on its standard input, and waits for it.
void runCompanion(const std::string& name, std::vector<std::string> arguments, const std::string& input);

template <class Function>
Function* loadModule(const std::string& name, const char* function) {
    return reinterpret_cast<Function*>(loadModuleSymbol(name, function));
}

}  // namespace reticle

#include "compute/device/kernel_spec.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "compute/device/kernel_files.hpp"

namespace reticle {
namespace {

std::string_view kernelFile(std::string_view path) {
    const auto found = std::ranges::find(kernelFiles(), path, &KernelFile::path);
    if (found == kernelFiles().end()) throw std::logic_error(concat("there is no kernel file ", path));
    return found->text;
}

/// Pastes in each included file once, whatever #if it stands under. Drivers would look for them on disk.
class IncludeResolver {
public:
    explicit IncludeResolver(std::function<std::string()> generate = {}) : generate_(std::move(generate)) {}

    std::string resolve(const std::string& path) {
        if (!included_.insert(path).second) return {};
        const std::string text = path == "generated.cl" ? generate_() : std::string(kernelFile(path));
        constexpr std::string_view directive = "#include \"";

        std::string result = concat("#line 1 \"", path, "\"\n");
        std::size_t copied = 0;
        for (std::size_t at = text.find(directive); at != std::string::npos;
             at = text.find(directive, copied)) {
            if (at > 0 && text[at - 1] != '\n') {
                result.append(text, copied, at + 1 - copied);
                copied = at + 1;
                continue;
            }
            const std::size_t name = at + directive.size();
            const std::size_t quote = text.find('"', name);
            const auto line =
                std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(at), '\n') + 1;
            result += concat(text.substr(copied, at - copied), resolve(text.substr(name, quote - name)),
                             "\n#line ", line, " \"", path, "\"\n");
            copied = quote + 1;
        }
        return result + text.substr(copied);
    }

private:
    std::function<std::string()> generate_;
    std::set<std::string> included_;
};

std::string asMacros(const std::vector<Define>& defines) {
    std::string text;
    for (const auto& [name, value] : defines) text += concat("#define ", name, ' ', value, '\n');
    return text;
}

}  // namespace

std::string identityOf(const KernelSpec& spec) {
    return concat(spec.file, ' ', spec.entry, ' ', spec.group.x, ' ', spec.group.y, ' ', nameOf(spec.type),
                  ' ', spec.lanes, ' ', spec.scratchBytes, '\n', asMacros(spec.defines));
}

std::string programBody(const KernelSpec& spec) {
    const std::vector<Define> common{{"GROUP_X", spec.group.x},
                                     {"GROUP_Y", spec.group.y},
                                     {"GROUP_SIZE", spec.group.x * spec.group.y},
                                     {"SAMPLE_TYPE", nameOf(spec.type)},
                                     {"SAMPLE_BYTES", bytesPerSample(spec.type)},
                                     {"SAMPLE_IS_FLOAT", isFloat(spec.type)},
                                     {"SAMPLE_IS_SIGNED", lowestSample(spec.type) < 0},
                                     {"LANES", spec.lanes},
                                     {"SCRATCH_BYTES", spec.scratchBytes}};
    return asMacros(common) + asMacros(spec.defines) + IncludeResolver(spec.generate).resolve(spec.file);
}

std::string programPrelude(const std::string& preludeFile, const DeviceLimits& limits) {
    return asMacros({{"GPU_SHAPED", limits.shape == DeviceKind::gpu},
                     {"PTX_ARCHITECTURE", limits.ptxArchitecture},
                     {"HAS_DOUBLES", limits.hasDoubles}}) +
           IncludeResolver().resolve(preludeFile) + '\n';
}

}  // namespace reticle

#include "compute/device/program_store.hpp"

#include <future>

#include "compute/base/error.hpp"
#include "compute/base/stopwatch.hpp"

namespace reticle {
namespace {

EntryPoint entryOf(const KernelSpec& spec) {
    return {spec.entry, spec.group, spec.scratchBytes};
}

}  // namespace

struct ProgramStore::BackgroundBuild {
    std::string identity;
    /// A failure is dropped: get() meets it again and reports it.
    std::future<void> done;
};

ProgramStore::ProgramStore(DeviceLayer& layer, const DeviceLimits& limits, const std::string& cacheFolder,
                           Observer observer)
    : layer_(layer),
      prelude_(programPrelude(layer.preludeFile(), limits)),
      compiler_(layer.compilerIdentity()),
      cache_(cacheFolder),
      observer_(std::move(observer)) {}

ProgramStore::~ProgramStore() = default;

Program& ProgramStore::get(const KernelSpec& spec) {
    std::unique_ptr<Program>& program = programs_[identityOf(spec)];
    if (!program) {
        const Stopwatch stopwatch;
        program = build(spec);
        buildSeconds_ += stopwatch.seconds();
    }
    return *program;
}

bool ProgramStore::isReady(const KernelSpec& spec) {
    if (background_ && background_->done.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        programs_.try_emplace(background_->identity);
        background_.reset();
    }
    const std::string identity = identityOf(spec);
    if (programs_.contains(identity)) return true;
    if (background_ && background_->identity == identity) return false;

    const std::string text = prelude_ + programBody(spec);
    if (cache_.find(compiler_ + text)) return true;
    if (!background_) {
        const auto build = [this, text, entry = entryOf(spec)] {
            cache_.store(compiler_ + text, layer_.compileAside(text, entry));
        };
        background_ = std::make_unique<BackgroundBuild>(
            BackgroundBuild{identity, std::async(std::launch::async, build)});
    }
    return false;
}

std::unique_ptr<Program> ProgramStore::build(const KernelSpec& spec) {
    const std::string body = programBody(spec);
    if (observer_) observer_(body);
    const std::string text = prelude_ + body;
    if (const auto binary = cache_.find(compiler_ + text)) {
        try {
            return layer_.load(*binary, entryOf(spec));
        } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): an entry that is refused is rebuilt
        }
    }
    auto program = layer_.compile(text, entryOf(spec));
    cache_.store(compiler_ + text, program->binary());
    return program;
}

}  // namespace reticle

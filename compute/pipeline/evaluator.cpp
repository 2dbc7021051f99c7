#include "compute/pipeline/evaluator.hpp"

#include "compute/base/stopwatch.hpp"
#include "compute/base/text.hpp"
#include "compute/device/transfer.hpp"
#include "compute/image/tiling.hpp"
#include "compute/kernels/pixels.hpp"

namespace reticle {
namespace {

class EvaluatedImage final : public LazyImage {
public:
    EvaluatedImage(Evaluator& evaluator, NodePtr node) : evaluator_(evaluator), node_(std::move(node)) {}

    const ImageInfo& info() const override { return node_->info; }
    Device& device() const override { return evaluator_.device(); }
    DeviceImage read(const Region& region) const override { return evaluator_.read(node_, region); }
    void forEachTile(const Region& region, const TileVisitor& visit) const override {
        evaluator_.forEachTile(node_, region, visit);
    }

private:
    Evaluator& evaluator_;
    NodePtr node_;
};

class DownloadingSource final : public ImageSource {
public:
    DownloadingSource(Evaluator& evaluator, NodePtr node)
        : ImageSource(node->info), evaluator_(evaluator), node_(std::move(node)) {}

    void read(const HostView& destination) const override {
        if (node_->source) return node_->source->read(destination);
        evaluator_.forEachTile(node_, destination.region, [&](const DeviceImage& tile) {
            download(evaluator_.device(), tile, destination);
        });
    }

private:
    Evaluator& evaluator_;
    NodePtr node_;
};

Region regionToCompute(const Stage& stage, const Region& wanted) {
    return withAlignedColumns(stage.computedRegion(wanted).within(stage.info().region()),
                              stage.info().shape.width);
}

/// Never empty, so that a stage always has an image to pass to its kernel.
Region regionToRead(const Stage& stage, const Node& node, std::size_t input, const Region& output) {
    const Region whole = node.inputs[input]->info.region();
    Region needed = stage.inputRegion(input, output);
    for (const Region::Axis axis : Region::axes()) {
        const int begin = std::clamp((needed.*axis).begin, 0, (whole.*axis).end - 1);
        needed.*axis = {begin, std::clamp((needed.*axis).end, begin + 1, (whole.*axis).end)};
    }
    return needed;
}

void computeFilter(Device& device, Stage& stage, std::span<const DeviceImage> inputs,
                   const DeviceImage& output) {
    const Interval channels = output.region().channels;
    const Interval dataChannels = channels.within(output.info().dataChannels());
    if (dataChannels.size() > 0) {
        const DeviceImage data = output.view(output.region().with(&Region::channels, dataChannels));
        stage.compute(device, inputs, data);
        fillOutsideValidArea(device, data);
    }
    if (dataChannels.size() < channels.size()) {
        const DeviceImage alpha = output.channel(channels.end - 1);
        convertSamples(device, inputs.front().view(alpha.region()), alpha);
    }
}

double bytesOf(const Node& node, const Region& region) {
    return static_cast<double>(DeviceImage::bytesFor(node.info.type, region));
}

double outputAndScratchBytes(const Stage& stage, const Node& node, const Region& region) {
    return bytesOf(node, region) + stage.scratchBytesPerSample() * static_cast<double>(region.sampleCount());
}

double bytesInOnePiece(const Stage& stage, const Node& node, const Region& wanted) {
    const Region region = regionToCompute(stage, wanted);
    double bytes = outputAndScratchBytes(stage, node, region);
    for (std::size_t i = 0; i < node.inputs.size(); ++i)
        bytes += bytesOf(*node.inputs[i], regionToRead(stage, node, i, region));
    return bytes;
}

Region lastPixelOf(const Region& region) {
    return Region{Interval::at(region.x.end - 1), Interval::at(region.y.end - 1)}.with(
        region.plane(region.planeCount() - 1));
}

bool canBeCut(const Stage& stage, const Node& node, const Region& region) {
    return 2 * bytesInOnePiece(stage, node, lastPixelOf(region)) < bytesInOnePiece(stage, node, region);
}

/// Calls `work`, and puts a UsageError down to the node's step unless it names one already.
template <class Work>
auto onBehalfOf(const Node& node, const Work& work) {
    try {
        return work();
    } catch (const StepError&) {
        throw;
    } catch (const UsageError& error) {
        throw StepError(node.stepIndex, node.step, error.what());
    }
}

}  // namespace

Evaluator::Evaluator(Device& device, std::size_t memoryBudget)
    : device_(device),
      memoryBudget_(memoryBudget > 0 ? memoryBudget : defaultBudget(device)),
      memoryLimit_(device.limits().memoryBytes),
      cache_(memoryBudget_ / 2) {
    device_.setMemoryLimit(memoryBudget_);
}

std::size_t Evaluator::defaultBudget(const Device& device) {
    // A CPU device shares its memory with everything else, and a GPU with the desktop.
    return device.limits().memoryBytes / (device.info().kind == DeviceKind::cpu ? 3 : 2);
}

DeviceImage Evaluator::read(const NodePtr& node, const Region& region) {
    if (region.isEmpty() || !node->info.region().contains(region))
        throw std::logic_error("a region lies outside its image");
    if (const auto cached = cache_.find(node->imageKey, region)) return *cached;

    const std::shared_ptr<PreparedStep> step = node->source ? nullptr : prepared(node);
    if (step && step->stage->role() == Stage::Role::passThrough) {
        return read(node->inputs.front(), region).describedAs(node->info);
    }
    const auto compute = [&] {
        const auto make = [&] {
            return step ? computeStep(*node, *step, region) : loadSource(*node, region);
        };
        // A lack of memory is put down to the step that needs the region in one piece.
        const DeviceImage image =
            !step || canBeCut(*step->stage, *node, region) ? make() : onBehalfOf(*node, make);
        cache_.store(node->imageKey, image);
        return image.view(region);
    };
    try {
        return compute();
    } catch (const OutOfDeviceMemory&) {
        // Other programs may hold part of what the budget counts on.
        cache_.clear();
        return compute();
    }
}

void Evaluator::forEachTile(const NodePtr& node, const Region& region, const LazyImage::TileVisitor& visit) {
    // Kernels take planes as the depth of their grid, and a stage may add a halo of them.
    constexpr int maxPlanes = 16384;
    const double tileBudget =
        static_cast<double>(std::min(memoryBudget_ / 2, device_.limits().maxAllocationBytes));
    const auto fits = [&](const Region& tile) {
        if (tile.planeCount() > maxPlanes) return false;
        const double bytes = bytesToCompute(node, tile);
        if (bytes <= tileBudget) return true;
        // Where a single pixel needs about as much, cutting further would only repeat the work.
        return bytes <= 2 * bytesToCompute(node, lastPixelOf(tile));
    };
    const Grain grain{DeviceImage::columnAlignment, DeviceImage::columnAlignment, node->info.roles.rgb};
    forEachPiece(region, grain, fits, [&](const Region& tile) { visit(read(node, tile)); });
}

std::unique_ptr<LazyImage> Evaluator::lazyImage(NodePtr node) {
    return std::make_unique<EvaluatedImage>(*this, std::move(node));
}

std::unique_ptr<ImageSource> Evaluator::hostSource(NodePtr node) {
    return std::make_unique<DownloadingSource>(*this, std::move(node));
}

std::shared_ptr<const Table> Evaluator::table(const NodePtr& node) {
    const std::shared_ptr<PreparedStep> step = prepared(node);
    if (!step->table) {
        step->wholeImageSeconds += withLazyInputs(*node, [&](LazyInputs inputs) {
            step->table = std::make_shared<Table>(step->stage->table(inputs));
        });
    }
    return step->table;
}

std::optional<StepReport> Evaluator::report(const NodePtr& node) const {
    const auto step = std::ranges::find(steps_, node->key, &PreparedStep::key);
    if (step == steps_.end()) return std::nullopt;
    return StepReport{(*step)->wholeImageSeconds + (*step)->computeSeconds, (*step)->stage->autoValues()};
}

std::shared_ptr<Evaluator::PreparedStep> Evaluator::prepared(const NodePtr& node) {
    constexpr std::size_t maxSteps = 128;
    if (const auto known = std::ranges::find(steps_, node->key, &PreparedStep::key); known != steps_.end()) {
        steps_.splice(steps_.begin(), steps_, known);
        return steps_.front();
    }
    auto step = std::make_shared<PreparedStep>(PreparedStep{node->key, node->bind()});
    step->wholeImageSeconds = withLazyInputs(*node, [&](LazyInputs inputs) { step->stage->prepare(inputs); });
    steps_.push_front(step);
    if (steps_.size() > maxSteps) steps_.pop_back();
    return step;
}

double Evaluator::withLazyInputs(const Node& node, const std::function<void(LazyInputs)>& work) {
    std::vector<std::unique_ptr<LazyImage>> owners;
    std::vector<const LazyImage*> inputs;
    inputs.reserve(node.inputs.size());
    for (const NodePtr& input : node.inputs) inputs.push_back(owners.emplace_back(lazyImage(input)).get());
    return onBehalfOf(node, [&] { return ownSeconds([&] { work(inputs); }); });
}

double Evaluator::ownSeconds(const std::function<void()>& work) {
    const auto elsewhere = [&] { return accountedSeconds_ + device_.buildSeconds(); };
    const double before = elsewhere();
    const Stopwatch stopwatch;
    work();
    device_.finish();
    const double seconds = std::max(stopwatch.seconds() - (elsewhere() - before), 0.0);
    accountedSeconds_ += seconds;
    return seconds;
}

DeviceImage Evaluator::computeStep(const Node& node, PreparedStep& step, const Region& wanted) {
    Stage& stage = *step.stage;
    const Region region = regionToCompute(stage, wanted);
    checkFits(bytesInOnePiece(stage, node, wanted), bytesOf(node, region), region);

    const double carrySeconds =
        withLazyInputs(node, [&](LazyInputs lazy) { stage.prepareRegion(lazy, region); });
    std::vector<DeviceImage> inputs;
    inputs.reserve(node.inputs.size());
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
        inputs.push_back(read(node.inputs[i], regionToRead(stage, node, i, region)));
    }
    device_.checkpoint();
    DeviceImage output(device_, node.info, region);
    const auto compute = [&] {
        if (stage.role() == Stage::Role::filter) return computeFilter(device_, stage, inputs, output);
        stage.compute(device_, inputs, output);
    };
    step.computeSeconds = carrySeconds + onBehalfOf(node, [&] { return ownSeconds(compute); });
    return output;
}

DeviceImage Evaluator::loadSource(const Node& node, const Region& wanted) {
    device_.checkpoint();
    checkFits(bytesOf(node, wanted), bytesOf(node, wanted), wanted);
    DeviceImage image(device_, node.info, withAlignedColumns(wanted, node.info.shape.width));
    ownSeconds([&] { upload(device_, *node.source, image); });
    return image;
}

void Evaluator::checkFits(double bytes, double largestBytes, const Region& region) const {
    const DeviceLimits& limits = device_.limits();
    const auto limit = static_cast<double>(memoryLimit_);
    const auto largestAllowed = static_cast<double>(limits.maxAllocationBytes);
    if (bytes <= limit && largestBytes <= largestAllowed) return;

    const std::string need = concat("it has to hold ", region.x.size(), " × ", region.y.size(),
                                    region.planeCount() > 1 ? concat(" × ", region.planeCount()) : "",
                                    " samples at once, which takes about ", formatBytes(bytes), " of memory");
    if (bytes <= static_cast<double>(limits.memoryBytes) && largestBytes <= largestAllowed) {
        throw UsageError(concat(need, ", but the limit is ", formatBytes(limit),
                                ". Raise --memory-limit, or crop the image"));
    }
    throw UsageError(concat(
        need, ", but the device has ", formatBytes(static_cast<double>(limits.memoryBytes)), ", and at most ",
        formatBytes(largestAllowed), " in one piece. Crop the image, or choose a device with more memory"));
}

double Evaluator::bytesToCompute(const NodePtr& node, const Region& wanted) {
    if (cache_.find(node->imageKey, wanted)) return 0;
    if (node->source) return bytesOf(*node, wanted);

    const std::shared_ptr<PreparedStep> step = prepared(node);
    const Stage& stage = *step->stage;
    if (stage.role() == Stage::Role::passThrough) return bytesToCompute(node->inputs.front(), wanted);

    // An input's own inputs can be dropped once it is computed, so the peak is at one step or another.
    const Region region = regionToCompute(stage, wanted);
    double own = outputAndScratchBytes(stage, *node, region);
    double earlierPeak = 0;
    for (std::size_t i = 0; i < node->inputs.size(); ++i) {
        const Region needed = regionToRead(stage, *node, i, region);
        // Twice, for the copy that withBorder() may make.
        own += 2 * bytesOf(*node->inputs[i], needed);
        earlierPeak = std::max(earlierPeak, bytesToCompute(node->inputs[i], needed));
    }
    return std::max(own, earlierPeak);
}

}  // namespace reticle

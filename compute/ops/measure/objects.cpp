#include "compute/ops/measure/objects.hpp"

#include <numeric>

#include "compute/base/error.hpp"

namespace reticle {
namespace {

[[noreturn]] void refuseIntensities() {
    throw UsageError(
        "it takes a mask or labels, but the image holds intensities. Put a threshold step before it");
}

}  // namespace

Objects::Objects(Device& device, const DeviceImage& image, bool isVolume, Numbering numbering)
    : pieces(device, image, isVolume), seeds(pieces.seeds()) {
    const std::vector<Seed> firsts = device.download<Seed>(seeds, seeds.bytes() / sizeof(Seed));
    names.reserve(firsts.size());
    for (const Seed& seed : firsts) {
        const int plane = isVolume ? 0 : seed.plane;
        const std::uint32_t next = names.empty() || names.back().plane != plane ? 1 : names.back().label + 1;
        names.push_back({plane, numbering == Numbering::mask ? next : seed.label});
        if (names.back().label == 0) refuseIntensities();
    }
    objectOfPiece.resize(firsts.size());
    std::iota(objectOfPiece.begin(), objectOfPiece.end(), 0);
    if (std::ranges::adjacent_find(names, std::greater_equal{}) == names.end()) return;

    const std::vector<Name> nameOfPiece = names;
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    // Each grey level of a picture is scattered over many pieces, while a label has one or a few.
    if (image.info().kind == ImageKind::intensity && firsts.size() > 4 * count() + 1000) refuseIntensities();
    std::ranges::transform(nameOfPiece, objectOfPiece.begin(), [&](Name name) {
        return static_cast<std::uint32_t>(std::ranges::lower_bound(names, name) - names.begin());
    });
    objectOfPieceOnDevice = device.upload(objectOfPiece);
}

void Objects::paint(const DeviceImage& output, const std::vector<std::uint32_t>& values) const {
    std::vector<std::uint32_t> ofPieces(objectOfPiece.size());
    std::ranges::transform(objectOfPiece, ofPieces.begin(),
                           [&](std::uint32_t object) { return values[object]; });
    pieces.paint(output, pieces.device().upload(ofPieces));
}

void LabelledStage::prepare(LazyInputs inputs) {
    const LazyImage& input = *inputs.front();
    if (holdsLabels(input.info())) return;
    numbering_ = Numbering::mask;
    if (input.info().kind == ImageKind::mask) return;

    std::optional<Seed> first;
    Device& device = input.device();
    forEachBatch(device, info().region(), [&](const Region& batch) {
        if (numbering_ == Numbering::labels) return;
        const Pieces pieces(device, input.read(batch), isVolume());
        for (const Seed& seed : device.download<Seed>(pieces.seeds(), pieces.count())) {
            if (!first) first = seed;
            if (seed.label != first->label || seed.sample != first->sample) numbering_ = Numbering::labels;
        }
    });
}

void LabelledStage::forEachObjects(const LazyImage& input,
                                   const std::function<void(const Objects&)>& visit) const {
    forEachBatch(input.device(), info().region(), [&](const Region& batch) {
        const Objects objects = objectsOf(input.device(), input.read(batch));
        if (objects.count() > 0) visit(objects);
    });
}

}  // namespace reticle

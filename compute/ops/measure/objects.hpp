#pragma once

#include "compute/ops/objects/object_stage.hpp"
#include "compute/ops/objects/pieces.hpp"

namespace reticle {

inline bool holdsLabels(const ImageInfo& image) {
    return image.kind == ImageKind::labels2d || image.kind == ImageKind::labels3d;
}

/// What the non-zero samples of an image mean.
enum class Numbering {
    /// Each connected piece is an object.
    mask,
    /// The pieces of a plane or volume that have one value are one object.
    labels,
};

/// The objects of whole planes or of a volume, in order of plane and then of label.
struct Objects {
    struct Name {
        /// Within the grid; 0 in a volume.
        int plane;
        std::uint32_t label;

        auto operator<=>(const Name&) const = default;
    };

    /// Throws a UsageError if the samples are plainly intensities.
    Objects(Device& device, const DeviceImage& image, bool isVolume, Numbering numbering);

    std::size_t count() const { return names.size(); }

    /// Gives each object's pixels its value, and the others 0.
    void paint(const DeviceImage& output, const std::vector<std::uint32_t>& values) const;

    /// Runs a kernel whose parameters start with OBJECTS.
    template <class... Values>
    void launch(const KernelSpec& spec, Extent items, const Values&... values) const {
        pieces.launch(spec, items, objectOfPieceOnDevice, values...);
    }

    /// The same for a kernel that adds up columns of words, and takes their height next.
    template <class... Values>
    void sum(const KernelSpec& spec, const Values&... values) const {
        constexpr int rows = 16;
        launch(spec, pieces.grid().items(Grid::wordPixels, rows), rows, values...);
    }

    Pieces pieces;
    Buffer seeds;
    std::vector<Name> names;
    std::vector<std::uint32_t> objectOfPiece;
    /// Null where each piece is the object of its own number.
    Buffer objectOfPieceOnDevice;
};

/// A stage that takes labels, or a mask that it labels.
class LabelledStage : public ObjectStage {
public:
    using ObjectStage::ObjectStage;

    /// A file does not say what it holds: one non-zero value makes it a mask, and several make it labels.
    void prepare(LazyInputs inputs) override;

protected:
    Objects objectsOf(Device& device, const DeviceImage& batch) const {
        return {device, batch, isVolume(), numbering_};
    }

    void forEachObjects(const LazyImage& input, const std::function<void(const Objects&)>& visit) const;

private:
    Numbering numbering_ = Numbering::labels;
};

}  // namespace reticle

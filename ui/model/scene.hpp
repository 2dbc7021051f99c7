#pragma once

#include "compute/pipeline/plan.hpp"
#include "ui/model/display.hpp"

namespace reticle {

class Document;

/// One step's result as part of the picture.
struct Layer {
    NodePtr node;
    int stepIndex = 0;
    int stepKey = 0;
    /// These two have an entry for each channel but alpha. No limits means automatic contrast.
    std::vector<ChannelLook> channels;
    std::vector<std::optional<Range>> limits;
    /// Set for a layer that is drawn over the others.
    std::optional<OverlayLook> overlay;

    const ImageInfo& info() const { return node->info; }
    bool isIndexed() const { return channels.front().isIndexed(info()); }
};

/// All that the worker needs to draw a document. It is a value, so it can cross threads.
struct Scene {
    /// From the bottom up, all on one grid.
    std::vector<Layer> layers;
    /// The layer whose contrast can be set: the selected step's, unless that is a mask or labels.
    std::optional<std::size_t> adjusted;
    int activeChannel = 0;
    int slice = 0;
    int frame = 0;
    std::optional<ObjectId> selectedObject;

    /// Of the adjusted layer; for a threshold, its input. Null if there is nothing to plot.
    NodePtr plotted;
    bool plotsThreshold = false;
    /// The selected step's input, if its form has levels whose sliders must suit it.
    NodePtr levelsInput;
    /// The selected step if it makes a table, otherwise the last that does; or null.
    NodePtr table;
    /// The result of each step that works; null for one that is switched off.
    std::vector<NodePtr> steps;
    Pipeline pipeline;

    const ImageInfo& info() const { return layers.back().info(); }
    const Layer* adjustedLayer() const { return adjusted ? &layers[*adjusted] : nullptr; }
    /// The topmost, or null.
    const Layer* overlayLayer() const { return layers.back().overlay ? &layers.back() : nullptr; }
    /// Whether the rows of the table are this layer's objects.
    bool isMeasured(const Layer& layer) const;
};

/// Shows the selected step's result. A mask, labels and the document's overlay step are drawn over the
/// source instead, which is first put through the same warps.
Scene composeScene(const Document& document);

}  // namespace reticle

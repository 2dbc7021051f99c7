#include "ui/model/scene.hpp"

#include "compute/ops/registry.hpp"
#include "ui/model/document.hpp"
#include "ui/model/gestures.hpp"

namespace reticle {
namespace {

bool haveSameGrid(const NodePtr& a, const NodePtr& b) {
    Shape shape = a->info.shape;
    shape.channels = b->info.shape.channels;
    return shape == b->info.shape;
}

/// Null where the two cannot be laid over each other.
NodePtr onGridOf(const NodePtr& image, const NodePtr& target) {
    try {
        const NodePtr aligned = alignedTo(image, target);
        return haveSameGrid(aligned, target) ? aligned : nullptr;
    } catch (const UsageError&) {
        return nullptr;
    }
}

Layer layerOf(const Document& document, int index, bool isOverlay) {
    const Display& display = document.display();
    Layer layer{document.resultOf(index), index, document.keyOf(index)};
    layer.channels = display.channelsOf(layer.info());
    for (int channel = 0; channel < layer.info().dataChannels().end; ++channel) {
        layer.limits.push_back(display.limitsOf(layer.stepKey, layer.info(), channel));
    }
    if (layer.isIndexed() && !layer.limits.front()) layer.limits.front() = Range{0, 255};
    if (isOverlay) layer.overlay = display.overlayOf(layer.info().kind);
    return layer;
}

/// Whichever side has been through fewer warps is put through the rest.
void addOverlay(std::vector<Layer>& layers, Layer overlay) {
    if (const NodePtr aligned = onGridOf(overlay.node, layers.back().node)) {
        overlay.node = aligned;
    } else {
        if (!std::ranges::all_of(layers,
                                 [&](const Layer& layer) { return !!onGridOf(layer.node, overlay.node); }))
            return;
        for (Layer& layer : layers) layer.node = onGridOf(layer.node, overlay.node);
    }
    layers.push_back(std::move(overlay));
}

std::vector<Layer> layersOf(const Document& document, int shown) {
    const std::optional<int> pinned = document.overlayStep();
    const bool isOverlay = shown == pinned || document.resultOf(shown)->info.kind != ImageKind::intensity;
    std::vector<Layer> layers{layerOf(document, shown, isOverlay)};

    if (isOverlay && document.display().showsImageUnderOverlay) {
        Layer source = layerOf(document, Document::sourceIndex, false);
        source.node = onGridOf(source.node, layers.front().node);
        if (source.node && source.info().kind == ImageKind::intensity) layers.insert(layers.begin(), source);
    }
    if (pinned && *pinned < document.workingSteps() && document.pipeline()[*pinned].enabled &&
        document.resultOf(*pinned)->imageKey != document.resultOf(shown)->imageKey) {
        addOverlay(layers, layerOf(document, *pinned, true));
    }
    return layers;
}

bool hasLevels(const Step& step) {
    return std::ranges::count(operationNamed(step.operation).parameters, ParameterType::level,
                              &Parameter::type) > 0;
}

}  // namespace

bool Scene::isMeasured(const Layer& layer) const {
    return table && isLabels(layer.info().kind) && table->imageKey == layer.node->imageKey;
}

Scene composeScene(const Document& document) {
    const Display& display = document.display();
    const int selected = document.selectedStep();
    const int shown = std::min(selected, document.workingSteps() - 1);
    Scene scene{.layers = layersOf(document, shown),
                .selectedObject = display.selectedObject,
                .pipeline = document.pipeline()};
    scene.slice = std::min(display.slice, scene.info().shape.slices - 1);
    scene.frame = std::min(display.frame, scene.info().shape.frames - 1);

    for (std::size_t i = 0; i < scene.layers.size(); ++i) {
        const Layer& layer = scene.layers[i];
        if (layer.info().kind != ImageKind::intensity || (layer.overlay && layer.stepIndex != shown))
            continue;
        scene.adjusted = i;
        scene.plotted = layer.node;
        scene.activeChannel = std::min(display.activeChannel, layer.info().dataChannels().end - 1);
    }
    if (selected != Document::sourceIndex && selected <= document.workingSteps()) {
        const Step& step = document.pipeline()[selected];
        scene.plotsThreshold = isThreshold(step) && step.enabled;
        if (scene.plotsThreshold) scene.plotted = thresholdedImage(document, selected);
        if (hasLevels(step)) scene.levelsInput = document.inputOf(selected);
    }
    for (int index = 0; index < document.workingSteps(); ++index) {
        const Step& step = document.pipeline()[index];
        scene.steps.push_back(step.enabled ? document.resultOf(index) : nullptr);
        const bool hasSelectedTable = scene.table && static_cast<int>(scene.table->stepIndex) == selected;
        if (step.enabled && operationNamed(step.operation).makesTable && !hasSelectedTable) {
            scene.table = scene.steps.back();
        }
    }
    return scene;
}

}  // namespace reticle

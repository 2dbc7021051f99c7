#include "ui/model/scene_renderer.hpp"

#include <bit>

#include "compute/device/transfer.hpp"
#include "ui/model/preview.hpp"

namespace reticle {
namespace {

constexpr Color behindAlpha = 0x404040;

Region shownPlane(const Scene& scene, const NodePtr& node, int channel) {
    const Shape& shape = node->info.shape;
    return shape.region().with(PlaneIndex{channel, std::min(scene.slice, shape.slices - 1),
                                          std::min(scene.frame, shape.frames - 1)});
}

void collectImages(const NodePtr& node, std::set<Hash>& keys) {
    if (!node) return;
    if (!keys.insert(node->key).second) return;
    for (const NodePtr& input : node->inputs) collectImages(input, keys);
}

bool hasAutomaticContrast(const Layer& layer, std::size_t channel) {
    return layer.info().kind == ImageKind::intensity && layer.channels[channel].isVisible &&
           !layer.limits[channel];
}

std::vector<ChannelPaint> levelsOf(const Layer& layer, const std::vector<Range>& limits) {
    std::vector<ChannelPaint> paints;
    for (int channel = 0; channel < static_cast<int>(limits.size()); ++channel) {
        const ChannelLook& look = layer.channels[channel];
        if (!look.isVisible) continue;
        paints.push_back({channel, limits[channel],
                          layer.overlay ? veil(layer.overlay->color, 0, layer.overlay->opacity)
                                        : look.colorsFor(layer.info())});
    }
    const ImageInfo& info = layer.info();
    if (info.roles.alpha && !layer.overlay) {
        const double opaque = isFloat(info.type) ? 1 : highestSample(info.type);
        paints.push_back({info.shape.channels - 1, {0, opaque}, veil(behindAlpha, 1, 0)});
    }
    return paints;
}

int outlineWidthFor(const OverlayLook& look, const ScreenGrid& grid, double pixelRatio) {
    const int width = static_cast<int>(std::lround(pixelRatio * (grid.x.step * pixelRatio < 0.5 ? 2 : 1)));
    return look.hasOutlines ? width : 0;
}

void paintOutlinedMask(Screen& screen, const LazyImage& image, const Layer& layer, int outlineWidth) {
    ObjectPaint paint{.fillOpacity = layer.overlay->opacity, .outlineWidth = outlineWidth};
    paint.colors.fill(layer.overlay->color);
    for (int channel = 0; channel < std::ssize(layer.channels); ++channel) {
        if (layer.channels[channel].isVisible) screen.paintObjects(image, channel, paint);
    }
}

/// 0 if the selected object is elsewhere.
int selectedLabel(const Scene& scene, const Layer& layer, PlaneIndex plane) {
    if (!scene.selectedObject) return 0;
    if (layer.info().kind == ImageKind::labels3d) plane.slice = scene.selectedObject->plane.slice;
    return scene.selectedObject->plane == plane ? static_cast<int>(scene.selectedObject->label) : 0;
}

std::vector<std::uint8_t> shadesBy(const ResultTable& table, int column, PlaneIndex plane) {
    const Range extent = table.extent(column);
    std::vector<std::uint8_t> shades;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (!table.appliesTo(row, plane)) continue;
        const auto label = static_cast<std::size_t>(table.objectAt(row).label);
        if (label >= shades.size()) shades.resize(label + 1);
        shades[label] = toSample<std::uint8_t>(255 * (table.number(row, column) - extent.min) /
                                               (extent.max - extent.min));
    }
    return shades;
}

/// None if they would be too crowded to read.
std::vector<Picture::Number> numbersIn(const ResultTable& table, const ScreenGrid& grid) {
    constexpr std::size_t maxNumbers = 1000;
    const QRectF visible(QPointF(grid.x.start, grid.y.start), QPointF(grid.x.end(), grid.y.end()));
    std::vector<Picture::Number> numbers;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const std::optional<QPointF> centre = table.centreOf(row);
        if (!centre || !visible.contains(*centre)) continue;
        const ObjectId object = table.objectAt(row);
        if (object.plane.slice == grid.slice && object.plane.frame == grid.frame)
            numbers.push_back({*centre, object.label});
        if (numbers.size() > maxNumbers) return {};
    }
    return numbers;
}

}  // namespace

void SceneRenderer::begin(Evaluator& evaluator, const Scene& scene) {
    const std::uint64_t source = sourceOf(scene.layers.front().node)->identity();
    if (source != memory_.source) memory_ = {source};
    std::set<Hash> images;
    for (const NodePtr& node : scene.steps) collectImages(node, images);
    for (const Layer& layer : scene.layers) collectImages(layer.node, images);
    if (images == memory_.current) return;

    for (const Hash key : memory_.previous) {
        if (images.contains(key) || memory_.current.contains(key)) continue;
        evaluator.forget(key);
        memory_.drawn.erase(key);
    }
    memory_.previous = std::exchange(memory_.current, std::move(images));
}

std::optional<Picture> SceneRenderer::preview(Evaluator& evaluator, const Scene& scene,
                                              const ScreenGrid& grid) {
    const Layer& exact = scene.layers.front();
    const auto timed = memory_.isSlow.find(exact.stepKey);
    const bool isSlow = timed != memory_.isSlow.end() ? timed->second : !evaluator.device().isGpuShaped();
    // Up to a third coarser than the screen, so that a view just short of a power of two is quick too.
    const auto factor = static_cast<int>(std::bit_floor(static_cast<unsigned>(grid.x.step * 4 / 3)));
    if (!isSlow || factor < 2 || scene.layers.size() > 1 || memory_.drawn.contains(exact.node->imageKey))
        return std::nullopt;
    const NodePtr shrunk = shrunkCopy(exact.node, scene.pipeline, factor);
    if (!shrunk) return std::nullopt;
    if (memory_.preview && memory_.preview->imageKey != shrunk->imageKey)
        evaluator.forget(memory_.preview->imageKey);
    memory_.preview = shrunk;

    Scene small = scene;
    Layer& layer = small.layers.front();
    layer.node = shrunk;
    for (int channel = 0; channel < std::ssize(layer.limits); ++channel) {
        const auto last = memory_.limits.find({layer.stepKey, layer.info().type, channel});
        if (!layer.limits[channel] && last != memory_.limits.end()) layer.limits[channel] = last->second;
    }
    const auto scaled = [&](const ScreenAxis& axis, int Shape::* side) {
        const double ratio = static_cast<double>(layer.info().shape.*side) / exact.info().shape.*side;
        return ScreenAxis{axis.pixels, axis.start * ratio, axis.step * ratio};
    };
    try {
        Picture rough =
            paint(evaluator, small, {scaled(grid.x, &Shape::width), scaled(grid.y, &Shape::height)}, 1);
        rough.grid = {grid.x, grid.y, scene.slice, scene.frame};
        rough.isPreview = true;
        return rough;
    } catch (const StepError&) {
        // Its step numbers are not the user's. The exact attempt will tell what is wrong, if anything is.
        return std::nullopt;
    }
}

Picture SceneRenderer::picture(Evaluator& evaluator, const Scene& scene, const ScreenGrid& grid,
                               double pixelRatio) {
    constexpr double slowSeconds = 0.03;
    Picture picture = paint(evaluator, scene, grid, pixelRatio);
    for (const Layer& layer : scene.layers) {
        const std::optional<StepReport> report = evaluator.report(layer.node);
        if (memory_.drawn.insert(layer.node->imageKey).second && report)
            memory_.isSlow[layer.stepKey] = report->seconds > slowSeconds;
    }
    return picture;
}

Picture SceneRenderer::paint(Evaluator& evaluator, const Scene& scene, ScreenGrid grid, double pixelRatio) {
    grid.slice = scene.slice;
    grid.frame = scene.frame;
    Picture picture{.grid = grid};
    Screen screen(evaluator.device(), grid);
    for (const Layer& layer : scene.layers) {
        const std::unique_ptr<LazyImage> image = evaluator.lazyImage(layer.node);
        const std::vector<Range>& limits = picture.limits.emplace_back(limitsFor(evaluator, layer, grid));
        if (isLabels(layer.info().kind)) {
            paintLabels(evaluator, screen, scene, layer, pixelRatio, picture);
        } else if (layer.info().kind == ImageKind::mask && layer.overlay->hasOutlines) {
            paintOutlinedMask(screen, *image, layer, outlineWidthFor(*layer.overlay, grid, pixelRatio));
        } else {
            screen.paint(*image, levelsOf(layer, limits),
                         layer.isIndexed() ? Sampling::nearest : Sampling::area);
        }
        if (!layer.overlay && limits.size() == 1 && layer.channels.front().lut != ChannelLook().lut &&
            !layer.isIndexed()) {
            picture.legend = {{}, layer.channels.front().colorsFor(layer.info()), limits.front()};
        }
    }
    picture.image = QImage(grid.x.pixels, grid.y.pixels, QImage::Format_RGB32);
    if (picture.image.isNull()) throw std::bad_alloc();
    screen.read(reinterpret_cast<Color*>(picture.image.bits()));
    return picture;
}

std::vector<Range> SceneRenderer::limitsFor(Evaluator& evaluator, const Layer& layer,
                                            const ScreenGrid& grid) {
    const Region visible = grid.regionOf(layer.info().shape);
    // Then the exact limits take nothing but a short pass over what is computed anyway.
    const bool isSmallAndWhole = visible == layer.info().region() && visible.sampleCount() <= 4 << 20;
    std::vector<Range> limits;
    for (int channel = 0; channel < static_cast<int>(layer.limits.size()); ++channel) {
        const auto last = memory_.limits.find({layer.stepKey, layer.info().type, channel});
        if (!hasAutomaticContrast(layer, channel)) {
            limits.push_back(layer.limits[channel].value_or(Range{0, 255}));
        } else if (isSmallAndWhole || contrast_.knownLimits(layer.node, channel)) {
            limits.push_back(contrast_.limits(evaluator, layer.node, channel));
        } else if (last != memory_.limits.end()) {
            limits.push_back(last->second);
        } else {
            limits.push_back(contrast_.visibleLimits(evaluator, layer.node, channel, visible));
        }
        if (hasAutomaticContrast(layer, channel))
            memory_.limits[{layer.stepKey, layer.info().type, channel}] = limits.back();
    }
    return limits;
}

void SceneRenderer::paintLabels(Evaluator& evaluator, Screen& screen, const Scene& scene, const Layer& layer,
                                double pixelRatio, Picture& picture) {
    const OverlayLook& look = *layer.overlay;
    const bool needsTable = scene.isMeasured(layer) && (look.hasNumbers || !look.colorBy.empty());
    const ResultTable* objects =
        needsTable && table(evaluator, scene)->listsObjects() ? table_.get() : nullptr;
    const int column = objects != nullptr ? objects->columnNamed(look.colorBy).value_or(-1) : -1;
    const bool isShaded = column >= 0;
    ObjectPaint paint{.colors = isShaded ? lutNamed("viridis") : distinctColors(),
                      .fillOpacity = look.opacity,
                      .outlineWidth = outlineWidthFor(look, picture.grid, pixelRatio)};
    if (isShaded) picture.legend = {objects->heading(column), paint.colors, objects->extent(column)};
    if (objects != nullptr && look.hasNumbers) picture.numbers = numbersIn(*objects, picture.grid);

    for (int channel = 0; channel < std::ssize(layer.channels); ++channel) {
        if (!layer.channels[channel].isVisible) continue;
        const PlaneIndex plane{channel, scene.slice, scene.frame};
        paint.selected = selectedLabel(scene, layer, plane);
        if (isShaded) paint.shades = shadesBy(*objects, column, plane);
        screen.paintObjects(*evaluator.lazyImage(layer.node), channel, paint);
    }
}

bool SceneRenderer::settleContrast(Evaluator& evaluator, const Scene& scene, const Picture::Limits& drawn) {
    bool differs = false;
    for (std::size_t i = 0; i < scene.layers.size(); ++i) {
        const Layer& layer = scene.layers[i];
        for (int channel = 0; channel < static_cast<int>(layer.limits.size()); ++channel) {
            if (!hasAutomaticContrast(layer, channel)) continue;
            differs |= contrast_.limits(evaluator, layer.node, channel) != drawn[i][channel];
        }
    }
    return differs;
}

Histograms SceneRenderer::histograms(Evaluator& evaluator, const Scene& scene) {
    if (!scene.plotted) return {};
    Histograms histograms(scene.plotted->info.dataChannels().size());
    for (int channel = 0; channel < static_cast<int>(histograms.size()); ++channel) {
        if (scene.plotsThreshold || channel == scene.activeChannel ||
            scene.adjustedLayer()->channels[channel].isVisible) {
            histograms[channel] =
                contrast_.histogram(evaluator, scene.plotted, shownPlane(scene, scene.plotted, channel));
        }
    }
    return histograms;
}

std::optional<Range> SceneRenderer::levelsExtent(Evaluator& evaluator, const Scene& scene) {
    std::optional<Range> extent;
    for (int channel = 0; scene.levelsInput && channel < scene.levelsInput->info.dataChannels().end;
         ++channel) {
        const auto histogram =
            contrast_.histogram(evaluator, scene.levelsInput, shownPlane(scene, scene.levelsInput, channel));
        if (histogram->counts.empty()) continue;
        const Range own = histogram->extent;
        extent = extent ? Range{std::min(extent->min, own.min), std::max(extent->max, own.max)} : own;
    }
    return extent;
}

std::shared_ptr<const ResultTable> SceneRenderer::table(Evaluator& evaluator, const Scene& scene) {
    if (!scene.table) {
        table_.reset();
    } else if (!table_ || table_->node()->key != scene.table->key) {
        table_ = std::make_shared<ResultTable>(evaluator.table(scene.table), scene.table);
    }
    return table_;
}

Readout readPixel(Evaluator& evaluator, const Scene& scene, QPoint pixel) {
    Readout readout{pixel};
    for (const Layer& layer : scene.layers) {
        const Region region{Interval::at(pixel.x()),
                            Interval::at(pixel.y()),
                            {0, layer.info().shape.channels},
                            Interval::at(scene.slice),
                            Interval::at(scene.frame)};
        std::vector<std::int64_t> storage(region.sampleCount());
        const HostView host =
            HostView::compact(reinterpret_cast<std::byte*>(storage.data()), layer.info().type, region);
        std::vector<double>& samples = readout.samples.emplace_back();
        for (int channel = 0; channel < region.channels.end; ++channel) {
            const PlaneIndex plane{channel, scene.slice, scene.frame};
            download(evaluator.device(), evaluator.read(layer.node, region.with(plane)), host);
            samples.push_back(host.sample(plane, pixel.x(), pixel.y()));
        }
    }
    return readout;
}

}  // namespace reticle

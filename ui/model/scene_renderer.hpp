#pragma once

#include <QImage>

#include "compute/view/screen.hpp"
#include "ui/model/contrast_cache.hpp"
#include "ui/model/result_table.hpp"
#include "ui/model/scene.hpp"

namespace reticle {

struct Picture {
    struct Number {
        QPointF position;
        std::int64_t label;
    };
    /// What the colours of a layer stand for.
    struct Legend {
        QString title;
        Lut lut;
        Range range;
    };

    QImage image;
    ScreenGrid grid;
    /// For each layer and channel, the contrast that it was drawn with.
    std::vector<std::vector<Range>> limits;
    std::vector<Number> numbers;
    std::optional<Legend> legend;
};

/// One pixel's samples in each layer of a scene.
struct Readout {
    QPoint pixel;
    std::vector<std::vector<double>> samples;
};

/// For each channel; null for one that is hidden.
using Histograms = std::vector<std::shared_ptr<const Histogram>>;

/// Computes what the window shows of a scene. Use it from the worker.
class SceneRenderer {
public:
    /// Computes little more than what is visible, and so may have to guess automatic contrast.
    Picture picture(Evaluator& evaluator, const Scene& scene, ScreenGrid grid, double pixelRatio);

    /// Works out the automatic contrast, and says whether `drawn` had guessed wrong.
    bool settleContrast(Evaluator& evaluator, const Scene& scene, const Picture& drawn);

    /// Of the plane that is shown.
    Histograms histograms(Evaluator& evaluator, const Scene& scene);
    std::optional<Range> levelsExtent(Evaluator& evaluator, const Scene& scene);

    std::shared_ptr<const ResultTable> table(Evaluator& evaluator, const Scene& scene);

private:
    /// A step's key, sample type and channel.
    using ContrastKey = std::tuple<int, SampleType, int>;

    std::vector<Range> limitsFor(Evaluator& evaluator, const Layer& layer, const ScreenGrid& grid);
    void paintLabels(Evaluator& evaluator, Screen& screen, const Scene& scene, const Layer& layer,
                     double pixelRatio, Picture& picture);

    ContrastCache contrast_;
    /// Stands in while a step is being tuned, and is forgotten with its document.
    std::map<ContrastKey, Range> lastLimits_;
    std::uint64_t lastSource_ = 0;
    std::shared_ptr<const ResultTable> table_;
};

Readout readPixel(Evaluator& evaluator, const Scene& scene, QPoint pixel);

}  // namespace reticle

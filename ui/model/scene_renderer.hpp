#pragma once

#include <QImage>
#include <set>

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

    /// For each layer and channel.
    using Limits = std::vector<std::vector<Range>>;

    QImage image;
    ScreenGrid grid;
    /// The contrast that it was drawn with.
    Limits limits;
    std::vector<Number> numbers;
    std::optional<Legend> legend;
    /// An approximation, which the exact picture is to replace.
    bool isPreview = false;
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
    /// Call it before a scene's picture. It frees the results of the steps as they stood two edits ago, so
    /// that a drag works in the same memory instead of filling the cache.
    void begin(Evaluator& evaluator, const Scene& scene);

    /// The shown step applied to an image of the screen's size, if that is likely to be much quicker.
    std::optional<Picture> preview(Evaluator& evaluator, const Scene& scene, const ScreenGrid& grid);

    /// Computes little more than what is visible, and so may have to guess automatic contrast.
    Picture picture(Evaluator& evaluator, const Scene& scene, const ScreenGrid& grid, double pixelRatio);

    /// Works out the automatic contrast, and says whether `drawn` had guessed wrong.
    bool settleContrast(Evaluator& evaluator, const Scene& scene, const Picture::Limits& drawn);

    /// Of the plane that is shown.
    Histograms histograms(Evaluator& evaluator, const Scene& scene);
    std::optional<Range> levelsExtent(Evaluator& evaluator, const Scene& scene);

    std::shared_ptr<const ResultTable> table(Evaluator& evaluator, const Scene& scene);

private:
    /// A step's key, sample type and channel.
    using ContrastKey = std::tuple<int, SampleType, int>;

    Picture paint(Evaluator& evaluator, const Scene& scene, ScreenGrid grid, double pixelRatio);
    std::vector<Range> limitsFor(Evaluator& evaluator, const Layer& layer, const ScreenGrid& grid);
    void paintLabels(Evaluator& evaluator, Screen& screen, const Scene& scene, const Layer& layer,
                     double pixelRatio, Picture& picture);

    /// What has been learnt from drawing one document.
    struct Memory {
        std::uint64_t source = 0;
        /// Stands in while a step is being tuned.
        std::map<ContrastKey, Range> limits;
        /// By a step's key, whether its latest result took long enough to be worth a preview.
        std::map<int, bool> isSlow;
        /// The keys of the images of the current steps and of the ones before, and of those that have been
        /// drawn.
        std::set<Hash> current, previous, drawn;
        NodePtr preview;
    };

    ContrastCache contrast_;
    Memory memory_;
    std::shared_ptr<const ResultTable> table_;
};

Readout readPixel(Evaluator& evaluator, const Scene& scene, QPoint pixel);

}  // namespace reticle

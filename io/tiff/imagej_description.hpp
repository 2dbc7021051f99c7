#pragma once

#include <QHash>

#include "io/tiff/stack_layout.hpp"

namespace reticle::tiff {

/// The KEY=VALUE lines that ImageJ puts in a TIFF's description. Reticle adds keys of its own, which ImageJ
/// ignores and leaves out when it saves.
class ImageJDescription {
public:
    /// Nothing for other descriptions.
    static std::optional<ImageJDescription> parse(const QByteArray& description);

    /// `samples` is the number of channels in each page.
    static QByteArray format(const ImageInfo& info, int samples, const QByteArray& pipelineJson);

    /// The resolution is in pixels for each of the description's units.
    StackLayout layout(double xResolution, double yResolution) const;

    /// Empty if there is none.
    QByteArray pipelineJson() const { return values_.value("reticle_pipeline"); }

private:
    int count(const char* key) const { return std::max(values_.value(key).toInt(), 1); }
    std::string unit(const char* key, const std::string& fallback) const;
    Calibration calibration(double xResolution, double yResolution) const;

    QHash<QByteArray, QByteArray> values_;
};

}  // namespace reticle::tiff

#include "io/tiff/stack_layout.hpp"

#include <QHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace reticle::tiff {
namespace {

struct StackAxis {
    int StackLayout::* size;
    int PlaneIndex::* index;
};

StackAxis axisNamed(QChar letter) {
    if (letter == 'C') return {&StackLayout::channels, &PlaneIndex::channel};
    if (letter == 'T') return {&StackLayout::frames, &PlaneIndex::frame};
    return {&StackLayout::slices, &PlaneIndex::slice};
}

bool isPlaceholder(double resolution, const std::string& unit) {
    if (!(resolution > 1) || !std::isfinite(resolution)) return true;
    if (unit == "inch") return resolution < 601;
    constexpr std::array usualDotsPerInch{72, 96, 120, 144, 150, 300, 600};
    return std::ranges::any_of(usualDotsPerInch, [&](int dots) {
        return resolution == dots || std::abs(resolution - dots / 2.54) < 1;
    });
}

}  // namespace

std::size_t StackLayout::positionOf(PlaneIndex plane, const QString& order) const {
    std::size_t position = 0;
    std::size_t step = 1;
    for (const QChar letter : order) {
        const StackAxis axis = axisNamed(letter);
        position += step * (plane.*axis.index);
        step *= this->*axis.size;
    }
    return position;
}

PlaneIndex StackLayout::planeAt(std::size_t position, const QString& order) const {
    PlaneIndex plane;
    for (const QChar letter : order) {
        const StackAxis axis = axisNamed(letter);
        plane.*axis.index = static_cast<int>(position % (this->*axis.size));
        position /= this->*axis.size;
    }
    return plane;
}

std::optional<StackLayout> layoutFromTifffile(const QByteArray& description, std::size_t pageCount) {
    const QJsonObject json = QJsonDocument::fromJson(description).object();
    const QJsonArray shape = json["shape"].toArray();
    const QString axes = json["axes"].toString().toUpper();
    StackLayout layout;
    QString order;
    for (int i = 0; i < axes.size() && axes[i] != 'Y' && layout.pageCount() < static_cast<double>(pageCount);
         ++i) {
        if (shape[i].toInt() == 1) continue;
        const QChar letter = axes[i] == 'C' || axes[i] == 'T' ? axes[i] : 'Z';
        if (order.contains(letter) || shape[i].toInt() < 1) return std::nullopt;
        order.prepend(letter);
        layout.*axisNamed(letter).size = shape[i].toInt();
    }
    if (layout.pageCount() != static_cast<double>(pageCount)) return std::nullopt;
    for (std::size_t plane = 0; plane < pageCount; ++plane) {
        layout.pages.push_back(layout.positionOf(layout.planeAt(plane, "CZT"), order));
    }
    return layout;
}

double pagesPromisedByTifffile(const QByteArray& description, const Shape& page) {
    const QJsonObject json = QJsonDocument::fromJson(description).object();
    if (!json["truncated"].toBool()) return 0;
    double samples = 1;
    for (const auto& size : json["shape"].toArray()) samples *= size.toDouble();
    return samples / page.width / page.height / page.channels;
}

Calibration calibrationFromResolution(double x, double y, const std::string& unit) {
    if (isPlaceholder(x, unit) || isPlaceholder(y, unit)) return {};
    const std::string readable = convertLength(1 / x, unit, "um") < 100 ? "um" : "mm";
    const double scale = convertLength(1, unit, readable);
    return {{pixelSizeFrom(x, scale), pixelSizeFrom(y, scale), 1}, readable};
}

double inSeconds(double time, const QString& unit) {
    static const QHash<QString, double> secondsIn{
        {"ns", 1e-9},    {"us", 1e-6},    {"µs", 1e-6},   {"ms", 1e-3},   {"msec", 1e-3},
        {"s", 1},        {"sec", 1},      {"second", 1},  {"seconds", 1}, {"min", 60},
        {"minute", 60},  {"minutes", 60}, {"h", 3600},    {"hr", 3600},   {"hour", 3600},
        {"hours", 3600}, {"d", 86400},    {"day", 86400}, {"days", 86400}};
    return std::isfinite(time) && time > 0 ? time * secondsIn.value(unit.toLower()) : 0;
}

double sizeOrOne(double value) {
    return std::isnormal(value) ? std::abs(value) : 1;
}

double pixelSizeFrom(double resolution, double scale) {
    return sizeOrOne(QString::number(scale / resolution, 'g', 7).toDouble());
}

}  // namespace reticle::tiff

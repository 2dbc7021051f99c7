#include "compute/ops/measure/object_table.hpp"

#include "compute/base/error.hpp"

namespace reticle {

/// What the columns of one batch share, each part measured when a column first needs it.
class ObjectTable::Batch {
public:
    Batch(const Objects& objects, const LazyImage& intensities, bool withEllipses)
        : objects(objects),
          geometry(objects, withEllipses),
          image_(intensities),
          channels_(intensities.info().shape.channels) {}

    PlaneIndex plane(std::size_t object) const { return region().plane(objects.names[object].plane); }

    const Intensity& intensity(std::size_t object, int channel) {
        if (channels_[channel].empty()) {
            channels_[channel] =
                intensitiesOf(objects, image_.read(region().with(&Region::channels, Interval::at(channel))));
        }
        return channels_[channel][object];
    }

    const Objects& objects;
    Geometry geometry;

private:
    const Region& region() const { return objects.pieces.image().region(); }

    const LazyImage& image_;
    std::vector<std::vector<Intensity>> channels_;
};

template <class Getter>
void ObjectTable::offer(std::string name, std::string family, const Getter& valueOf) {
    using Values = std::vector<std::invoke_result_t<Getter, Batch&, std::size_t>>;
    const auto append = [valueOf](Column& column, Batch& batch) {
        auto& values = std::get<Values>(column.values);
        if (values.empty()) values.reserve(batch.objects.count());
        for (std::size_t object = 0; object < batch.objects.count(); ++object)
            values.push_back(valueOf(batch, object));
    };
    entries_.push_back({{std::move(name), Values{}}, std::move(family), append});
}

ObjectTable::ObjectTable(std::string_view wanted, const ImageInfo& labels, const ImageInfo& intensities,
                         bool isVolume) {
    offerNames(labels.shape, isVolume);
    const std::size_t alwaysKept = entries_.size();

    offer(isVolume ? "volume" : "area", "size",
          [](Batch& batch, std::size_t object) { return batch.geometry.size(object); });
    const int axes = isVolume ? 3 : 2;
    for (int axis = 0; axis < axes; ++axis) {
        offer({"xyz"[axis]}, "centroid",
              [axis](Batch& batch, std::size_t object) { return batch.geometry.centre(object, axis); });
    }
    offerIntensities(intensities);
    offerShapes(isVolume);
    for (int axis = 0; axis < axes; ++axis) {
        offer(concat("box_", "xyz"[axis]), "box",
              [axis](Batch& batch, std::size_t object) { return batch.geometry.boxStart(object, axis); });
    }
    for (int axis = 0; axis < axes; ++axis) {
        offer(std::array{"box_width", "box_height", "box_depth"}[axis], "box",
              [axis](Batch& batch, std::size_t object) { return batch.geometry.boxLength(object, axis); });
    }
    const std::string unit = labels.calibration.isCalibrated() ? labels.calibration.unit : "px";
    offer("unit", "unit", [unit](Batch&, std::size_t) { return std::string(unit); });
    keepOnly(wanted, alwaysKept);
}

void ObjectTable::offerNames(const Shape& shape, bool isVolume) {
    const auto offerIndex = [&](const char* name, int PlaneIndex::* index) {
        offer(name, name, [index](Batch& batch, std::size_t object) {
            return std::int64_t{batch.plane(object).*index + 1};
        });
    };
    offer("label", "label",
          [](Batch& batch, std::size_t object) { return std::int64_t{batch.objects.names[object].label}; });
    if (shape.channels > 1) offerIndex("channel", &PlaneIndex::channel);
    if (shape.slices > 1 && !isVolume) offerIndex("slice", &PlaneIndex::slice);
    if (shape.frames > 1) offerIndex("frame", &PlaneIndex::frame);
}

void ObjectTable::offerIntensities(const ImageInfo& intensities) {
    const int channels = intensities.dataChannels().size();
    for (int channel = 0; channel < channels; ++channel) {
        const auto offerField = [&](const char* name, auto field) {
            offer(channels > 1 ? concat(name, "_c", channel + 1) : name, name,
                  [=](Batch& batch, std::size_t object) { return batch.intensity(object, channel).*field; });
        };
        const auto offerEither = [&](const char* name, double Intensity::* real,
                                     std::int64_t Intensity::* whole) {
            isFloat(intensities.type) ? offerField(name, real) : offerField(name, whole);
        };
        offerField("mean", &Intensity::mean);
        offerField("std", &Intensity::deviation);
        offerEither("min", &Intensity::min, &Intensity::wholeMin);
        offerEither("max", &Intensity::max, &Intensity::wholeMax);
        offerEither("sum", &Intensity::sum, &Intensity::wholeSum);
    }
}

void ObjectTable::offerShapes(bool isVolume) {
    const auto offerFlat = [&](const char* name, double (Geometry::*measure)(std::size_t)) {
        if (isVolume) return;
        offer(name, name,
              [measure](Batch& batch, std::size_t object) { return (batch.geometry.*measure)(object); });
    };
    const auto offerOfEllipse = [&](const char* name, double Geometry::Ellipse::* field) {
        offer(name, "ellipse",
              [field](Batch& batch, std::size_t object) { return batch.geometry.ellipse(object).*field; });
    };
    offerFlat("perimeter", &Geometry::perimeter);
    offerFlat("circularity", &Geometry::circularity);
    offerFlat("feret", &Geometry::feret);
    offerOfEllipse("major", &Geometry::Ellipse::major);
    offerOfEllipse("minor", &Geometry::Ellipse::minor);
    if (!isVolume) offerOfEllipse("angle", &Geometry::Ellipse::angle);
    offerFlat("solidity", &Geometry::solidity);
}

void ObjectTable::keepOnly(std::string_view wanted, std::size_t alwaysKept) {
    const std::vector<std::string> names = split(wanted, ",; ");
    if (names.empty() || std::ranges::count(names, "all") > 0) return;

    auto kept = entries_.begin() + static_cast<std::ptrdiff_t>(alwaysKept);
    for (const std::string& name : names) {
        const auto matches = [&](const Entry& entry) {
            return entry.column.name == name || entry.family == name;
        };
        if (std::ranges::none_of(entries_, matches)) {
            std::vector<std::string> known(entries_.size());
            std::ranges::transform(entries_, known.begin(),
                                   [](const Entry& entry) { return entry.column.name; });
            throw UsageError(
                concat("there is no column \"", name, "\" for this image. It has ", join(known, ", ")));
        }
        for (auto entry = kept; entry != entries_.end(); ++entry) {
            if (matches(*entry)) std::rotate(kept++, entry, entry + 1);
        }
    }
    entries_.erase(kept, entries_.end());
}

Table ObjectTable::empty() const {
    Table table;
    for (const Entry& entry : entries_) table.columns.push_back(entry.column);
    return table;
}

void ObjectTable::addRows(Table& table, const Objects& objects, const LazyImage& intensities) const {
    Batch batch(objects, intensities, std::ranges::count(entries_, "ellipse", &Entry::family) > 0);
    for (std::size_t i = 0; i < entries_.size(); ++i) entries_[i].append(table.columns[i], batch);
}

}  // namespace reticle

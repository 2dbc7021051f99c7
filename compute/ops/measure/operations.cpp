#include "compute/base/error.hpp"
#include "compute/ops/families.hpp"
#include "compute/ops/measure/filter_objects.hpp"
#include "compute/ops/measure/object_table.hpp"

namespace reticle {
namespace {

class Measure final : public LabelledStage {
public:
    Measure(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Measure(arguments, inputs, labelResult(inputs.front(), isVolumeStep(arguments, inputs.front()))) {}

    Region inputRegion(std::size_t input, const Region& output) const override {
        // Only the table needs the intensities.
        return input == 0 ? output : Region{};
    }

    Table table(LazyInputs inputs) override {
        Table table = columns_.empty();
        forEachObjects(*inputs.front(),
                       [&](const Objects& objects) { columns_.addRows(table, objects, *inputs.back()); });
        return table;
    }

private:
    Measure(const Arguments& arguments, std::span<const ImageInfo> inputs, const ImageInfo& labels)
        : LabelledStage(holdsLabels(inputs.front()) ? inputs.front() : labels,
                        isVolumeStep(arguments, inputs.front()),
                        holdsLabels(inputs.front()) ? Role::passThrough : Role::general),
          columns_(arguments.text("columns"), labels, inputs.back(), isVolume()) {
        Shape shape = inputs.back().shape;
        shape.channels = labels.shape.channels;
        if (shape != labels.shape) {
            throw UsageError(
                concat("intensity=", arguments.text("intensity"),
                       " differs from the labels in size, slices or frames. Give the id of a step "
                       "that has theirs"));
        }
    }

    void computeBatch(Device& device, const DeviceImage& input, const DeviceImage& output) override {
        const Objects objects = objectsOf(device, input);
        std::vector<std::uint32_t> labels(objects.count());
        std::ranges::transform(objects.names, labels.begin(), &Objects::Name::label);
        objects.paint(output, labels);
    }

    ObjectTable columns_;
};

}  // namespace

std::vector<Operation> measureOperations() {
    return {filterObjectsOperation(),
            {.name = "measure",
             .title = "Measure objects",
             .category = "Measure",
             .help = "Makes a table of each object's size, position, intensity and shape. Takes labels, or "
                     "labels a mask.",
             .keywords = {"analyze particles", "regionprops", "count", "area", "results", "features"},
             .parameters = {{.name = "intensity",
                             .type = ParameterType::step,
                             .defaultValue = std::string(sourceId),
                             .help = "The image whose samples are measured under each object."},
                            {.name = "columns",
                             .type = ParameterType::text,
                             .defaultValue = std::string("all"),
                             .help = "The columns wanted beside the label, such as area,x,y,mean,box."},
                            volumeParameter()},
             .bind = bindStage<Measure>,
             .makesTable = true}};
}

}  // namespace reticle

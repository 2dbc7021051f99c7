#include "tests/support/reference.hpp"

#include "compute/base/text.hpp"

namespace reticle::test {
namespace {

std::vector<Reference>& references() {
    static std::vector<Reference> all;
    return all;
}

int borderedIndex(int index, int size, std::string_view border) {
    if (border == "nearest" || size == 1) return std::clamp(index, 0, size - 1);
    while (index < 0 || index >= size) index = index < 0 ? -index : 2 * (size - 1) - index;
    return index;
}

}  // namespace

std::string Case::describe() const {
    const auto& [width, height, channels, slices, frames] = image.shape;
    return concat(join(before, " > "), before.empty() ? "" : " > ", step, " on ", nameOf(image.type), ' ',
                  width, 'x', height, 'x', channels, 'x', slices, 'x', frames,
                  image.roles.rgb ? " rgb " : " ", nameOf(content));
}

Registration::Registration(std::initializer_list<Reference> references) {
    test::references().insert(test::references().end(), references);
}

const Reference* referenceFor(const std::string& operation) {
    const auto found = std::ranges::find(references(), operation, &Reference::operation);
    return found == references().end() ? nullptr : &*found;
}

Inputs inputsOf(Evaluator& evaluator, const NodePtr& node) {
    Inputs inputs;
    for (const NodePtr& input : node->inputs) {
        const auto inMemory = std::dynamic_pointer_cast<const HostImage>(input->source);
        inputs.push_back(inMemory ? inMemory : HostImage::copyOf(*evaluator.hostSource(input)));
    }
    return inputs;
}

Cases casesFor(const std::vector<std::string>& steps, const std::vector<SampleType>& types, Content content) {
    Cases cases;
    for (const std::string& step : steps) {
        for (const SampleType type : types) {
            for (const Shape shape :
                 {Shape{1, 1}, Shape{1, 9}, Shape{5, 3}, Shape{203, 75}, Shape{19, 10, 2, 3, 2}}) {
                cases.push_back({step, {shape, type}, content});
            }
            cases.push_back({step, {{71, 21, 4}, type, {.rgb = true, .alpha = true}}, content});
            if (isFloat(type)) cases.push_back({step, {{37, 23}, type}, Content::missing});
        }
    }
    return cases;
}

Cases joined(std::initializer_list<Cases> lists) {
    Cases all;
    for (const Cases& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
}

Exact borderedSample(const HostImage& image, int x, int y, PlaneIndex plane, std::string_view border) {
    const Region whole = image.info().region();
    if (whole.x.contains(x) && whole.y.contains(y) && whole.slices.contains(plane.slice))
        return sampleAt(image, x, y, plane);
    if (border == "zero") return 0;
    plane.slice = borderedIndex(plane.slice, whole.slices.end, border);
    return sampleAt(image, borderedIndex(x, whole.x.end, border), borderedIndex(y, whole.y.end, border),
                    plane);
}

Expectation expectFiltered(const ImagePtr& input, SampleType type, Tolerance tolerance,
                           std::function<std::optional<Exact>(int, int, PlaneIndex)> at) {
    return {input->info().shape, type, tolerance,
            [input, at = std::move(at)](int x, int y, PlaneIndex plane) {
                const bool isAlpha = !input->info().dataChannels().contains(plane.channel);
                return isAlpha ? sampleAt(*input, x, y, plane) : at(x, y, plane);
            }};
}

}  // namespace reticle::test

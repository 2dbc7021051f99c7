#pragma once

#include "compute/pipeline/arguments.hpp"
#include "tests/support/comparison.hpp"

namespace reticle::test {

/// One input on which to compare a step with its reference.
struct Case {
    std::string step;
    ImageInfo image;
    Content content = Content::noise;
    /// Steps that run first, and may have ids for the step to refer to.
    std::vector<std::string> before;

    std::string describe() const;
};

using Cases = std::vector<Case>;
using Inputs = std::vector<ImagePtr>;

/// An operation's naive twin, which shares no code with it, and the cases that together reach all its
/// kernels.
struct Reference {
    std::string operation;
    /// The result may keep the inputs, but not the arguments, which are gone when it is used.
    std::function<Expectation(const Arguments&, const Inputs&)> expect;
    std::function<Cases()> cases;
};

/// A file under tests/reference/ adds its references by defining one of these.
struct Registration {
    Registration(std::initializer_list<Reference> references);
};

/// Null for an operation without one.
const Reference* referenceFor(const std::string& operation);

/// A node's inputs as the evaluator computes them, so that each step is judged alone.
Inputs inputsOf(Evaluator& evaluator, const NodePtr& node);

/// Each step with each type, on 1×1, a column, odd sizes, RGB with alpha and a stack, with NaN for floats.
/// Only steps and types cost compilations.
Cases casesFor(const std::vector<std::string>& steps, const std::vector<SampleType>& types,
               Content content = Content::noise);

Cases joined(std::initializer_list<Cases> lists);

inline const std::vector<SampleType> fastTypes{SampleType::u8, SampleType::u16, SampleType::f32};
inline const std::vector<SampleType> everyType(allSampleTypes.begin(), allSampleTypes.end());

/// The sample at any position, under the named border rule.
Exact borderedSample(const HostImage& image, int x, int y, PlaneIndex plane, std::string_view border);

/// Wraps a filter's rule for data channels: alpha is the input's.
Expectation expectFiltered(const ImagePtr& input, SampleType type, Tolerance tolerance,
                           std::function<std::optional<Exact>(int x, int y, PlaneIndex plane)> at);

}  // namespace reticle::test

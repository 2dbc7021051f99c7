#include "compute/base/error.hpp"
#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/histogram/selection.hpp"
#include "compute/ops/threshold/threshold.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

/// The `operation` parameter's choices, then what `and` and `or` mean for masks.
enum class Formula {
    add,
    subtract,
    multiply,
    divide,
    lesser,
    greater,
    bitsAnd,
    bitsOr,
    keepInside,
    setInside
};

bool isArithmetic(Formula formula) {
    return formula <= Formula::divide;
}

bool isMask(const ImageInfo& info) {
    return info.kind == ImageKind::mask;
}

Formula formulaFor(const Arguments& arguments, std::span<const ImageInfo> inputs) {
    const auto formula = arguments.choice<Formula>("operation");
    if (formula == Formula::bitsAnd && std::ranges::any_of(inputs, isMask)) return Formula::keepInside;
    return formula == Formula::bitsOr && isMask(inputs.front()) ? Formula::setInside : formula;
}

ImageInfo resultOf(Formula formula, std::span<const ImageInfo> inputs) {
    const ImageInfo& input = inputs.front();
    if (isArithmetic(formula)) return input.asIntensity(SampleType::f32);
    const bool areMasks = inputs.size() > 1 && std::ranges::all_of(inputs, isMask);
    return areMasks || formula >= Formula::keepInside ? input : input.asIntensity(input.type);
}

class Math final : public Stage {
public:
    Math(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(resultOf(formulaFor(arguments, inputs), inputs), Role::filter),
          formula_(formulaFor(arguments, inputs)) {
        if (inputs.size() > 1) {
            otherShape_ = inputs.back().shape;
            requireBroadcast(otherShape_, info().shape, "with");
        } else if (std::holds_alternative<double>(arguments.value("with"))) {
            number_ = arguments.number("with");
        } else {
            throw UsageError("with is empty. Give a number or the id of an earlier step");
        }
        if (formula_ == Formula::bitsAnd || formula_ == Formula::bitsOr) requireBits(inputs);
    }

    Region inputRegion(std::size_t input, const Region& output) const override {
        return input == 0 ? output : broadcastRegion(otherShape_, output);
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        const DeviceImage& input = inputs.front();
        const bool hasOther = inputs.size() > 1;
        const SampleType exact = exactTypeFor(device, inputs);
        const bool needsOwnType = !isArithmetic(formula_) && formula_ < Formula::keepInside;
        const SampleType operandType = needsOwnType ? input.type() : hasOther ? inputs.back().type() : exact;

        DeviceImage other = inputs.back();
        if (hasOther && other.type() != operandType) {
            other = DeviceImage(device, other.info().asIntensity(operandType), other.region());
            convertSamples(device, inputs.back(), other);
        }
        constexpr int rows = 4;
        const KernelSpec spec{.file = "ops/threshold/math.cl",
                              .entry = "combine",
                              .group = stripGroup(device),
                              .type = input.type(),
                              .lanes = lanesFor(device, bytesPerSample(output.type())),
                              .defines = {{"ROWS", rows},
                                          {"FORMULA", static_cast<int>(formula_)},
                                          {"HAS_OTHER", hasOther},
                                          {"OPERAND_TYPE", nameOf(operandType)},
                                          {"EXACT_TYPE", nameOf(exact)},
                                          {"RESULT_TYPE", nameOf(output.type())}}};
        forEachLaunch(device, output.region(), 8, [&](const Region& part) {
            KernelArguments arguments;
            arguments.add(input.view(part));
            addBroadcast(arguments, other, part);
            addSample(arguments, operandType, number_);
            arguments.add(output.view(part));
            device.launchWith(spec, stripItems(output.view(part), spec.lanes, rows), arguments);
        });
    }

private:
    void requireBits(std::span<const ImageInfo> inputs) const {
        const SampleType type = info().type;
        if (isFloat(type) || inputs.back().type != type) {
            throw UsageError(concat(
                "and and or take masks, or the bits of integers of one type, but these are ", nameOf(type),
                " and ", nameOf(inputs.back().type), ". Put a threshold or convert step before it"));
        }
        if (number_ != std::trunc(number_) || number_ < lowestSample(type) || number_ > highestSample(type))
            throw UsageError(concat("with must be a whole number that ", nameOf(type), " can hold"));
    }

    /// A type that holds both sides, since a small difference needs all their digits.
    SampleType exactTypeFor(const Device& device, std::span<const DeviceImage> inputs) const {
        const auto needsDoubles = [&](const DeviceImage& image) {
            return realTypeFor(device, image.type()) == SampleType::f64;
        };
        const bool isSum = formula_ == Formula::add || formula_ == Formula::subtract;
        const auto rounded = static_cast<float>(number_);
        const bool numberFits = rounded == number_ || (!isSum && std::isnormal(rounded));
        return numberFits && std::ranges::none_of(inputs, needsDoubles) ? SampleType::f32
                                                                        : widestType(device);
    }

    Formula formula_;
    double number_ = 0;
    Shape otherShape_;
};

}  // namespace

Operation mathOperation() {
    return {
        .name = "math",
        .title = "Math",
        .category = "Image",
        .help =
            "Combines each sample with a number or with an earlier step's result. Arithmetic gives f32; the "
            "rest keep the type.",
        .keywords = {"image calculator", "add", "subtract", "multiply", "divide", "ratio", "apply mask",
                     "arithmetic"},
        .parameters =
            {choiceParameter("operation",
                             {"add", "subtract", "multiply", "divide", "min", "max", "and", "or"},
                             "and with a mask keeps what lies inside it, and or joins masks. Between "
                             "other integers both work on the bits."),
             {.name = "with",
              .type = ParameterType::levelOrStep,
              .defaultValue = 0.0,
              .help = "A number, or an earlier step. One with a single channel, slice or frame serves all."}},
        .bind = bindStage<Math>};
}

}  // namespace reticle

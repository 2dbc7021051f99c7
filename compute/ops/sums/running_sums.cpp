#include "compute/ops/sums/running_sums.hpp"

#include <bit>

#include "compute/kernels/launching.hpp"

namespace reticle {
namespace {

/// The twin of Course in course.cl.
struct Course {
    std::int64_t inStep, outStep;
    std::int32_t length, bandLength, bands, topsPitch, isCarried;
};

constexpr int rowsDown = 8;
/// What a Partial of sum.cl can hold, and what sum_across.cl can carry.
constexpr int longestBandDown = 32768;
constexpr int mostBatchesAcross = 31;

std::vector<Region::Axis> summedAxes(SumAxis axis) {
    if (axis == SumAxis::xy) return {&Region::x, &Region::y};
    return {axis == SumAxis::x ? &Region::x : courseAxis(axis)};
}

std::int64_t stepAlong(const DeviceImage& image, SumAxis axis) {
    const Strides& strides = image.strides();
    return axis == SumAxis::z ? strides.slice : axis == SumAxis::t ? strides.frame : strides.row;
}

KernelSpec kernelNamed(const std::string& entry, SampleType type, int group, int lanes, int rows,
                       bool exclusive = false) {
    return {.file = concat("ops/sums/", entry, ".cl"),
            .entry = entry,
            .group = {group},
            .type = type,
            .lanes = lanes,
            .defines = {{"ROWS", rows}, {"EXCLUSIVE", exclusive}}};
}

/// The kernels for one part of an image, and how they share it.
class Summation {
public:
    Summation(Device& device, const DeviceImage& input, const DeviceImage& output, SumAxis axis,
              bool exclusive, const Carry* carry)
        : device_(device),
          type_(input.type()),
          width_(input.width()),
          sumsAcross_(axis == SumAxis::x || axis == SumAxis::xy),
          sumsDown_(axis != SumAxis::x),
          exclusive_(exclusive) {
        const Interval along = input.region().*courseAxis(axis);
        const Region starts = input.region().with(courseAxis(axis), Interval::at(along.begin));
        rows_ = starts.y.size();
        planes_ = static_cast<int>(starts.planeCount());

        const int bandLength = bandLengthFor(along.size());
        course_ = {stepAlong(input, axis),
                   stepAlong(output, axis),
                   along.size(),
                   bandLength,
                   divideUp(along.size(), bandLength),
                   roundUp(width_, DeviceImage::columnAlignment),
                   carry != nullptr};
        if (sumsDown_ && (hasTops() || !device.isGpuShaped())) {
            tops_ = device.allocate(std::size_t{1} * bytesPerSum(type_) * course_.topsPitch * course_.bands *
                                    rows_ * planes_);
        }
        arguments_.add(input.view(starts));
        arguments_.add(output.view(starts));
        arguments_.add(course_);
        arguments_.add(tops_);

        topsArguments_.add(course_);
        topsArguments_.add(tops_);
        if (carry != nullptr) {
            carry->addTo(topsArguments_, starts);
        } else {
            topsArguments_.add(Buffer());
            topsArguments_.add(KernelLayout{});
        }
    }

    void run() const {
        if (sumsDown_ && course_.bands > 1) launch(totalsKernel());
        if (sumsDown_ && hasTops()) {
            device_.launchWith(kernelNamed("band_tops", type_, 64, 1, device_.isGpuShaped() ? 16 : 1),
                               {course_.topsPitch, rows_, planes_}, topsArguments_);
        }
        launch(sumsKernel());
    }

private:
    bool hasTops() const { return course_.bands > 1 || course_.isCarried != 0; }

    /// A GPU's work-item stores its widest vector.
    int lanes() const { return lanesFor(device_, bytesPerSample(totalTypeOf(type_))); }

    /// A run of 32 items for each row of a batch. The widest sums would not fit a small GPU's local memory.
    int rowsAcross() const {
        const int wanted = width_ <= 64 * lanes() ? 2 : bytesPerSum(type_) > 8 ? 4 : 8;
        return std::min(wanted,
                        static_cast<int>(std::bit_floor<unsigned>(device_.limits().maxGroupSize / 32)));
    }

    /// As long as leaves the device enough to do: bands cost a second pass, and a row of tops each.
    int bandLengthFor(int length) const {
        const std::int64_t courses = std::int64_t{rows_} * planes_;
        const std::int64_t units = device_.limits().computeUnits;
        if (!device_.isGpuShaped()) return divideUp(length, static_cast<int>(divideUp(units, courses)));
        if (!sumsDown_) return rowsAcross();

        const std::int64_t itemsPerBand =
            courses * (sumsAcross_ ? 32 * rowsAcross() : divideUp(width_, lanes()));
        const int bands = static_cast<int>(std::max<std::int64_t>(512 * units / itemsPerBand, 1));
        return std::clamp(roundUp(divideUp(length, bands), rowsDown), rowsDown,
                          sumsAcross_ ? mostBatchesAcross * rowsAcross() : longestBandDown);
    }

    KernelSpec sweepKernel(bool writesSums) const {
        KernelSpec spec = kernelNamed("sweep", type_, 1, 8, 1, exclusive_ && writesSums);
        spec.defines.insert(spec.defines.end(), {{"SUMS_ACROSS", sumsAcross_ && writesSums},
                                                 {"SUMS_DOWN", sumsDown_},
                                                 {"WRITES_SUMS", writesSums}});
        return spec;
    }

    KernelSpec totalsKernel() const {
        if (!device_.isGpuShaped()) return sweepKernel(false);
        return kernelNamed("band_totals", type_, 128, std::min(lanesFor(device_, bytesPerSample(type_)), 8),
                           8);
    }

    KernelSpec sumsKernel() const {
        if (!device_.isGpuShaped()) return sweepKernel(true);
        if (!sumsAcross_) return kernelNamed("sum_down", type_, 64, lanes(), rowsDown, exclusive_);
        KernelSpec spec =
            kernelNamed("sum_across", type_, 32 * rowsAcross(), lanes(), rowsAcross(), exclusive_);
        spec.defines.emplace_back("SUMS_DOWN", sumsDown_);
        return spec;
    }

    void launch(const KernelSpec& spec) const {
        const bool takesWholeRows = spec.entry == "sweep" || spec.entry == "sum_across";
        device_.launchWith(
            spec, {takesWholeRows ? 1 : divideUp(width_, spec.lanes), rows_ * course_.bands, planes_},
            arguments_);
    }

    Device& device_;
    SampleType type_;
    int width_;
    bool sumsAcross_;
    bool sumsDown_;
    bool exclusive_;
    /// A course starts at each row of each of these planes.
    int rows_ = 0;
    int planes_ = 0;
    Course course_{};
    Buffer tops_;
    KernelArguments arguments_;
    KernelArguments topsArguments_;
};

}  // namespace

Region::Axis courseAxis(SumAxis axis) {
    return axis == SumAxis::z ? &Region::slices : axis == SumAxis::t ? &Region::frames : &Region::y;
}

Carry::Carry(Device& device, SampleType type, const Region& section, SumAxis axis)
    : axis_(axis),
      section_(sectionOf(section)),
      sums_(device.allocateZeroed(section_.sampleCount() * bytesPerSum(type))) {}

void Carry::add(Device& device, const DeviceImage& tile) {
    const Interval along = tile.region().*courseAxis(axis_);
    const KernelSpec spec = kernelNamed("add_to_carry", tile.type(), device.isGpuShaped() ? 128 : 1,
                                        device.isGpuShaped() ? 1 : 512, 1);
    const Region starts = tile.region().with(courseAxis(axis_), Interval::at(along.begin));
    forEachLaunch(device, starts, 4.0 * along.size(), [&](const Region& part) {
        KernelArguments arguments;
        arguments.add(tile.view(part));
        addTo(arguments, part);
        arguments.add(stepAlong(tile, axis_));
        arguments.add(along.size());
        device.launchWith(spec, stripItems(tile.view(part), spec.lanes, 1), arguments);
    });
}

void Carry::addTo(KernelArguments& arguments, const Region& region) const {
    const Region part = sectionOf(region);
    const std::int64_t pitch = section_.x.size();
    const Strides strides = Strides::forPlanes(section_, pitch, pitch * section_.y.size());
    arguments.add(sums_);
    arguments.add(KernelLayout{strides.between(section_, part), strides.channel, strides.slice, strides.frame,
                               section_.x.size(), part.x.begin, part.y.begin, part.x.size(), part.y.size(),
                               part.channels.size(), part.slices.size(), part.frames.size()});
}

void runningSums(Device& device, const DeviceImage& input, const DeviceImage& output, SumAxis axis,
                 bool exclusive, const Carry* carry) {
    // Launches are cut only along the axes that are not summed.
    const Region whole = output.region();
    const std::vector<Region::Axis> summed = summedAxes(axis);
    Region starts = whole;
    for (const Region::Axis along : summed) starts.*along = Interval::at((whole.*along).begin);

    const double samplesEach =
        static_cast<double>(whole.sampleCount()) / static_cast<double>(starts.sampleCount());
    forEachLaunch(device, starts, 10 * samplesEach, [&](Region part) {
        for (const Region::Axis along : summed) part.*along = whole.*along;
        Summation(device, input.view(part), output.view(part), axis, exclusive, carry).run();
    });
}

}  // namespace reticle

#pragma once

#include "compute/device/device.hpp"
#include "compute/pipeline/parameter.hpp"

namespace reticle {

/// The bytes of the least and the greatest sample within a range. Without any, the least is the greater.
struct SampleBounds {
    std::uint64_t lowest = 0;
    std::uint64_t highest = 0;

    static SampleBounds of(SampleType type, Range range);
};

/// Equal bins over a range, half-open but for the last, as NumPy's. As there, the edges are rounded to f32
/// before f32 samples are compared with them.
struct Binning {
    int bins = 256;
    Range range{0, 1};
    /// False makes the last bin half-open too.
    bool includesEnd = true;

    /// A bin for each value of 8- and 16-bit data, which starts at that value; otherwise 256 bins.
    static Binning forData(SampleType type, Range dataRange);

    /// A range of one value is widened by a half on both sides, as NumPy does.
    static Binning over(Range range, int bins);

    /// Where bin `index` starts; `bins` gives the end of the last.
    double edge(int index) const;
};

/// A way of putting samples into bins, in the form that kernels take. The twin of bins.cl.
class BinRule {
public:
    BinRule(Device& device, SampleType type, const Binning& binning);

    /// For types of 32 and 64 bits: `bins` runs of 2^shift keys each. See sampleOfKey().
    BinRule(Device& device, SampleType type, std::uint64_t firstKey, int shift, int bins);

    int bins() const { return layout_.bins; }
    Define define() const { return {"BIN_METHOD", static_cast<int>(method_)}; }

    /// Fills a kernel's BIN_RULE.
    void addTo(KernelArguments& arguments) const;

private:
    enum class Method { byKey, byProduct, byEstimate, bySearch };

    struct Layout {
        std::uint64_t firstKey = 0;
        std::int32_t bins = 0;
        std::int32_t keyShift = 0;
        std::uint32_t span = 0;
        std::uint32_t lastBin = 0;
        std::uint32_t factor = 0;
        std::uint32_t addend = 0;
        float doubt = 0;
        std::uint32_t binOfGreatest = 0;
    };

    bool fitProduct(const std::vector<std::int64_t>& starts, double binsPerValue);
    bool fitEstimate(const Binning& binning);

    /// The kernel's Real.
    SampleType realType_;
    Method method_ = Method::byKey;
    Layout layout_;
    Buffer starts_;
    double origin_ = 0;
    double scale_ = 0;
};

/// Keys are unsigned numbers as wide as the samples, of 32 or 64 bits, and in the same order.
double sampleOfKey(SampleType type, std::uint64_t key);

}  // namespace reticle

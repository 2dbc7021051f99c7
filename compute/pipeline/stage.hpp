#pragma once

#include <map>
#include <span>

#include "compute/pipeline/lazy_image.hpp"
#include "compute/pipeline/table.hpp"

namespace reticle {

/// What parameters given as `auto` came to, by name.
using AutoValues = std::map<std::string, double>;

using LazyInputs = std::span<const LazyImage* const>;

/// An operation bound to its arguments and inputs. The evaluator keeps it while those stay the same.
class Stage {
public:
    /// What the evaluator does around compute().
    enum class Role {
        /// Nothing.
        general,
        /// The output lies on the input's grid. Alpha is copied, never passed to compute(), and what lies
        /// outside the valid area is filled in again afterwards.
        filter,
        /// The output's samples are the input's, and compute() is never called.
        passThrough,
    };

    Stage(ImageInfo output, Role role) : info_(std::move(output)), role_(role) {}
    virtual ~Stage() = default;

    const ImageInfo& info() const { return info_; }
    Role role() const { return role_; }
    const AutoValues& autoValues() const { return autoValues_; }

    /// Runs once before anything below, for what depends on the whole input, such as `auto` values.
    virtual void prepare(LazyInputs /*inputs*/) {}

    /// Widens a request to what can only be computed together, such as all colours or whole rows.
    virtual Region computedRegion(const Region& wanted) const { return wanted; }

    /// Runs before each compute(), for what a region takes over from parts of the input that are too large to
    /// be in its inputRegion().
    virtual void prepareRegion(LazyInputs /*inputs*/, const Region& /*output*/) {}

    /// What `output` needs of an input. The evaluator clips it to that input.
    virtual Region inputRegion(std::size_t /*input*/, const Region& output) const { return output; }

    /// Device memory that compute() allocates for itself, for the choice of tiles.
    virtual double scratchBytesPerSample() const { return 0; }

    /// Each input covers its inputRegion(). The output's first column is a multiple of
    /// DeviceImage::columnAlignment, and its rows may be overwritten up to the next such multiple.
    virtual void compute(Device& /*device*/, std::span<const DeviceImage> /*inputs*/,
                         const DeviceImage& /*output*/) {}

    /// For operations that declare `makesTable`.
    virtual Table table(LazyInputs /*inputs*/) { return {}; }

protected:
    void reportAutoValue(const std::string& parameter, double value) { autoValues_[parameter] = value; }

private:
    ImageInfo info_;
    Role role_;
    AutoValues autoValues_;
};

}  // namespace reticle

#pragma once

#include "compute/device/device.hpp"

namespace reticle {

/// Adds an argument for a parameter of type Sample, rounded and saturated.
void addSample(KernelArguments& arguments, SampleType type, double value);

/// The Real of kernels/sample.cl, for samples of `type`.
inline SampleType realTypeFor(const Device& device, SampleType type) {
    const bool isWide = bytesPerSample(type) > 2 && type != SampleType::f32;
    return isWide && device.limits().hasDoubles ? SampleType::f64 : SampleType::f32;
}

/// f64 where the device has it, and otherwise f32.
inline SampleType widestType(const Device& device) {
    return realTypeFor(device, SampleType::f64);
}

/// A Span for each row of the image, or a null pointer to kernels if all of it is valid.
Buffer validSpans(Device& device, const ImageInfo& info);

/// Sets what lies outside the image's valid area to the area's fill.
void fillOutsideValidArea(Device& device, const DeviceImage& image);

/// Copies between regions of equal size, as sample × scale + offset, rounded and saturated to the type of
/// `to`. Without scale and offset, integers stay exact.
void convertSamples(Device& device, const DeviceImage& from, const DeviceImage& to, double scale = 1,
                    double offset = 0);

/// Looks at all that is stored with this view, once; so ask only after it has been computed.
bool mayContainNaN(Device& device, const DeviceImage& image);

}  // namespace reticle

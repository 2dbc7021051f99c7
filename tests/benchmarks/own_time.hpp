#pragma once

#include "tests/benchmarks/bench_case.hpp"

namespace reticle::bench {

struct OwnTime {
    double seconds = 0;
    /// Each input and output sample counted once.
    double bytesMoved = 0;
    /// Describes how the output differs from the reference, or gives an empty text. It needs no device.
    std::function<std::string()> check;
};

/// Times the case's last step with its inputs resident on the device, borders included.
OwnTime timeOwn(Device& device, const BenchCase& benchCase, const test::ImagePtr& image, bool withCheck);

/// Bytes read and written each second by a large copy.
double copyBandwidth(Device& device);

}  // namespace reticle::bench

#pragma once

#include <stdexcept>

namespace reticle {

/// A failure whose message is meant for the user: it names the subject, the cause and the remedy.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A step, parameter or option that cannot work as given.
struct UsageError : Error {
    using Error::Error;
};

/// A device that is missing, lost or cannot build a kernel.
struct DeviceError : Error {
    using Error::Error;
};

struct OutOfDeviceMemory : DeviceError {
    using DeviceError::DeviceError;
};

/// Unwinds work that is no longer wanted. Not an Error, as there is nothing to report.
struct Cancelled : std::exception {};

}  // namespace reticle

#pragma once

#include "io/image_file.hpp"
#include "tests/io/scratch_folder.hpp"
#include "tests/support/comparison.hpp"
#include "tests/support/qt_support.hpp"

namespace reticle::test {

inline ImagePtr load(const QString& path) {
    return HostImage::copyOf(*openImage(path));
}

inline QString whyUnreadable(const QString& path) {
    return messageOf<FileError>([&] { load(path); });
}

/// Empty if the samples are equal.
inline QString differenceOf(const ImageSource& actual, const ImagePtr& expected) {
    return QString::fromStdString(difference(*HostImage::copyOf(actual), expectEqualTo(expected)));
}

}  // namespace reticle::test

#pragma once

#include "batch/batch_spec.hpp"

namespace reticle {

struct BatchItem {
    QString path;
    /// The path below the folder that all inputs share. Tables show it, and the outputs mirror it.
    QString name;
    /// Where the results go, as absolute paths.
    QString image;
    QString overlay;
};

struct Listing {
    /// Of all shards, in natural order.
    std::vector<BatchItem> items;
    /// Hidden files and folders, and files that are not images.
    int skipped = 0;
    /// Subfolders that were left out since a batch wrote them.
    QStringList resultFolders;
};

/// Finds the images and names their outputs. Throws a UsageError if there are none, if two outputs would have
/// one name, or if an output would replace an input.
Listing listBatch(const BatchSpec& spec);

/// Absolute and without links, also for what does not exist yet.
QString resolvedPath(const QString& path);

}  // namespace reticle

#pragma once

#include <QJsonObject>
#include <QStringList>

#include "batch/procedure.hpp"

namespace reticle {

/// One of `count` shares of a batch. A file's share depends only on its name.
struct Shard {
    int index = 0;
    int count = 1;

    bool takes(const QString& name) const;
    /// For the names of files that shards must not share, such as "-0-of-4". Empty for a whole batch.
    QString tag() const;
};

/// All that defines a batch. An empty output is not written.
struct BatchSpec {
    /// Files, and folders to search.
    QStringList inputs;
    /// Each input is instead a folder of slices.
    bool areStacks = false;
    Procedure procedure;

    QString imageFolder;
    /// The suffix of the images.
    QString format = "tif";
    bool compress = false;
    QString overlayFolder;
    QString table;
    QString summary;

    bool overwrite = false;
    /// Keeps the results of earlier runs that still hold, and replaces the others.
    bool resume = false;
    Shard shard;
    /// An id, "auto" or "all".
    std::string device = "auto";
    /// In bytes, for each device; 0 takes a share of its memory.
    std::size_t memoryLimit = 0;

    /// Those of the images and the overlays.
    QStringList outputFolders() const;
};

/// With absolute paths, and without the shard.
QJsonObject specToJson(const BatchSpec& spec);
BatchSpec specFromJson(const QJsonObject& json);

// These throw a UsageError.

/// From "I/N".
Shard parseShard(const std::string& text);

/// From a size such as "512M" or "1.5GB".
std::size_t parseMemoryLimit(const std::string& text);

}  // namespace reticle

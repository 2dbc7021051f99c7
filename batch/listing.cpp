#include "batch/listing.hpp"

#include <QDir>
#include <QSet>
#include <filesystem>

#include "batch/record.hpp"
#include "compute/base/text.hpp"
#include "io/image_file.hpp"
#include "io/natural_order.hpp"

namespace reticle {
namespace {

namespace fs = std::filesystem;

QString textOf(const fs::path& path) {
    return QFileInfo(path).filePath();
}

QString cleanAbsolute(const QString& path) {
    return QDir::cleanPath(QFileInfo(path).absoluteFilePath());
}

bool liesIn(const QString& path, const QString& folder) {
    return path == folder || path.startsWith(folder.endsWith('/') ? folder : folder + '/');
}

bool isSearched(const BatchSpec& spec, const QString& input) {
    return !spec.areStacks && QFileInfo(input).isDir();
}

QDir sharedFolder(const BatchSpec& spec) {
    QString shared;
    for (const QString& input : spec.inputs) {
        const QString path = cleanAbsolute(input);
        const QString folder = isSearched(spec, input) ? path : QFileInfo(path).path();
        if (shared.isEmpty()) shared = folder;
        while (!liesIn(folder, shared) && !QDir(shared).isRoot()) shared = QFileInfo(shared).path();
    }
    return shared;
}

/// `ancestors` keeps a link from leading in circles.
void search(const QString& folder, QStringList ancestors, QStringList& paths, Listing& listing) {
    const QString resolved = resolvedPath(folder);
    if (ancestors.contains(resolved)) return;
    ancestors << resolved;

    // Unlike QDir, this reports a folder that cannot be read, and drops no name that is not UTF-8.
    std::error_code error;
    const fs::directory_iterator entries(QFileInfo(folder).filesystemFilePath(), error);
    if (error) paths << folder;
    for (const fs::directory_entry& entry : entries) {
        const QString path = textOf(entry.path());
        const bool isFolder = entry.is_directory(error);
        if (isFolder ? textOf(entry.path().filename()).startsWith('.') : !hasImageSuffix(path)) {
            ++listing.skipped;
        } else if (!isFolder) {
            paths << path;
        } else if (holdsOnlyResults(path)) {
            listing.resultFolders << path;
        } else {
            search(path, ancestors, paths, listing);
        }
    }
}

/// Where x.png and x.tif would both give x.tif, the first gives x.png.tif.
void nameOutputs(std::vector<BatchItem>& items, QString BatchItem::* output, const QString& folder,
                 const QString& format, bool areStacks) {
    if (folder.isEmpty()) return;
    const auto plainName = [&](const QString& name) {
        const QString suffix = areStacks ? QString() : QFileInfo(name).suffix();
        if (suffix.toLower().replace("tiff", "tif") == format) return name;
        return (suffix.isEmpty() ? name + '.' : name.chopped(suffix.size())) + format;
    };
    QHash<QString, int> uses;
    for (const BatchItem& item : items) ++uses[plainName(item.name).toCaseFolded()];
    const QString root = resolvedPath(folder) + '/';
    for (BatchItem& item : items) {
        const QString name = plainName(item.name);
        const bool isShared = name != item.name && uses[name.toCaseFolded()] > 1;
        item.*output = root + (isShared ? item.name + '.' + format : name);
    }
}

void checkOutputsAreDistinct(const BatchSpec& spec, const std::vector<BatchItem>& items) {
    QSet<QString> inputs;
    for (const BatchItem& item : items) inputs << QFileInfo(item.path).canonicalFilePath();
    QHash<QString, QString> purposes;
    const auto claim = [&](const QString& output, const QString& purpose) {
        if (output.isEmpty()) return;
        if (const QFileInfo file(output); file.exists() && inputs.contains(file.canonicalFilePath())) {
            throw UsageError(output.toStdString() +
                             ": is an input, which is never replaced. Choose another place for the results");
        }
        if (const QString other = std::exchange(purposes[output], purpose); !other.isEmpty()) {
            throw UsageError(QString("%1: would be both %2 and %3. Rename one, or choose another place")
                                 .arg(output, other, purpose)
                                 .toStdString());
        }
    };
    claim(resolvedPath(spec.table), "the table");
    claim(resolvedPath(spec.summary), "the summary");
    if (!spec.outputFolders().isEmpty())
        claim(resolvedPath(spec.outputFolders().front()), "the folder of results");
    for (const BatchItem& item : items) {
        claim(item.image, "the result of " + item.name);
        claim(item.overlay, "the overlay of " + item.name);
    }
}

/// The next run would take such results for inputs, or such inputs for results.
void checkResultsStayApart(const BatchSpec& spec, const std::vector<BatchItem>& items) {
    for (const QString& output : spec.outputFolders()) {
        const QString folder = resolvedPath(output);
        const auto searchesIt = [&](const QString& input) {
            return isSearched(spec, input) && liesIn(folder, resolvedPath(input));
        };
        const auto isInside = [&](const BatchItem& item) {
            return liesIn(QFileInfo(item.path).canonicalPath(), folder);
        };
        if (std::ranges::any_of(spec.inputs, searchesIt) && std::ranges::any_of(items, isInside)) {
            throw UsageError(
                output.toStdString() +
                ": holds inputs, which are never replaced. Give the results a folder of their own");
        }
    }
}

}  // namespace

QString resolvedPath(const QString& path) {
    if (path.isEmpty()) return path;
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(QFileInfo(path).filesystemAbsoluteFilePath(), error);
    return cleanAbsolute(error ? path : textOf(resolved));
}

Listing listBatch(const BatchSpec& spec) {
    Listing listing;
    QStringList paths;
    for (const QString& input : spec.inputs) {
        if (isSearched(spec, input)) {
            search(input, {}, paths, listing);
        } else {
            paths << input;
        }
    }
    if (paths.isEmpty()) {
        throw UsageError(concat(spec.inputs.join(", ").toStdString(), ": there are no images here (",
                                listing.skipped, " other files). Choose the folder that holds them"));
    }

    const QDir shared = sharedFolder(spec);
    QHash<QString, QString> pathsByName;
    for (const QString& path : paths) pathsByName[shared.relativeFilePath(cleanAbsolute(path))] = path;
    QStringList names = pathsByName.keys();
    sortNaturally(names);
    listing.items.reserve(names.size());
    for (const QString& name : names) listing.items.push_back({pathsByName[name], name});

    nameOutputs(listing.items, &BatchItem::image, spec.imageFolder, spec.format, spec.areStacks);
    nameOutputs(listing.items, &BatchItem::overlay, spec.overlayFolder, "png", spec.areStacks);
    checkResultsStayApart(spec, listing.items);
    checkOutputsAreDistinct(spec, listing.items);
    return listing;
}

}  // namespace reticle

#include <QDir>
#include <mutex>

#include "compute/base/text.hpp"
#include "io/describe_image.hpp"
#include "io/image_file.hpp"
#include "io/natural_order.hpp"

namespace reticle {
namespace {

class FolderStack final : public ImageSource {
public:
    FolderStack(const ImageInfo& info, Region::Axis axis, QStringList paths,
                std::shared_ptr<ImageSource> first)
        : ImageSource(info),
          axis_(axis),
          paths_(std::move(paths)),
          member_(first->info()),
          open_(std::move(first)) {}

    void read(const HostView& destination) const override {
        const Interval wanted = destination.region.*axis_;
        for (int index = wanted.begin; index < wanted.end; ++index) {
            HostView part = destination.view(destination.region.with(axis_, Interval::at(index)));
            part.region.*axis_ = Interval::at(0);
            member(index)->read(part);
        }
    }

private:
    std::shared_ptr<ImageSource> member(int index) const {
        const std::scoped_lock lock(mutex_);
        if (index == openIndex_) return open_;
        std::shared_ptr<ImageSource> image = openImage(paths_[index]);
        const ImageInfo& found = image->info();
        if (found.shape != member_.shape || found.type != member_.type || found.roles != member_.roles) {
            throw FileError(paths_[index],
                            concat("is ", describeImage(found), ", but the stack's first file is ",
                                   describeImage(member_), ". Move it out of the folder"));
        }
        openIndex_ = index;
        return open_ = std::move(image);
    }

    Region::Axis axis_;
    QStringList paths_;
    ImageInfo member_;
    mutable std::mutex mutex_;
    mutable std::shared_ptr<ImageSource> open_;
    mutable int openIndex_ = 0;
};

}  // namespace

std::shared_ptr<ImageSource> openFolderAsStack(const QString& folder) {
    const QDir directory(folder);
    if (!directory.exists())
        throw FileError(folder, "is not a folder. A stack is read from a folder of slices");
    QStringList paths = directory.entryList(QDir::Files, QDir::Unsorted);
    paths.removeIf([](const QString& name) { return !hasImageSuffix(name); });
    if (paths.isEmpty())
        throw FileError(folder, "holds no images. Choose the folder that has the slices in it");
    sortNaturally(paths);
    for (QString& path : paths) path = directory.filePath(path);

    std::shared_ptr<ImageSource> first = openImage(paths.front());
    ImageInfo info = first->info();
    if (info.shape.frames > 1) {
        throw FileError(paths.front(), "is a time series, and those cannot be stacked. Open it by itself");
    }
    const bool isOfStacks = info.shape.slices > 1;
    (isOfStacks ? info.shape.frames : info.shape.slices) = static_cast<int>(paths.size());
    return std::make_shared<FolderStack>(info, isOfStacks ? &Region::frames : &Region::slices,
                                         std::move(paths), std::move(first));
}

}  // namespace reticle

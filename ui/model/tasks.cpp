#include "ui/model/tasks.hpp"

#include "compute/base/error.hpp"

namespace reticle {

Tasks::Tasks() {
    // Work mostly waits for a disk or the device, and a long save must not hold up an open.
    pool_.setMaxThreadCount(8);
}

Tasks::~Tasks() {
    cancelAndWait();
}

Tasks::Token Tasks::begin() {
    if (open_++ == 0) emit activityChanged();
    return {nullptr, [this](void*) {
                post([this] {
                    if (--open_ > 0) return;
                    emit activityChanged();
                    if (isIdle()) emit becameIdle();
                });
            }};
}

void Tasks::post(std::function<void()> action) {
    QMetaObject::invokeMethod(this, std::move(action), Qt::QueuedConnection);
}

void Tasks::run(const QString& description, std::function<void(const IsCancelled&)> work) {
    descriptions_ << description;
    emit activityChanged();
    pool_.start([this, description, work = std::move(work), token = begin(), before = cancellations_.load()] {
        try {
            work([&] { return cancellations_ != before; });
        } catch (const Cancelled&) {
            notify({Notice::Kind::advice, tr("%1 was stopped.").arg(description)});
        } catch (const std::exception& error) {
            notify({Notice::Kind::error, messageOf(error)});
        }
        post([this, description] {
            descriptions_.removeOne(description);
            emit activityChanged();
        });
    });
}

void Tasks::cancelAndWait() {
    cancel();
    pool_.waitForDone();
}

void Tasks::notify(Notice notice) {
    post([this, notice = std::move(notice)] { emit notified(notice); });
}

QString messageOf(const std::exception& error) {
    const bool isOutOfMemory = dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
    return isOutOfMemory ? Tasks::tr("There is not enough memory. Close other images or programs.")
                         : QString::fromUtf8(error.what());
}

}  // namespace reticle

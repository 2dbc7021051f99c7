#pragma once

#include <QObject>
#include <QThreadPool>
#include <atomic>
#include <functional>
#include <memory>

namespace reticle {

/// Something to tell the user. The text is plain.
struct Notice {
    enum class Kind { error, advice, success };

    Kind kind = Kind::error;
    QString text;
    /// Offered as a button.
    QString actionTitle;
    std::function<void()> action;
};

/// Runs work off the GUI thread, brings its outcome back, and knows when none is left.
class Tasks : public QObject {
    Q_OBJECT

public:
    /// Counts as work in progress until its last copy is gone, on whichever thread.
    using Token = std::shared_ptr<void>;
    using IsCancelled = std::function<bool()>;

    Tasks();
    ~Tasks() override;

    Token begin();
    bool isIdle() const { return open_ == 0; }

    /// Runs `action` on the GUI thread. Any thread may call this.
    void post(std::function<void()> action);

    /// Runs `work` on a thread of its own. An exception becomes a notice.
    void run(const QString& description, std::function<void(const IsCancelled&)> work);

    /// Of the oldest work that run() has not finished, or empty.
    QString description() const { return descriptions_.value(0); }

    /// Asks all work that run() has started to give up.
    void cancel() { ++cancellations_; }
    void cancelAndWait();

    /// Any thread may call this.
    void notify(Notice notice);

signals:
    void activityChanged();
    void becameIdle();
    void notified(const reticle::Notice& notice);

private:
    int open_ = 0;
    QStringList descriptions_;
    std::atomic<int> cancellations_ = 0;
    QThreadPool pool_;
};

/// What to tell the user about an exception.
QString messageOf(const std::exception& error);

}  // namespace reticle

#pragma once

#include <QAbstractListModel>

namespace reticle {

class LiveView;

/// The current document's source, in row 0, and its steps. Checking a row enables its step.
class StepListModel : public QAbstractListModel {
    Q_OBJECT

public:
    enum Role {
        /// The arguments, or the message of a step that fails.
        detailRole = Qt::UserRole,
        timeRole,
        failsRole,
        /// True for a step that is switched off or comes after one that fails.
        isSkippedRole,
        /// It can be set.
        isOverlayRole,
    };

    StepListModel(LiveView& view, QObject* parent);

    static int stepOf(const QModelIndex& index) { return index.row() - 1; }
    QModelIndex indexOf(int step) const { return index(step + 1); }

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

private:
    QVariant sourceData(int role) const;
    QVariant stepData(int step, int role) const;
    void update();

    LiveView& view_;
    int rows_ = 0;
};

}  // namespace reticle

#include "ui/model/step_list_model.hpp"

#include "io/describe_image.hpp"
#include "ui/model/document.hpp"
#include "ui/model/live_view.hpp"
#include "ui/model/wording.hpp"

namespace reticle {
namespace {

int rowsOf(const Document* document) {
    return document != nullptr ? document->stepCount() + 1 : 0;
}

}  // namespace

StepListModel::StepListModel(LiveView& view, QObject* parent) : QAbstractListModel(parent), view_(view) {
    view_.watch(Aspect::steps | Aspect::reports, this, [this] { update(); });
}

int StepListModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : rows_;
}

QVariant StepListModel::data(const QModelIndex& index, int role) const {
    // The document changes before this model hears of it.
    if (!index.isValid() || index.row() >= rowsOf(view_.document())) return {};
    if (role == Qt::AccessibleDescriptionRole) role = detailRole;
    return stepOf(index) == Document::sourceIndex ? sourceData(role) : stepData(stepOf(index), role);
}

QVariant StepListModel::sourceData(int role) const {
    if (role == Qt::DisplayRole) return tr("Source");
    if (role == detailRole) return QString::fromStdString(describeImage(view_.document()->source().info()));
    return {};
}

QVariant StepListModel::stepData(int step, int role) const {
    const Document& document = *view_.document();
    const Step& value = document.pipeline()[step];
    const bool fails = step == document.workingSteps();
    switch (role) {
    case Qt::DisplayRole:
        return titleOf(value) + (value.id.empty() ? QString() : " · " + QString::fromStdString(value.id));
    case Qt::CheckStateRole:
        return value.enabled ? Qt::Checked : Qt::Unchecked;
    case detailRole:
        return fails ? QString(document.error()->what() + document.error()->causeOffset) : summaryOf(value);
    case timeRole: {
        const StepReport* report = view_.reportOf(step);
        return report != nullptr ? durationText(report->seconds) : QString();
    }
    case failsRole:
        return fails;
    case isSkippedRole:
        return !value.enabled || step > document.workingSteps();
    case isOverlayRole:
        return document.overlayStep() == step;
    default:
        return {};
    }
}

bool StepListModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    const int step = stepOf(index);
    if (step < 0) return false;
    Document& document = *view_.document();
    if (role == Qt::CheckStateRole) {
        Step changed = document.pipeline()[step];
        changed.enabled = value.toInt() == Qt::Checked;
        // Switching a step off is done to see what becomes of a later one.
        const int selected = document.selectedStep();
        document.changeStep(step, std::move(changed));
        document.selectStep(selected);
    } else if (role == isOverlayRole) {
        document.setOverlayStep(value.toBool() ? std::optional(step) : std::nullopt);
    }
    return role == Qt::CheckStateRole || role == isOverlayRole;
}

Qt::ItemFlags StepListModel::flags(const QModelIndex& index) const {
    return QAbstractListModel::flags(index) | (index.row() > 0 ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
}

void StepListModel::update() {
    if (const int rows = rowsOf(view_.document()); rows != rows_) {
        beginResetModel();
        rows_ = rows;
        endResetModel();
    } else if (rows_ > 0) {
        emit dataChanged(index(0), index(rows_ - 1));
    }
}

}  // namespace reticle

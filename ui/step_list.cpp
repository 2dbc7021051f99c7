#include "ui/step_list.hpp"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QToolTip>

#include "ui/model/document.hpp"
#include "ui/model/live_view.hpp"
#include "ui/model/step_list_model.hpp"
#include "ui/model/wording.hpp"
#include "ui/theme.hpp"

namespace reticle {
namespace {

constexpr int switchWidth = 32;

QRect centredIn(const QRect& area, int side) {
    return QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {side, side}, area);
}

class StepDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {100, 2 * option.fontMetrics.height() + 8};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        painter->save();
        const QRect& row = option.rect;
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(row, tintColor());
            painter->fillRect(row.x(), row.y(), 3, row.height(), QApplication::palette().highlight());
        }
        if (index.row() == 0) {
            icon("image", mutedColor()).paint(painter, centredIn(StepList::checkBoxIn(row), 18));
        } else {
            paintSwitches(*painter, option, index);
        }

        const QRect text = row.adjusted(switchWidth, 4, index.row() == 0 ? -4 : -switchWidth, -4);
        const QFontMetrics& metrics = option.fontMetrics;
        const QString time = index.data(StepListModel::timeRole).toString();
        const QString detail = index.data(StepListModel::detailRole).toString().simplified();
        const QString title =
            (index.row() > 0 ? QString("%1. ").arg(index.row()) : QString()) + index.data().toString();
        const int titleRow = detail.isEmpty() ? Qt::AlignVCenter : Qt::AlignTop;
        painter->setPen(index.data(StepListModel::isSkippedRole).toBool()
                            ? mutedColor()
                            : QApplication::palette().text().color());
        painter->drawText(
            text, titleRow,
            metrics.elidedText(title, Qt::ElideRight, text.width() - metrics.horizontalAdvance(time + ' ')));
        painter->setPen(mutedColor());
        painter->drawText(text, titleRow | Qt::AlignRight, time);
        if (index.data(StepListModel::failsRole).toBool()) painter->setPen(errorColor());
        painter->drawText(text, Qt::AlignBottom, metrics.elidedText(detail, Qt::ElideRight, text.width()));
        painter->restore();
    }

private:
    static void paintSwitches(QPainter& painter, const QStyleOptionViewItem& option,
                              const QModelIndex& index) {
        QStyleOptionViewItem box = option;
        box.rect = centredIn(StepList::checkBoxIn(option.rect), 15);
        box.state |=
            index.data(Qt::CheckStateRole).toInt() == Qt::Checked ? QStyle::State_On : QStyle::State_Off;
        option.widget->style()->drawPrimitive(QStyle::PE_IndicatorItemViewItemCheck, &box, &painter,
                                              option.widget);

        const bool isOverlay = index.data(StepListModel::isOverlayRole).toBool();
        icon("overlay", isOverlay ? QColor(0xf09b00) : mutedColor())
            .paint(&painter, centredIn(StepList::overlayButtonIn(option.rect), 18));
    }
};

}  // namespace

StepList::StepList(LiveView& view) : view_(view), model_(new StepListModel(view, this)) {
    setAccessibleName(tr("Steps"));
    setModel(model_);
    setItemDelegate(new StepDelegate(this));
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    view_.watch(Aspect::steps, this, [this] {
        if (view_.document() != nullptr) setCurrentIndex(model_->indexOf(view_.document()->selectedStep()));
        updateGeometry();
    });
}

QRect StepList::checkBoxIn(const QRect& row) {
    return {row.x(), row.y(), switchWidth, row.height()};
}

QRect StepList::overlayButtonIn(const QRect& row) {
    return checkBoxIn(row).translated(row.width() - switchWidth, 0);
}

QSize StepList::sizeHint() const {
    const int height = std::max(model_->rowCount(), 4) * std::max(sizeHintForRow(0), 0);
    return {300, std::min(height, window()->height() * 2 / 5)};
}

void StepList::mousePressEvent(QMouseEvent* event) {
    const QPoint position = event->position().toPoint();
    const QModelIndex index = indexAt(position);
    if (!index.isValid()) return;
    const bool isOnStep = index.row() > 0 && event->button() == Qt::LeftButton;
    if (isOnStep && checkBoxIn(visualRect(index)).contains(position)) {
        toggleEnabled(index);
    } else if (isOnStep && overlayButtonIn(visualRect(index)).contains(position)) {
        model_->setData(index, !index.data(StepListModel::isOverlayRole).toBool(),
                        StepListModel::isOverlayRole);
    } else {
        setCurrentIndex(index);
        if (!isOnStep) return;
        dragStart_ = position;
        view_.document()->beginGesture();
    }
}

void StepList::mouseDoubleClickEvent(QMouseEvent* event) {
    mousePressEvent(event);
}

void StepList::mouseMoveEvent(QMouseEvent* event) {
    const QPoint position = event->position().toPoint();
    if (!dragStart_ || view_.document() == nullptr) return;
    if ((position - *dragStart_).manhattanLength() < QApplication::startDragDistance()) return;
    const QModelIndex target = indexAt({dragStart_->x(), position.y()});
    if (target.row() > 0 && currentIndex().row() > 0) {
        view_.document()->moveStep(StepListModel::stepOf(currentIndex()), StepListModel::stepOf(target));
    }
}

void StepList::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (std::exchange(dragStart_, std::nullopt) && view_.document() != nullptr)
        view_.document()->endGesture();
}

void StepList::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space) return toggleEnabled(currentIndex());
    QListView::keyPressEvent(event);
}

bool StepList::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QListView::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const QModelIndex index = indexAt(help->pos());
    QString text = index.data(StepListModel::detailRole).toString();
    if (index.row() > 0) {
        text = (text + '\n' + tr("Click to see this step's result. Drag to move it.")).trimmed();
        if (checkBoxIn(visualRect(index)).contains(help->pos()))
            text = tr("Switch this step on or off (Space)");
        if (overlayButtonIn(visualRect(index)).contains(help->pos()))
            text = tr("Keep this result on top of the picture, in colour (O)");
    }
    QToolTip::showText(help->globalPos(), text.isEmpty() ? text : asRichText(text), this);
    return true;
}

void StepList::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QListView::currentChanged(current, previous);
    if (current.isValid()) view_.document()->selectStep(StepListModel::stepOf(current));
}

void StepList::toggleEnabled(const QModelIndex& index) {
    const bool isEnabled = index.data(Qt::CheckStateRole).toInt() == Qt::Checked;
    model_->setData(index, isEnabled ? Qt::Unchecked : Qt::Checked, Qt::CheckStateRole);
}

}  // namespace reticle

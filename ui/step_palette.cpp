#include "ui/step_palette.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QTreeWidget>

#include "ui/controls.hpp"
#include "ui/model/operation_search.hpp"
#include "ui/theme.hpp"

namespace reticle {

StepPalette::StepPalette(QWidget* parent, std::function<void(const Operation&)> onChosen)
    : QFrame(parent, Qt::Popup),
      onChosen_(std::move(onChosen)),
      query_(named(new QLineEdit, tr("Search steps"))),
      list_(named(new QTreeWidget, tr("Matching steps"))),
      help_(makeParagraph({}, "muted")) {
    setAttribute(Qt::WA_DeleteOnClose);
    setProperty("role", "popup");
    resize(400, 480);
    query_->setPlaceholderText(tr("Search, such as blur, despeckle or count"));
    query_->addAction(icon("search"), QLineEdit::LeadingPosition);
    query_->installEventFilter(this);
    list_->setColumnCount(2);
    list_->setHeaderHidden(true);
    list_->header()->setSectionResizeMode(QHeaderView::Stretch);
    list_->setRootIsDecorated(false);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setMouseTracking(true);
    help_->setFixedHeight(5 * fontMetrics().lineSpacing());
    help_->setAlignment(Qt::AlignTop);

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(query_);
    layout->addWidget(list_, 1);
    layout->addWidget(help_);

    connect(query_, &QLineEdit::textChanged, this, &StepPalette::search);
    connect(query_, &QLineEdit::returnPressed, this, &StepPalette::choose);
    connect(list_, &QTreeWidget::entered, list_, &QTreeWidget::setCurrentIndex);
    connect(list_, &QTreeWidget::clicked, this, &StepPalette::choose);
    connect(list_, &QTreeWidget::currentItemChanged, this, &StepPalette::describe);
    search();
    query_->setFocus();
}

bool StepPalette::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::KeyPress) return false;
    const int key = static_cast<QKeyEvent*>(event)->key();
    const bool isForList =
        key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown;
    if (isForList) QApplication::sendEvent(list_, event);
    return isForList;
}

void StepPalette::search() {
    list_->clear();
    found_ = searchOperations(query_->text());
    for (const Operation* operation : found_) {
        auto* item = new QTreeWidgetItem(
            list_, {QString::fromStdString(operation->title), QString::fromStdString(operation->category)});
        item->setForeground(1, mutedColor());
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
    list_->setCurrentItem(list_->topLevelItem(0));
    describe();
}

void StepPalette::describe() {
    help_->setText(current() != nullptr ? QString::fromStdString(current()->help)
                                        : tr("No step matches. Try another word."));
}

void StepPalette::choose() {
    if (current() == nullptr) return;
    close();
    onChosen_(*current());
}

const Operation* StepPalette::current() const {
    return list_->currentIndex().isValid() ? found_.at(list_->currentIndex().row()) : nullptr;
}

}  // namespace reticle

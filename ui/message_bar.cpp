#include "ui/message_bar.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

#include "ui/controls.hpp"
#include "ui/theme.hpp"

namespace reticle {

MessageBar::MessageBar() : text_(named(makeParagraph(), tr("Message"))), button_(new QPushButton) {
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* dismiss = named(new QToolButton, tr("Dismiss"));
    dismiss->setToolTip(dismiss->accessibleName());
    dismiss->setIcon(icon("close"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 5, 6, 5);
    layout->addWidget(text_, 1);
    layout->addWidget(button_);
    layout->addWidget(dismiss);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(button_, &QPushButton::clicked, this, [this] {
        hide();
        action_();
    });
    hide();
}

void MessageBar::showNotice(const Notice& notice) {
    constexpr int maxLines = 6;
    const bool isError = notice.kind == Notice::Kind::error;
    if (!isError && !group_.isEmpty()) return;
    if (isError && !group_.contains(notice.text)) group_ << notice.text;

    QStringList lines = isError ? group_.join('\n').split('\n') : QStringList(notice.text);
    if (const qsizetype more = lines.size() - maxLines; more > 1)
        lines = lines.first(maxLines) << tr("and %1 more lines").arg(more);
    text_->setText(lines.join('\n'));
    action_ = notice.action;
    button_->setText(notice.actionTitle);
    button_->setAccessibleName(notice.actionTitle);
    button_->setVisible(static_cast<bool>(action_));
    setRole(*this, isError ? "failure" : "advice");
    show();
}

}  // namespace reticle

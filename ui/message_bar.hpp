#pragma once

#include <QFrame>

#include "ui/model/tasks.hpp"

class QLabel;
class QPushButton;

namespace reticle {

/// Shows errors and advice above the document without stopping the user. Hidden while there are none.
class MessageBar : public QFrame {
    Q_OBJECT

public:
    MessageBar();

    /// Errors that come together, as from one drop of many files, are shown together.
    void showNotice(const Notice& notice);
    /// What comes next replaces what is shown.
    void endGroup() { group_.clear(); }

private:
    QLabel* text_;
    QPushButton* button_;
    QStringList group_;
    std::function<void()> action_;
};

}  // namespace reticle

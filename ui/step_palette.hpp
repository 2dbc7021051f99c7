#pragma once

#include <QFrame>
#include <functional>

class QLabel;
class QLineEdit;
class QTreeWidget;

namespace reticle {

struct Operation;

/// A pop-up in which to find an operation by any word for it. It deletes itself when it closes.
class StepPalette : public QFrame {
    Q_OBJECT

public:
    StepPalette(QWidget* parent, std::function<void(const Operation&)> onChosen);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void search();
    void describe();
    void choose();
    const Operation* current() const;

    std::function<void(const Operation&)> onChosen_;
    std::vector<const Operation*> found_;
    QLineEdit* query_;
    QTreeWidget* list_;
    QLabel* help_;
};

}  // namespace reticle

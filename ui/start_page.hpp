#pragma once

#include <QWidget>

class QVBoxLayout;

namespace reticle {

class Workspace;

/// Ways to begin: open a file, reopen one, or try a recipe on its sample.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage(Workspace& workspace, QAction* open);

private:
    QLayout* makeOpening(QAction* open);
    QLayout* makeRecipes();
    void listRecentFiles();

    Workspace& workspace_;
    QVBoxLayout* recent_;
};

}  // namespace reticle

#pragma once

#include <QTabBar>

namespace reticle {

class Document;
class Workspace;

/// A tab for the start page, and one for each document.
class DocumentTabs : public QTabBar {
    Q_OBJECT

public:
    explicit DocumentTabs(Workspace& workspace);

    /// Wraps round at the ends.
    void step(int distance);

signals:
    void closeRequested(reticle::Document* document);

private:
    void refresh();
    Document* documentAt(int tab) const;

    Workspace& workspace_;
};

}  // namespace reticle

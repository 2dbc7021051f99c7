#include "ui/document_tabs.hpp"

#include <QDir>

#include "ui/model/wording.hpp"
#include "ui/model/workspace.hpp"
#include "ui/theme.hpp"

namespace reticle {

DocumentTabs::DocumentTabs(Workspace& workspace) : workspace_(workspace) {
    setAccessibleName(tr("Open images"));
    setExpanding(false);
    setElideMode(Qt::ElideMiddle);
    addTab(icon("home"), tr("Start"));
    setTabsClosable(true);
    for (const ButtonPosition side : {LeftSide, RightSide}) setTabButton(0, side, nullptr);
    connect(this, &QTabBar::currentChanged, this,
            [this](int tab) { workspace_.setCurrent(documentAt(tab)); });
    connect(this, &QTabBar::tabCloseRequested, this,
            [this](int tab) { emit closeRequested(documentAt(tab)); });
    connect(&workspace_, &Workspace::documentsChanged, this, &DocumentTabs::refresh);
}

void DocumentTabs::step(int distance) {
    setCurrentIndex((currentIndex() + distance + count()) % count());
}

void DocumentTabs::refresh() {
    const QSignalBlocker blocker(this);
    const int tabs = static_cast<int>(workspace_.documents().size()) + 1;
    while (count() > tabs) removeTab(tabs);
    while (count() < tabs) addTab({});
    for (int tab = 0; tab < tabs; ++tab) {
        const Document* document = documentAt(tab);
        if (document == workspace_.current()) setCurrentIndex(tab);
        if (document == nullptr) continue;
        setTabText(tab, QString(document->title()).replace('&', "&&") + (document->isModified() ? " •" : ""));
        setTabToolTip(tab, document->path().isEmpty()
                               ? QString()
                               : asRichText(QDir::toNativeSeparators(document->path())));
    }
}

Document* DocumentTabs::documentAt(int tab) const {
    return tab > 0 ? workspace_.documents().at(tab - 1).get() : nullptr;
}

}  // namespace reticle

#include "ui/start_page.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QDir>
#include <QLabel>
#include <QPushButton>
#include <QToolButton>

#include "io/recipes.hpp"
#include "ui/controls.hpp"
#include "ui/model/wording.hpp"
#include "ui/model/workspace.hpp"
#include "ui/theme.hpp"

namespace reticle {
namespace {

/// A button that is as large as the labels on it.
class Card final : public QPushButton {
public:
    Card(const QString& title, const QString& description) {
        setAccessibleName(title);
        setAccessibleDescription(description);
        setProperty("role", "card");
        setCursor(Qt::PointingHandCursor);
        setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(14, 10, 14, 10);
        layout->setSpacing(3);
        layout->addWidget(makeLabel(title, "heading"));
        layout->addWidget(makeParagraph(description, "muted"));
    }

    QSize sizeHint() const override { return layout()->sizeHint(); }
};

}  // namespace

StartPage::StartPage(Workspace& workspace, QAction* open) : workspace_(workspace), recent_(new QVBoxLayout) {
    auto* columns = new QWidget;
    columns->setMaximumWidth(fontMetrics().height() * 66);
    auto* halves = new QHBoxLayout(columns);
    halves->setSpacing(48);
    halves->addLayout(makeOpening(open), 2);
    halves->addLayout(makeRecipes(), 3);

    auto* row = new QHBoxLayout;
    row->addStretch();
    row->addWidget(columns, 1);
    row->addStretch();
    auto* centred = new QVBoxLayout(this);
    centred->addStretch(1);
    centred->addLayout(row);
    centred->addStretch(2);
    connect(&workspace_, &Workspace::recentFilesChanged, this, &StartPage::listRecentFiles);
    listRecentFiles();
}

QLayout* StartPage::makeOpening(QAction* open) {
    auto* logo = new QLabel;
    logo->setPixmap(icon("reticle").pixmap(52));
    auto* name = new QHBoxLayout;
    name->setSpacing(14);
    name->addWidget(logo);
    name->addWidget(makeLabel("Reticle", "title"), 1);

    auto* button = named(new QPushButton(icon("open", Qt::white), tr("Open an image…").prepend(' ')),
                         tr("Open an image"));
    button->setProperty("role", "primary");
    button->setMinimumHeight(36);
    connect(button, &QPushButton::clicked, open, &QAction::trigger);

    auto* column = new QVBoxLayout;
    column->setSpacing(10);
    column->addLayout(name);
    column->addWidget(makeParagraph(
        tr("Filter, segment and measure images, and see every change as you make it."), "muted"));
    column->addSpacing(8);
    column->addWidget(button);
    column->addWidget(
        makeParagraph(tr("Or drop images, or a folder of slices, anywhere on this window."), "muted"));
    column->addSpacing(8);
    column->addLayout(recent_);
    column->addStretch();
    recent_->setSpacing(2);
    return column;
}

QLayout* StartPage::makeRecipes() {
    auto* column = new QVBoxLayout;
    column->setSpacing(8);
    column->addWidget(makeLabel(tr("Try a recipe on a sample"), "heading"));
    for (const Recipe& recipe : allRecipes()) {
        const QString title = QString::fromStdString(recipe.title);
        auto* card = new Card(title, QString::fromStdString(recipe.description));
        connect(card, &QPushButton::clicked, this,
                [this, title, &recipe] { workspace_.openGenerated(title, recipe.sample, recipe.pipeline); });
        column->addWidget(card);
    }
    column->addWidget(
        makeParagraph(tr("For your own image, open it and choose Recipes on the toolbar."), "muted"));
    column->addStretch();
    return column;
}

void StartPage::listRecentFiles() {
    while (const std::unique_ptr<QLayoutItem> item{recent_->takeAt(0)}) delete item->widget();
    const QStringList paths = workspace_.recentFiles();
    if (!paths.isEmpty()) recent_->addWidget(makeLabel(tr("Recent"), "heading"));
    for (const QString& path : paths) {
        const QString name = QFileInfo(path).fileName();
        auto* button = named(new QToolButton, name);
        button->setText(
            fontMetrics().elidedText(name, Qt::ElideMiddle, fontMetrics().height() * 20).replace('&', "&&"));
        button->setIcon(icon("image"));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setToolTip(asRichText(QDir::toNativeSeparators(path)));
        connect(button, &QToolButton::clicked, this, [this, path] { workspace_.open({path}); });
        recent_->addWidget(button);
    }
}

}  // namespace reticle

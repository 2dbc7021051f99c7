#include "ui/steps_panel.hpp"

#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <QScreen>
#include <QToolButton>

#include "compute/ops/registry.hpp"
#include "io/recipes.hpp"
#include "ui/controls.hpp"
#include "ui/model/document.hpp"
#include "ui/model/gestures.hpp"
#include "ui/model/live_view.hpp"
#include "ui/model/wording.hpp"
#include "ui/step_form.hpp"
#include "ui/step_list.hpp"
#include "ui/step_palette.hpp"
#include "ui/theme.hpp"

namespace reticle {

StepsPanel::StepsPanel(LiveView& view, QMenu& menu)
    : view_(view),
      list_(new StepList(view)),
      add_(named(new QPushButton(icon("add", Qt::white), tr("Add step")), tr("Add step"))) {
    add_->setProperty("role", "primary");
    connect(add_, &QPushButton::clicked, this, &StepsPanel::openPalette);
    addAddingCommands(menu);
    menu.addSeparator();
    const QList<QAction*> adding = menu.actions();
    view_.watch(Aspect::document, this, [this, adding] {
        for (QAction* action : adding) action->setEnabled(view_.document() != nullptr);
    });

    auto* buttons = new QHBoxLayout;
    buttons->setContentsMargins(10, 6, 6, 4);
    buttons->setSpacing(2);
    buttons->addWidget(add_);
    buttons->addStretch();
    for (QAction* action : addEditingCommands(menu)) buttons->addWidget(makeButton(action));

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(list_);
    layout->addLayout(buttons);
    layout->addWidget(new StepForm(view), 1);
}

void StepsPanel::addAddingCommands(QMenu& menu) {
    const QAction* search = addCommand(
        menu, {tr("&Add Step…"), tr("Find a step, and add it after the selected one"), "L; Ctrl+K", "add"},
        [this] { openPalette(); });
    add_->setToolTip(search->toolTip());
    QMenu* recipes = menu.addMenu(icon("recipe"), tr("Re&cipes"));
    recipes->menuAction()->setToolTip(tr("Replace the steps by a ready-made set"));
    shortcuts_ << recipes->menuAction();
    for (const Recipe& recipe : allRecipes()) {
        const QString title = QString::fromStdString(recipe.title);
        addCommand(*recipes, {title, asRichText(QString::fromStdString(recipe.description))},
                   [this, title, &recipe] { applyRecipe(document(), recipe.pipeline, title); });
    }
    shortcuts_ << addCommand(menu,
                             {tr("&Threshold"), tr("Separate objects from their background"), "Shift+T",
                              "threshold"},
                             [this] { addThreshold(document(), view_.scene().activeChannel); })
               << addCommand(menu,
                             {tr("&Measure"), tr("Make a table of the objects, or of the image's statistics"),
                              "M", "table"},
                             [this] { addMeasurement(document()); });
    menu.addSeparator();

    std::map<std::string, QMenu*> categories;
    for (const Operation& operation : allOperations()) {
        QMenu*& category = categories[operation.category];
        if (category == nullptr)
            category = menu.addMenu(QString::fromStdString(operation.category).replace('&', "&&"));
        addCommand(
            *category,
            {QString::fromStdString(operation.title), asRichText(QString::fromStdString(operation.help))},
            [this, &operation] { document().addStep(makeStep(operation.name)); });
    }
}

QList<QAction*> StepsPanel::addEditingCommands(QMenu& menu) {
    const auto selected = [this] { return document().selectedStep(); };
    QAction* overlay = addCommand(
        menu,
        {tr("Show as &Overlay"), tr("Keep this result on top of the picture, in colour"), "O", "overlay"},
        [=, this] {
            document().setOverlayStep(document().overlayStep() != selected() ? std::optional(selected())
                                                                             : std::nullopt);
        });
    overlay->setCheckable(true);
    QAction* up = addCommand(menu, {tr("Move &Up"), tr("Move this step up"), "Alt+Up", "up"},
                             [=, this] { document().moveStep(selected(), selected() - 1); });
    QAction* down = addCommand(menu, {tr("Move Do&wn"), tr("Move this step down"), "Alt+Down", "down"},
                               [=, this] { document().moveStep(selected(), selected() + 1); });
    QAction* duplicate =
        addCommand(menu, {tr("&Duplicate"), tr("Duplicate this step"), "Ctrl+D", "duplicate"},
                   [=, this] { document().duplicateStep(selected()); });
    QAction* remove = addCommand(menu, {tr("&Remove"), tr("Remove this step"), "Del", "remove"},
                                 [=, this] { document().removeStep(selected()); });
    // In the table or on the canvas, the key would be meant for something else.
    remove->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    list_->addActions({overlay, up, down, duplicate, remove});
    list_->setContextMenuPolicy(Qt::ActionsContextMenu);

    view_.watch(Aspect::steps, this, [=, this] {
        const bool isStep = view_.document() != nullptr && selected() != Document::sourceIndex;
        for (QAction* action : {overlay, duplicate, remove}) action->setEnabled(isStep);
        overlay->setChecked(isStep && document().overlayStep() == selected());
        up->setEnabled(isStep && selected() > 0);
        down->setEnabled(isStep && selected() + 1 < document().stepCount());
    });
    return {up, down, duplicate, remove};
}

void StepsPanel::openPalette() {
    auto* palette = new StepPalette(window(), [this](const Operation& operation) {
        if (view_.document() != nullptr) document().addStep(makeStep(operation.name));
    });
    const QPoint below = add_->mapToGlobal(QPoint(0, add_->height() + 2));
    const QRect free = screen()->availableGeometry();
    palette->move(std::min(below.x(), free.right() - palette->width()),
                  std::min(below.y(), free.bottom() - palette->height()));
    palette->show();
}

Document& StepsPanel::document() const {
    return *view_.document();
}

}  // namespace reticle

#pragma once

#include <QColor>
#include <QIcon>

namespace reticle {

/// Styles the application as the user last chose; at first, dark.
void applyTheme();

bool isLightTheme();
void setLightTheme(bool isLight);

QColor mutedColor();
QColor errorColor();
/// The background of what is selected.
QColor tintColor();

/// From resources/icons, drawn in the theme's text colour unless `color` is given.
QIcon icon(const QString& name, const QColor& color = {});

}  // namespace reticle

#include "ui/theme.hpp"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSettings>
#include <QSvgRenderer>

// Resources of a static library are only linked if something names them, from outside any namespace.
static void linkResources() {
    Q_INIT_RESOURCE(icons);
}

namespace reticle {
namespace {

constexpr auto lightSetting = "lightTheme";

QByteArray resource(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QColor themed(QRgb dark, QRgb light) {
    return isLightTheme() ? light : dark;
}

QPalette paletteOf(bool isLight) {
    struct Entry {
        QPalette::ColorRole role;
        QRgb dark, light;
    };
    constexpr std::array<Entry, 16> entries{{{QPalette::Window, 0x23262b, 0xf2f3f5},
                                             {QPalette::Base, 0x1a1c20, 0xffffff},
                                             {QPalette::AlternateBase, 0x1f2226, 0xf7f8fa},
                                             {QPalette::Button, 0x2f333a, 0xffffff},
                                             {QPalette::Light, 0x454b55, 0xffffff},
                                             {QPalette::Midlight, 0x363b43, 0xe2e5ea},
                                             {QPalette::Mid, 0x3c414a, 0xcdd2da},
                                             {QPalette::Dark, 0x111215, 0xd8dbe0},
                                             {QPalette::WindowText, 0xe4e7ec, 0x1c2026},
                                             {QPalette::Text, 0xe4e7ec, 0x1c2026},
                                             {QPalette::ButtonText, 0xe4e7ec, 0x1c2026},
                                             {QPalette::ToolTipText, 0xe4e7ec, 0x1c2026},
                                             {QPalette::PlaceholderText, 0x98a0ae, 0x626a77},
                                             {QPalette::Highlight, 0x2f7de9, 0x1f6fe0},
                                             {QPalette::HighlightedText, 0xffffff, 0xffffff},
                                             {QPalette::Link, 0x6cb0ff, 0x1f6fe0}}};
    QPalette palette;
    for (const Entry& entry : entries) palette.setColor(entry.role, isLight ? entry.light : entry.dark);
    for (const QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, isLight ? 0xa3a9b3 : 0x666d79);
    }
    return palette;
}

/// Takes its colour when it is drawn, so that it follows a change of theme.
class TintedIcon final : public QIconEngine {
public:
    TintedIcon(QString name, const QColor& color) : name_(std::move(name)), color_(color) {}

    QIconEngine* clone() const override { return new TintedIcon(name_, color_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QPalette::ColorGroup group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
        const QString color =
            (color_.isValid() ? color_ : QApplication::palette().color(group, QPalette::Text)).name();
        const QString key = name_ + color + QString::number(size.width());
        QPixmap pixmap;
        if (QPixmapCache::find(key, &pixmap) || size.isEmpty()) return pixmap;

        pixmap = QPixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        QSvgRenderer(resource(":/icons/" + name_ + ".svg").replace("currentColor", color.toUtf8()))
            .render(&painter);
        painter.end();
        QPixmapCache::insert(key, pixmap);
        return pixmap;
    }

private:
    QString name_;
    QColor color_;
};

}  // namespace

void applyTheme() {
    linkResources();
    qApp->setStyleSheet({});
    QApplication::setStyle("Fusion");
    QApplication::setPalette(paletteOf(QSettings().value(lightSetting).toBool()));
    qApp->setStyleSheet(QString(resource(":/theme.qss"))
                            .replace("@muted", mutedColor().name())
                            .replace("@error", errorColor().name())
                            .replace("@tint", tintColor().name()));
}

bool isLightTheme() {
    return QApplication::palette().window().color().lightness() > 128;
}

void setLightTheme(bool isLight) {
    QSettings().setValue(lightSetting, isLight);
    applyTheme();
}

QColor mutedColor() {
    return QApplication::palette().placeholderText().color();
}

QColor errorColor() {
    return themed(0xff8589, 0xc62a2f);
}

QColor tintColor() {
    return themed(0x243d60, 0xd6e6fc);
}

QIcon icon(const QString& name, const QColor& color) {
    return QIcon(new TintedIcon(name, color));
}

}  // namespace reticle

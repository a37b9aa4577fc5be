#include "ui/window/icons.hpp"

#include <QApplication>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>
#include <array>

namespace concord::ui {
namespace {

struct IconPath {
    /// An SVG path on a grid of 24.
    const char* path;
    /// Null for the text colour.
    const char* colour = nullptr;
};

constexpr auto drawings = std::to_array<IconPath>({
    {"M3 19V5h6l2 2h8v3M3 19l3-9h16l-3 9z"},
    {"M4 4h13l3 3v13H4zM8 4v5h7V4M8 20v-6h8v6"},
    {"M8 5L4 9l4 4M4 9h10c7 0 7 10 0 10h-4"},
    {"M16 5l4 4-4 4M20 9H10c-7 0-7 10 0 10h4"},
    {"M7 4l13 8-13 8z"},
    {"M3 6c10 0 7 13 18 13M5 10v.4M11 5v.4M10 16v.4M17 14v.4"},
    {"M8 5v14M16 5v14"},
    {"M6 6h12v12H6z"},
    {"M12 15V3M8 7l4-4 4 4M4 13v7h16v-7"},
    {"M12 3c12 0 12 18 0 18S0 3 12 3zM12 11v5M12 7.5v.3", "#2f8fce"},
    {"M12 3l10 17H2zM12 9v5M12 17v.3", "#d99000"},
    {"M12 3c12 0 12 18 0 18S0 3 12 3zM9 9l6 6M15 9l-6 6", "#d55e00"},
    {"M2 4c6 0 8 3 9 12c1-6 4-6 5 3c1-4 4-4 6 2", "#0072b2"},
});

}  // namespace

QIcon icon(Icon which) {
    const IconPath& drawing = drawings.at(static_cast<int>(which));
    const QString colour =
        drawing.colour != nullptr ? drawing.colour : QApplication::palette().color(QPalette::WindowText).name();
    QSvgRenderer renderer(
        QString(
            R"(<svg viewBox="0 0 24 24"><path d="%1" fill="none" stroke="%2" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"/></svg>)")
            .arg(drawing.path, colour)
            .toUtf8());
    QIcon result;
    for (const int size : {16, 20, 32, 40, 128}) {
        QPixmap pixmap(size, size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        renderer.render(&painter);
        painter.end();
        result.addPixmap(pixmap);
        painter.begin(&pixmap);
        painter.setCompositionMode(QPainter::CompositionMode_DestinationIn);
        painter.fillRect(pixmap.rect(), QColor(0, 0, 0, 80));
        painter.end();
        result.addPixmap(pixmap, QIcon::Disabled);
    }
    return result;
}

}  // namespace concord::ui

#include "ui/window/appearance/theme.hpp"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleFactory>
#include <QStyleOption>
#include <QWidget>

namespace concord::ui {
namespace {

/// Fusion draws a frame darker than the window, which in a dark one cannot be seen.
class DarkStyle : public QProxyStyle {
public:
    DarkStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        const bool is_box = element == PE_IndicatorCheckBox || element == PE_IndicatorItemViewItemCheck;
        if ((!is_box && element != PE_FrameLineEdit) || option->state.testFlag(State_HasFocus)) return;
        painter->save();
        painter->setPen(option->palette.color(
            is_box && option->state.testFlag(State_Enabled) ? QPalette::PlaceholderText : QPalette::Mid));
        painter->setBrush(Qt::NoBrush);
        painter->setRenderHint(QPainter::Antialiasing);
        painter->drawRoundedRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5), 2, 2);
        painter->restore();
    }
};

QPalette palette_of(bool is_dark) {
    const QColor window = is_dark ? QColor(0x2E, 0x31, 0x35) : QColor(0xEF, 0xEF, 0xEF);
    const QColor base = is_dark ? QColor(0x1E, 0x20, 0x23) : QColor(Qt::white);
    const QColor ink = is_dark ? QColor(0xE6, 0xE6, 0xE6) : QColor(Qt::black);
    QPalette palette(is_dark ? window.lighter(125) : window, window);
    for (const auto role : {QPalette::Base, QPalette::ToolTipBase}) palette.setColor(role, base);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, ink);
        palette.setColor(QPalette::Disabled, role, is_dark ? QColor(0x80, 0x80, 0x80) : QColor(0x9A, 0x9A, 0x9A));
    }
    palette.setColor(QPalette::Disabled, QPalette::Base, window);
    palette.setColor(QPalette::AlternateBase, is_dark ? base.lighter(130) : base.darker(103));
    palette.setColor(QPalette::PlaceholderText, is_dark ? QColor(0xA0, 0xA0, 0xA0) : QColor(0x6B, 0x6B, 0x6B));
    palette.setColor(QPalette::Mid, is_dark ? QColor(0x60, 0x60, 0x60) : QColor(0xB8, 0xB8, 0xB8));
    palette.setColor(QPalette::Highlight, QColor(0x1F, 0x7A, 0xB8));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, is_dark ? QColor(0x7C, 0xC4, 0xF0) : QColor(0x00, 0x60, 0xA0));
    return palette;
}

}  // namespace

void apply_theme(Theme theme) {
    const QString of_system = qApp->property("style_of_system").toString();
    if (of_system.isEmpty() && theme == Theme::System) return;
    if (of_system.isEmpty()) qApp->setProperty("style_of_system", QApplication::style()->name());
    // A platform's own style may ignore the palette.
    QApplication::setStyle(theme == Theme::Dark ? new DarkStyle
                                                : QStyleFactory::create(theme == Theme::System ? of_system : "Fusion"));
    QApplication::setPalette(theme == Theme::System ? QPalette() : palette_of(theme == Theme::Dark));
    // A widget with a style sheet keeps the palette that it had when the sheet was set.
    for (QWidget* widget : QApplication::allWidgets()) {
        if (!widget->styleSheet().isEmpty()) widget->setStyleSheet(widget->styleSheet());
    }
}

}  // namespace concord::ui

#include "ui/plots/read_out.hpp"

#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

/// A title is a quantity, with any unit in brackets.
QString reading_on(const QCPAxis& axis, double value) {
    static const QRegularExpression with_unit(R"(^(.*?) \(([^()]*)\)(,.*)?$)");
    const QRegularExpressionMatch parts = with_unit.match(axis.label());
    const QString number = typeset_number(value * shown_factor(axis), 4);
    if (parts.hasMatch()) return QString("%1 = %2 %3").arg(parts.captured(1), number, parts.captured(2));
    return axis.label().isEmpty() ? number : axis.label() + " = " + number;
}

}  // namespace

QString read_out(const Figure& figure, const QPointF& position) {
    const QCPAxisRect* box = figure.axisRectAt(position);
    if (box == nullptr || box->axes().empty() || box->rangeDrag() == 0 || !box->rect().contains(position.toPoint()))
        return {};
    QCPAxis* x = box->axis(QCPAxis::atBottom);
    QCPAxis* y = box->axis(QCPAxis::atLeft);
    const QPointF at(x->pixelToCoord(position.x()), y->pixelToCoord(position.y()));
    QStringList readings{reading_on(*figure.titled(x), at.x()), reading_on(*figure.titled(y), at.y())};
    for (QCPAbstractPlottable* drawn : box->plottables()) {
        const auto* map = qobject_cast<QCPColorMap*>(drawn);
        if (map == nullptr || map->colorScale() == nullptr) continue;
        int column = 0;
        int row = 0;
        QCPColorMapData& cells = *map->data();
        cells.coordToCell(at.x(), at.y(), &column, &row);
        if (QRect(0, 0, cells.keySize(), cells.valueSize()).contains(column, row) && cells.alpha(column, row) > 0)
            readings.append(reading_on(*map->colorScale()->axis(), cells.cell(column, row)));
    }
    return readings.join("    ");
}

}  // namespace concord::ui

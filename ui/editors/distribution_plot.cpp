#include "ui/editors/distribution_plot.hpp"

#include <QPainter>
#include <algorithm>
#include <cmath>

#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

using scattering::DistributionPoint;

DistributionPlot::DistributionPlot(const QString& parameter, QString unit) : unit_(std::move(unit)) {
    setObjectName(parameter + ".plot");
    setAccessibleName(tr("Distribution of %1").arg(parameter));
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
}

void DistributionPlot::show_points(std::vector<DistributionPoint> points) {
    points_ = std::move(points);
    double mean = 0;
    double variance = 0;
    for (const DistributionPoint& point : points_) mean += point.weight * point.value;
    for (const DistributionPoint& point : points_) variance += point.weight * std::pow(point.value - mean, 2);
    const bool is_centred = std::abs(mean) < 1e-9 * std::sqrt(variance);
    setAccessibleDescription(points_.size() < 2 ? tr("no spread")
                                                : tr("mean %1, σ %2 %3")
                                                      .arg(format_number(is_centred ? 0 : mean, 4),
                                                           format_number(std::sqrt(variance), 3), unit_));
    update();
}

void DistributionPlot::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const int line = fontMetrics().height();
    const QRectF area = QRectF(rect()).adjusted(6, line + 1, -6, -line);
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(rect(), Qt::AlignTop | Qt::AlignHCenter, accessibleDescription());
    painter.drawLine(area.bottomLeft(), area.bottomRight());
    if (points_.size() < 2 || points_.front().value == points_.back().value) return;

    const double least = points_.front().value;
    const double greatest = points_.back().value;
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignLeft, format_number(least, 3));
    painter.drawText(rect(), Qt::AlignBottom | Qt::AlignRight, format_number(greatest, 3));
    const double heaviest = std::ranges::max(points_, {}, &DistributionPoint::weight).weight;
    const double stem = std::clamp(0.6 * area.width() / static_cast<double>(points_.size()), 1.0, 6.0);
    painter.setPen(QPen(palette().color(QPalette::Highlight), stem, Qt::SolidLine, Qt::FlatCap));
    for (const DistributionPoint& point : points_) {
        const double x = area.left() + area.width() * (point.value - least) / (greatest - least);
        painter.drawLine(QPointF(x, area.bottom()),
                         QPointF(x, area.bottom() - area.height() * point.weight / heaviest));
    }
}

}  // namespace concord::ui

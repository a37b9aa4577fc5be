#include "ui/plots/clipped_device.hpp"

#include <QPaintEngine>
#include <QPainterPath>
#include <optional>

namespace concord::ui {
namespace {

/// QRectF's own tests take a line's bounds, which have no area, for nothing.
bool covers(const QRectF& outer, const QRectF& inner) {
    return outer.contains(inner.topLeft()) && outer.contains(inner.bottomRight());
}

/// Liang and Barsky's method.
std::optional<QLineF> part_within(const QLineF& line, const QRectF& box) {
    double first = 0;
    double last = 1;
    for (const auto& [pace, room] : {std::pair{-line.dx(), line.x1() - box.left()},
                                     {line.dx(), box.right() - line.x1()},
                                     {-line.dy(), line.y1() - box.top()},
                                     {line.dy(), box.bottom() - line.y1()}}) {
        if (pace == 0 && room < 0) return std::nullopt;
        if (pace < 0) first = std::max(first, room / pace);
        if (pace > 0) last = std::min(last, room / pace);
    }
    return first < last ? std::optional(QLineF(line.pointAt(first), line.pointAt(last))) : std::nullopt;
}

QPainterPath outline_within(const QPainterPath& path, const QRectF& box) {
    QPainterPath kept;
    for (const QPolygonF& points : path.toSubpathPolygons()) {
        for (qsizetype k = 1; k < points.size(); ++k) {
            const std::optional<QLineF> part = part_within({points[k - 1], points[k]}, box);
            if (!part) continue;
            if (kept.elementCount() == 0 || kept.currentPosition() != part->p1()) kept.moveTo(part->p1());
            kept.lineTo(part->p2());
        }
    }
    return kept;
}

class ClippingEngine : public QPaintEngine {
public:
    explicit ClippingEngine(QPaintDevice& target) : QPaintEngine(AllFeatures), device_(target) {}

    bool begin(QPaintDevice* /*device*/) override { return target_.begin(&device_); }
    bool end() override { return target_.end(); }
    Type type() const override { return User; }

    void updateState(const QPaintEngineState& now) override {
        target_.setPen(now.pen());
        target_.setBrush(now.brush());
        if (target_.font() != now.font()) target_.setFont(now.font());
        if (target_.transform() != now.transform()) target_.setTransform(now.transform());
        target_.setOpacity(now.opacity());
    }

    void drawPath(const QPainterPath& path) override { draw(path, true); }

    void drawPolygon(const QPointF* points, int count, PolygonDrawMode mode) override {
        QPainterPath path;
        path.addPolygon(QPolygonF(QList<QPointF>(points, points + count)));
        if (mode != PolylineMode) path.closeSubpath();
        draw(path, mode != PolylineMode);
    }

    void drawEllipse(const QRectF& bounds) override {
        if (is_whole(bounds)) return target_.drawEllipse(bounds);
        QPainterPath path;
        path.addEllipse(bounds);
        draw(path, true);
    }

    void drawPixmap(const QRectF& place, const QPixmap& picture, const QRectF& source) override {
        const QRectF shown = is_whole(place) ? place : place & painter()->clipBoundingRect();
        if (shown.isEmpty()) return;
        const double across = source.width() / place.width();
        const double down = source.height() / place.height();
        const QRectF part(source.x() + (shown.x() - place.x()) * across, source.y() + (shown.y() - place.y()) * down,
                          shown.width() * across, shown.height() * down);
        target_.drawPixmap(shown, picture.copy(part.toRect()), QRectF({}, part.toRect().size()));
    }

    void drawTextItem(const QPointF& at, const QTextItem& text) override { target_.drawTextItem(at, text); }

private:
    bool is_whole(const QRectF& bounds) const {
        return !painter()->hasClipping() || covers(painter()->clipBoundingRect(), bounds);
    }

    void draw(const QPainterPath& path, bool is_filled) {
        if (is_whole(path.controlPointRect()))
            return is_filled ? target_.drawPath(path) : target_.strokePath(path, target_.pen());
        const QRectF clip = painter()->clipBoundingRect();
        if (is_filled && target_.brush() != Qt::NoBrush) {
            QPainterPath box;
            box.addRect(clip);
            if (const QPainterPath inside = path.intersected(box); !inside.isEmpty())
                target_.fillPath(inside, target_.brush());
        }
        if (const QPainterPath inside = outline_within(path, clip); !inside.isEmpty())
            target_.strokePath(inside, target_.pen());
    }

    QPaintDevice& device_;
    QPainter target_;
};

}  // namespace

ClippedDevice::ClippedDevice(QPaintDevice& target)
    : target_(target), engine_(std::make_unique<ClippingEngine>(target)) {}

ClippedDevice::~ClippedDevice() = default;

int ClippedDevice::metric(PaintDeviceMetric metric) const {
    switch (metric) {
        case PdmWidth: return target_.width();
        case PdmHeight: return target_.height();
        case PdmWidthMM: return target_.widthMM();
        case PdmHeightMM: return target_.heightMM();
        case PdmNumColors: return target_.colorCount();
        case PdmDepth: return target_.depth();
        case PdmDpiX:
        case PdmPhysicalDpiX: return target_.logicalDpiX();
        case PdmDpiY:
        case PdmPhysicalDpiY: return target_.logicalDpiY();
        case PdmDevicePixelRatio: return 1;
        default: return QPaintDevice::metric(metric);
    }
}

}  // namespace concord::ui

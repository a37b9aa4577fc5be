#include "ui/plots/plot_export.hpp"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "core/base/errors.hpp"
#include "ui/plots/figure.hpp"

namespace concord::ui {
namespace {

constexpr double millimetres_per_inch = 25.4;
/// A plot is laid out as on a screen of this density, and scaled from there.
constexpr int layout_dots_per_inch = 96;

QSize pixels(FigureSize size, int dots_per_inch) {
    return (QSizeF(size.width_mm, size.height_mm) * dots_per_inch / millimetres_per_inch).toSize();
}

void paint(const Figure& plot, QPaintDevice& device, FigureSize size, double scale) {
    const double growth = size.text_points * layout_dots_per_inch / 72 / QFontInfo(plot.font()).pixelSize();
    const QSize layout = pixels(size, layout_dots_per_inch) / growth;
    QCPPainter painter(&device);
    painter.setModes(QCPPainter::pmVectorized | QCPPainter::pmNoCaching | QCPPainter::pmNonCosmetic);
    painter.scale(scale * growth, scale * growth);
    plot.paper_copy()->toPainter(&painter, layout.width(), layout.height());
}

std::string bytes_of(const std::function<void(QBuffer&)>& write) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    write(buffer);
    return buffer.data().toStdString();
}

std::string png(const Figure& plot, FigureSize size) {
    return bytes_of([&](QBuffer& buffer) {
        if (!plot_image(plot, size).save(&buffer, "PNG"))
            throw ComputeError("the picture is too large; lower its size or resolution");
    });
}

std::string svg(const Figure& plot, FigureSize size) {
    return bytes_of([&](QBuffer& buffer) {
        QSvgGenerator generator;
        generator.setOutputDevice(&buffer);
        generator.setResolution(layout_dots_per_inch);
        generator.setSize(pixels(size, layout_dots_per_inch));
        generator.setViewBox(QRect({}, generator.size()));
        generator.setDescription("Concord " CONCORD_VERSION);
        paint(plot, generator, size, 1);
    });
}

std::string pdf(const Figure& plot, FigureSize size) {
    return bytes_of([&](QBuffer& buffer) {
        QPdfWriter writer(&buffer);
        writer.setCreator("Concord " CONCORD_VERSION);
        writer.setResolution(layout_dots_per_inch);
        writer.setPageSize(
            QPageSize(QSizeF(size.width_mm, size.height_mm), QPageSize::Millimeter, {}, QPageSize::ExactMatch));
        writer.setPageMargins({});
        paint(plot, writer, size, 1);
    });
}

std::string csv(const Figure& plot, FigureSize /*size*/) {
    return plot.csv();
}

}  // namespace

const std::array<ExportFormat, 4>& export_formats() {
    static constexpr std::array<ExportFormat, 4> formats = {
        {{"png", "PNG", png}, {"svg", "SVG", svg}, {"pdf", "PDF", pdf}, {"csv", "CSV", csv}}};
    return formats;
}

QImage plot_image(const Figure& plot, FigureSize size) {
    QImage image(pixels(size, size.dots_per_inch), QImage::Format_RGB32);
    if (image.isNull()) return image;
    image.fill(Qt::white);
    paint(plot, image, size, static_cast<double>(size.dots_per_inch) / layout_dots_per_inch);
    // Set last, or text in points would be scaled twice.
    const int dots_per_metre = qRound(size.dots_per_inch * 1000 / millimetres_per_inch);
    image.setDotsPerMeterX(dots_per_metre);
    image.setDotsPerMeterY(dots_per_metre);
    return image;
}

}  // namespace concord::ui

#include "ui/layers/picture_plot.hpp"

#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

/// It has no axes, but a warning needs such a box to stand by.
class PicturePlot::Canvas : public QCPAxisRect {
public:
    Canvas(PicturePlot& plot, const PlotColours& colours) : QCPAxisRect(&plot, false), plot_(plot), colours_(colours) {
        setAutoMargins(QCP::msNone);
        setMargins({6, 4, 6, 4});
    }

protected:
    void draw(QCPPainter* painter) override {
        // A hidden plot is laid out too, which must cost nothing.
        if (!plot_.has_results() || (!plot_.isVisible() && !plot_.is_on_paper())) return;
        const Picture& picture = plot_.picture();
        const int line = plot_.fontMetrics().height();
        const QRect room = rect().adjusted(0, line + 2, 0, -line - 2);
        QRect place({}, picture.image.size().scaled(room.size(), Qt::KeepAspectRatio).expandedTo({1, 1}));
        place.moveCenter(room.center());
        // Between tiles, in a colour that no value has.
        painter->fillRect(place, QColor(0x56, 0xB4, 0xE9, 70));
        // Enlarged here, since viewers of PDF and SVG would blur it.
        const QSize pixels = place.size() * (plot_.is_on_paper() ? 3 : plot_.devicePixelRatioF());
        const bool shrinks = pixels.width() < picture.image.width();
        painter->drawImage(place, picture.image.scaled(pixels, Qt::IgnoreAspectRatio,
                                                       shrinks ? Qt::SmoothTransformation : Qt::FastTransformation));
        const auto write = [&](const QString& text, int top, bool is_bold) {
            QFont font = plot_.font();
            font.setBold(is_bold);
            painter->setFont(font);
            painter->drawText(QRect(rect().left(), top, rect().width(), line), Qt::AlignCenter,
                              QFontMetrics(font).elidedText(text, Qt::ElideRight, rect().width()));
        };
        painter->setPen(colours_.ink);
        write(picture.title, place.top() - line - 2, plot_.is_current_);
        write(picture.caption, place.bottom() + 3, false);
    }

private:
    PicturePlot& plot_;
    PlotColours colours_;
};

PicturePlot::PicturePlot(PictureSource subject) : subject_(std::move(subject)) {
    setObjectName(from_utf8(subject_.name()));
    setAccessibleName(tr("Picture of %1").arg(from_utf8(subject_.part[1])));
    setMinimumSize(150, 170);
    redraw();
}

void PicturePlot::fill(const PlotColours& colours) {
    plotLayout()->addElement(0, 0, new Canvas(*this, colours));
}

void PicturePlot::show_run(std::shared_ptr<const RunView> view, int element) {
    const bool diverged = diverges();
    if (!view_ || view->layers != view_->layers || element != element_) picture_.reset();
    view_ = std::move(view);
    element_ = element;
    if (diverges() != diverged) return redraw();
    if (isVisible() && !picture_) replot(rpQueuedReplot);
}

void PicturePlot::set_current(bool is_current) {
    if (std::exchange(is_current_, is_current) != is_current) replot(rpQueuedReplot);
}

const Picture& PicturePlot::picture() const {
    if (!picture_) picture_ = picture_of(*view_->network->model, *view_->layers, subject_, element_);
    return *picture_;
}

std::unique_ptr<QCustomPlot> PicturePlot::paper_copy() const {
    auto copy = std::make_unique<PicturePlot>(subject_);
    copy->show_run(view_, element_);
    return on_paper(std::move(copy));
}

std::string PicturePlot::csv() const {
    return picture_csv(*view_->network->model, *view_->layers, subject_, element_, diverges());
}

void PicturePlot::write_pvp(const Sink& sink) const {
    picture_pvp(*view_->network->model, *view_->layers, subject_, sink);
}

void PicturePlot::showEvent(QShowEvent* event) {
    QCustomPlot::showEvent(event);
    replot(rpQueuedReplot);
}

}  // namespace concord::ui

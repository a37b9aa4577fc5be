// One picture of a run's layers, under its title. It is exported as any plot is.
#pragma once

#include "ui/layers/picture.hpp"
#include "ui/plots/figure.hpp"
#include "ui/workspace/network_runner.hpp"

namespace concord::ui {

class PicturePlot : public Figure {
public:
    explicit PicturePlot(PictureSource subject);

    /// The picture is made only when it is next drawn or asked for.
    void show_run(std::shared_ptr<const RunView> view, int element);
    void set_current(bool is_current);
    const PictureSource& subject() const { return subject_; }
    const Picture& picture() const;

    std::string name() const override { return subject_.name(); }
    bool has_results() const override { return view_ != nullptr; }
    std::unique_ptr<QCustomPlot> paper_copy() const override;
    std::string csv() const override;
    /// Its values, as PetaVision reads them. Throws InputError.
    void write_pvp(const Sink& sink) const;

protected:
    void fill(const PlotColours& colours) override;
    bool diverges() const override { return view_ && view_->record.verdict == verify::Verdict::Diverges; }
    void showEvent(QShowEvent* event) override;

private:
    class Canvas;

    PictureSource subject_;
    std::shared_ptr<const RunView> view_;
    int element_ = 0;
    mutable std::optional<Picture> picture_;
    bool is_current_ = false;
};

}  // namespace concord::ui

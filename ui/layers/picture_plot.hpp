// One picture of a run's layers, under its title. It is exported as any plot is.
#pragma once

#include "ui/layers/picture.hpp"
#include "ui/plots/figure.hpp"
#include "ui/workspace/network_runner.hpp"

namespace concord::ui {

class PicturePlot : public Figure {
public:
    explicit PicturePlot(Subject subject);

    /// The picture is made only when it is next drawn or asked for.
    void show_run(std::shared_ptr<const RunView> view, int element);
    void set_current(bool is_current);
    const Subject& subject() const { return subject_; }
    const Picture& picture() const;

    std::string name() const override { return subject_.name(); }
    bool has_results() const override { return view_ != nullptr; }
    std::unique_ptr<QCustomPlot> paper_copy() const override;
    std::string csv() const override;

protected:
    void changeEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    class Canvas;

    void rebuild();
    bool diverges() const { return view_ && view_->record.verdict == verify::Verdict::Diverges; }

    Subject subject_;
    std::shared_ptr<const RunView> view_;
    int element_ = 0;
    mutable std::optional<Picture> picture_;
    bool is_current_ = false;
    bool is_on_paper_ = false;
};

}  // namespace concord::ui

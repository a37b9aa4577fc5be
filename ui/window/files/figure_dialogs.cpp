#include "ui/window/files/figure_dialogs.hpp"

#include "ui/editors/controls.hpp"
#include "ui/plots/figure.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

QLineEdit* line_edit(const QString& id, const QString& name, const QString& text, const QString& otherwise) {
    auto* field = new QLineEdit(text);
    field->setObjectName(id);
    field->setAccessibleName(name);
    field->setPlaceholderText(otherwise);
    return field;
}

/// One axis's title and ends. It keeps nothing of the axis, which a running fit may replace.
class AxisFields {
public:
    AxisFields(QFormLayout& form, const QString& letter, const Figure& figure, QCPAxis& axis,
               const study::FigureStyle::Axis& style)
        : factor_(shown_factor(axis)), is_log_(axis.scaleType() == QCPAxis::stLogarithmic) {
        const auto end = [&](const char* id, const QString& name, std::optional<double> value, double now) {
            return line_edit(letter + id, name.arg(letter), value ? format_number(*value * factor_, 12) : "",
                             format_number(now * factor_, 4));
        };
        const QString name = QObject::tr("Title of %1").arg(letter);
        label_ = line_edit(letter + "_label", name, from_utf8(style.label), figure.titled(&axis)->label());
        ends_ = {end("_min", QObject::tr("Least %1"), style.min, axis.range().lower),
                 end("_max", QObject::tr("Greatest %1"), style.max, axis.range().upper)};
        auto* row = new QHBoxLayout;
        row->addWidget(ends_[0]);
        row->addWidget(plain_label(QObject::tr("to")));
        row->addWidget(ends_[1]);
        form.addRow(name, label_);
        form.addRow(QObject::tr("Range of %1").arg(letter), row);
    }

    void take_present_range() const {
        for (QLineEdit* end : ends_) end->setText(end->placeholderText());
    }

    /// Throws InputError, and puts the focus on the mistake.
    study::FigureStyle::Axis read() const {
        std::array<std::optional<double>, 2> values;
        for (const std::size_t k : {0, 1}) {
            if (ends_.at(k)->text().trimmed().isEmpty()) continue;
            ends_.at(k)->setFocus();
            const double value = *(values.at(k) = require_number(ends_.at(k)->text()) / factor_);
            if (!std::isfinite(value) || (is_log_ && value <= 0))
                throw InputError(QObject::tr("An end must be finite, and on a logarithmic axis above 0").toStdString());
        }
        if (values[0] && values[1] && *values[0] >= *values[1])
            throw InputError(QObject::tr("A range must end above its start").toStdString());
        return {label_->text().toStdString(), values[0], values[1]};
    }

private:
    double factor_;
    bool is_log_;
    QLineEdit* label_;
    std::array<QLineEdit*, 2> ends_{};
};

}  // namespace

std::optional<FigureSize> ask_figure_size(FigureSize size, bool has_pixels, QWidget* parent) {
    QDialog dialog(parent);
    dialog.setWindowTitle(QObject::tr("Size of the picture"));
    auto* form = new QFormLayout(&dialog);
    auto* usual = new ChoiceBox("usual_size", QObject::tr("Usual sizes"));
    usual->addItems({QObject::tr("as below"), QObject::tr("one column of a journal"), QObject::tr("two columns"),
                     QObject::tr("a slide")});
    usual->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    form->addRow(QObject::tr("&For"), usual);
    const auto add = [&](const QString& label, double value, int least, int greatest, const QString& unit) {
        auto* box = new QSpinBox;
        box->setRange(least, greatest);
        box->setValue(static_cast<int>(value));
        box->setSuffix(" " + unit);
        form->addRow(label, box);
        return box;
    };
    QSpinBox* width = add(QObject::tr("&Width"), size.width_mm, 60, 400, QObject::tr("mm"));
    QSpinBox* height = add(QObject::tr("&Height"), size.height_mm, 50, 400, QObject::tr("mm"));
    QSpinBox* text = add(QObject::tr("&Text"), size.text_points, 5, 24, QObject::tr("pt"));
    const QSpinBox* resolution =
        has_pixels ? add(QObject::tr("&Resolution"), size.dots_per_inch, 50, 1200, QObject::tr("dpi")) : nullptr;
    form->addRow(dialog_buttons(dialog));
    QObject::connect(usual, &QComboBox::activated, &dialog, [=](int choice) {
        if (choice == 0) return;
        const auto [across, down, points] =
            std::array<std::array<int, 3>, 3>{{{85, 75, 7}, {180, 135, 9}, {280, 160, 16}}}.at(choice - 1);
        width->setValue(across);
        height->setValue(down);
        text->setValue(points);
    });
    if (dialog.exec() != QDialog::Accepted) return std::nullopt;
    return FigureSize{1.0 * width->value(), 1.0 * height->value(),
                      has_pixels ? resolution->value() : size.dots_per_inch, 1.0 * text->value()};
}

std::optional<study::FigureStyle> ask_figure_style(const Figure& figure, study::FigureStyle style, QWidget* parent) {
    QDialog dialog(parent);
    dialog.setWindowTitle(QObject::tr("Titles and ranges"));
    dialog.setMinimumWidth(420);
    auto* form = new QFormLayout(&dialog);
    QLineEdit* title = line_edit("title", QObject::tr("Title"), from_utf8(style.title), QObject::tr("none"));
    form->addRow(QObject::tr("&Title"), title);
    std::vector<AxisFields> axes;
    if (const QCPAxisRect* box = figure.main_box()) {
        axes = {{*form, "x", figure, *box->axis(QCPAxis::atBottom), style.x},
                {*form, "y", figure, *box->axis(QCPAxis::atLeft), style.y}};
        QPushButton* keep = push_button("keep_ranges", QObject::tr("&Keep the ranges that are shown"));
        QObject::connect(keep, &QPushButton::clicked, &dialog,
                         [&] { std::ranges::for_each(axes, &AxisFields::take_present_range); });
        form->addRow(QString(), keep);
    }
    QLabel* mistake = alarm_label();
    form->addRow(quiet_label(QObject::tr("What you leave empty follows the data.")));
    form->addRow(mistake);
    QDialogButtonBox* buttons = dialog_buttons(dialog);
    form->addRow(buttons);
    QObject::disconnect(buttons, &QDialogButtonBox::accepted, &dialog, nullptr);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, [&] {
        try {
            for (std::size_t k = 0; k < axes.size(); ++k) (k == 0 ? style.x : style.y) = axes[k].read();
            style.title = title->text().toStdString();
            dialog.accept();
        } catch (const InputError& error) {
            mistake->setText(as_sentence(from_utf8(error.what())));
            mistake->show();
        }
    });
    return dialog.exec() == QDialog::Accepted ? std::optional(style) : std::nullopt;
}

}  // namespace concord::ui

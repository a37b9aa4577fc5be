#include <QFormLayout>
#include <QSpinBox>

#include "ui/editors/controls.hpp"
#include "ui/fits/fit_dialogs.hpp"

namespace concord::ui {

void ask_for_fit_options(Workspace& workspace, QWidget* parent) {
    study::FitOptions& options = workspace.fits().options;
    QDialog dialog(parent);
    dialog.setWindowTitle(QObject::tr("Fit options"));
    auto* form = new QFormLayout(&dialog);
    const auto add = [&](const QString& label, const QString& about, int least, int most, int value) {
        auto* box = new QSpinBox;
        box->setRange(least, most);
        box->setValue(value);
        box->setToolTip(about);
        form->addRow(label, box);
        return box;
    };
    const QSpinBox* seed =
        add(QObject::tr("&Seed"), QObject::tr("With one seed, a global search or a sampling repeats exactly"), 0,
            INT_MAX, static_cast<int>(options.seed));
    const QSpinBox* samples =
        add(QObject::tr("&Effective samples"), QObject::tr("Sampling goes on until every parameter has so many"), 100,
            1'000'000, options.effective_samples);
    QSpinBox* limit =
        add(QObject::tr("&Most evaluations"), QObject::tr("Usually 1,000 for a local fit, and else a million"), 0,
            500'000'000, options.evaluation_limit.value_or(0));
    limit->setSpecialValueText(QObject::tr("usual"));
    form->addRow(dialog_buttons(dialog));
    if (dialog.exec() != QDialog::Accepted) return;
    options.seed = seed->value();
    options.effective_samples = samples->value();
    options.evaluation_limit = limit->value() > 0 ? std::optional(limit->value()) : std::nullopt;
}

}  // namespace concord::ui

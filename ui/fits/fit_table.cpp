#include "ui/fits/fit_table.hpp"

#include <QObject>

#include "ui/workspace/fit_record.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

std::vector<QStringList> fit_table(const study::FitSummary& fit) {
    std::vector<QStringList> rows{
        {QObject::tr("Parameter"), QObject::tr("Value"), QObject::tr("Error"), QObject::tr("Unit")}};
    if (fit.posterior) rows[0] += {QObject::tr("95% interval"), QObject::tr("R-hat"), QObject::tr("Samples")};
    rows[0] += QObject::tr("Note");
    for (std::size_t p = 0; p < fit.parameters.size(); ++p) {
        const study::FittedParameter& parameter = fit.parameters[p];
        const auto shown = [&](double value) {
            return format_measured(value / parameter.unit_size, parameter.error / parameter.unit_size);
        };
        QStringList row{label_of(fit, p), shown(parameter.value), format_error(parameter.error / parameter.unit_size),
                        typeset_unit(parameter.unit)};
        if (fit.posterior) {
            const fit::Marginal& marginal = fit.posterior->marginals[p];
            row += {QObject::tr("%1 to %2").arg(shown(marginal.quantiles.front()), shown(marginal.quantiles.back())),
                    QString::number(marginal.r_hat, 'f', 3), format_count(marginal.effective_size)};
        }
        rows.push_back(row << name_of(parameter.doubt));
    }
    return rows;
}

QString fit_headline(const study::FitSummary& fit) {
    QString text = name_of(fit.method) + ":    " + describe_misfit(fit.misfit, fit.coincidence);
    if (!fit.coincidence)
        text +=
            QString("    AIC = %1    BIC = %2").arg(format_number(fit.misfit.aic, 5), format_number(fit.misfit.bic, 5));
    return text;
}

}  // namespace concord::ui

#include "ui/editors/data_settings.hpp"

#include <QFileDialog>
#include <QHBoxLayout>
#include <QPushButton>

#include "core/study/edits.hpp"
#include "core/study/toml_edit.hpp"
#include "ui/editors/controls.hpp"
#include "ui/editors/entry_field.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

enum Resolution { from_file, no_resolution, pinhole };
/// Stands for "no upper end" in a q_range, which has two finite ends.
constexpr double open_end = 1000;

}  // namespace

DataSettings::DataSettings(Workspace& workspace)
    : workspace_(workspace),
      source_(plain_label({})),
      entry_(new ChoiceBox("entry", tr("Entry of the file"))),
      resolution_(new ChoiceBox("resolution", tr("Resolution"))),
      pinhole_(new EntryField("pinhole", tr("dq/q in per cent"), 4,
                              [this](const QString& text) { return commit_pinhole(text); })),
      percent_(quiet_label("%")) {
    q_[0] = new EntryField("q.min", tr("Least q"), 8, [this](const QString& text) { return commit_q(0, text); });
    q_[1] = new EntryField("q.max", tr("Greatest q"), 8, [this](const QString& text) { return commit_q(1, text); });
    resolution_->addItems({tr("from the file"), tr("none"), tr("pinhole dq/q")});
    resolution_->setMinimumContentsLength(11);
    source_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* change = new QPushButton(tr("Change…"));
    change->setObjectName("change_file");
    change->setToolTip(tr("Use another data file, and keep the model and its parameters"));

    const auto row = [](std::initializer_list<QWidget*> widgets, QWidget* stretched) {
        auto* layout = new QHBoxLayout;
        for (QWidget* widget : widgets) layout->addWidget(widget, widget == stretched ? 1 : 0);
        return layout;
    };
    auto* gap = new QWidget;
    auto* rows = new QVBoxLayout(this);
    rows->setContentsMargins({});
    rows->addLayout(row({heading_label(tr("Data")), source_, entry_, change}, source_));
    rows->addLayout(row({plain_label("q"), q_[0], plain_label(tr("to")), q_[1], quiet_label("Å⁻¹"), gap,
                         plain_label(tr("Resolution")), resolution_, pinhole_, percent_},
                        gap));

    connect(change, &QPushButton::clicked, this, &DataSettings::choose_file);
    connect(entry_, &QComboBox::activated, this,
            [this](int entry) { set(tr("change of entry"), "entry", [&] { return std::to_string(entry); }); });
    connect(resolution_, &QComboBox::activated, this, [this](int choice) {
        if (choice == pinhole) {
            commit_pinhole(pinhole_->text().isEmpty() ? "5" : pinhole_->text());
        } else {
            set(tr("change of resolution"), "resolution", [&] { return choice == from_file ? "" : R"("none")"; });
        }
    });
}

std::optional<Message> DataSettings::set(const QString& label, const std::string& key,
                                         const std::function<std::string()>& value) {
    return workspace_.edit(label, [&] {
        const study::FieldPath path{"datasets", dataset().name, key};
        const std::string toml = value();
        return toml.empty() ? study::without_value(workspace_.document().text(), path)
                            : study::with_value(workspace_.document().text(), path, toml);
    });
}

std::optional<Message> DataSettings::commit_q(std::size_t end, const QString& text) {
    const std::vector<double>& q = dataset().points.q;
    // A simulated curve has no points to leave out: it is computed over the new range instead.
    const bool is_simulated =
        !dataset().measurement && !dataset().points.is_2d() && !dataset().q_range && !text.isEmpty();
    return set(tr("change of q range"), is_simulated ? "q" : "q_range", [&]() -> std::string {
        const std::array whole{0.0, open_end};
        const auto [least, greatest] = std::minmax_element(q.begin(), q.end());
        std::array range = is_simulated ? std::array{*least, *greatest} : dataset().q_range.value_or(whole);
        range.at(end) = text.isEmpty() ? whole.at(end) : require_number(text);
        const std::string from = study::toml_number(range[0]);
        const std::string to = study::toml_number(range[1]);
        if (!is_simulated) return range == whole ? "" : "[" + from + ", " + to + "]";
        return "{ from = " + from + ", to = " + to + ", points = " + std::to_string(q.size()) +
               (range[0] > 0 ? R"(, spacing = "log" })" : R"(, spacing = "linear" })");
    });
}

std::optional<Message> DataSettings::commit_pinhole(const QString& percent) {
    return set(tr("change of resolution"), "resolution",
               [&] { return "{ pinhole = " + format_number(require_number(percent) / 100, 12).toStdString() + " }"; });
}

void DataSettings::choose_file() {
    const QString file =
        QFileDialog::getOpenFileName(this, tr("Choose the data"), from_path(dataset().file.parent_path()));
    if (file.isEmpty()) return;
    workspace_.edit(tr("change of file"),
                    [&] { return study::with_file(workspace_.document().text(), dataset().name, to_path(file)); });
}

void DataSettings::refresh() {
    const study::Dataset& now = dataset();
    const io::Measurement* measured = now.measurement.get();
    const QString points = tr("%1 points").arg(now.points.q.size());
    source_->setText(measured != nullptr ? from_path(now.file.filename()) + ", " + points
                                         : tr("none; the model is computed at %1").arg(points));
    source_->setToolTip(measured != nullptr ? as_plain_text(from_path(now.file) + "\n" + from_utf8(measured->title))
                                            : QString());

    const int entries = measured != nullptr ? static_cast<int>(measured->entries) : 1;
    while (entry_->count() < entries) entry_->addItem(tr("entry %1").arg(entry_->count()));
    while (entry_->count() > entries) entry_->removeItem(entries);
    entry_->setCurrentIndex(static_cast<int>(now.entry));
    entry_->setVisible(entries > 1);

    const std::vector<double>& all = measured != nullptr && !now.points.is_2d() ? measured->q : now.points.q;
    const auto [least, greatest] = std::minmax_element(all.begin(), all.end());
    q_[0]->setPlaceholderText(format_number(*least, 4));
    q_[1]->setPlaceholderText(format_number(*greatest, 4));
    const std::array range = now.q_range.value_or(std::array{0.0, open_end});
    q_[0]->show_value(range[0] != 0 ? format_number(range[0]) : "");
    q_[1]->show_value(range[1] != open_end ? format_number(range[1]) : "");

    const bool is_pinhole = now.pinhole.value_or(0) > 0;
    resolution_->setItemText(from_file, measured != nullptr && !(measured->dq.empty() && measured->slit_length.empty())
                                            ? tr("from the file")
                                            : tr("none given"));
    resolution_->setCurrentIndex(is_pinhole ? pinhole : (now.pinhole ? no_resolution : from_file));
    pinhole_->show_value(is_pinhole ? format_number(100 * *now.pinhole) : "");
    pinhole_->setVisible(is_pinhole);
    percent_->setVisible(is_pinhole);
}

void DataSettings::focus(const std::string& key) {
    (key.starts_with('q') ? static_cast<QWidget*>(q_[0]) : resolution_)->setFocus();
}

}  // namespace concord::ui

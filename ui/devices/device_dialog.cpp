#include "ui/devices/device_dialog.hpp"

#include <QDialogButtonBox>
#include <QMessageBox>
#include <QPushButton>
#include <QVBoxLayout>

#include "ui/devices/device_list.hpp"
#include "ui/devices/speed_pane.hpp"
#include "ui/devices/test_pane.hpp"
#include "ui/editors/controls.hpp"
#include "ui/workspace/device_words.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

using device::Precision;
using verify::Verdict;

DeviceDialog::DeviceDialog(const device::DeviceCatalogue& catalogue, DeviceChoice current,
                           std::shared_ptr<const study::Study> study, QWidget* parent)
    : QDialog(parent),
      choice_(std::move(current)),
      study_(std::move(study)),
      run_(catalogue),
      list_(new DeviceList),
      missing_(quiet_label(tr("Looking for devices…"))),
      precision_(new ChoiceBox("precision", tr("Precision"))),
      suite_(new ChoiceBox("suite", tr("Which suite"))),
      test_(push_button("test", tr("&Test"))),
      time_(push_button("time", tr("T&ime"))),
      use_(push_button("use", tr("&Use this device"))),
      speed_(new SpeedPane(catalogue)),
      pane_(new TestPane(run_, speed_, {test_, time_, suite_})) {
    setWindowTitle(tr("Devices"));
    resize(1200, 660);
    missing_->setObjectName("missing");
    missing_->setWordWrap(true);
    suite_->addItems({tr("quick suite"), tr("whole suite")});
    if (!study_->is_empty()) suite_->addItem(tr("the open study"));
    suite_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    suite_->setToolTip(
        tr("The quick suite takes seconds. The whole one adds distributions, slopes and more random values. The open "
           "study is checked at its own values, with your own models. Time takes smaller work for the quick suite."));
    precision_->addItems({name_of(Precision::Double), name_of(Precision::Single)});
    precision_->setCurrentIndex(choice_.precision == Precision::Single ? 1 : 0);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(use_, QDialogButtonBox::AcceptRole);
    QLabel* precision_label = plain_label(tr("&Precision"));
    precision_label->setBuddy(precision_);

    auto* bottom = new QHBoxLayout;
    bottom->addStretch(1);
    for (QWidget* widget : QList<QWidget*>{precision_label, precision_, buttons}) bottom->addWidget(widget);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(list_);
    layout->addWidget(missing_);
    layout->addWidget(pane_, 1);
    layout->addLayout(bottom);
    use_->setDefault(true);
    list_->setFocus();

    connect(buttons, &QDialogButtonBox::accepted, this, &DeviceDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QWidget::close);
    connect(list_, &QTreeWidget::itemDoubleClicked, this, &DeviceDialog::accept);
    connect(list_, &QTreeWidget::currentItemChanged, this, &DeviceDialog::refresh);
    connect(test_, &QPushButton::clicked, this,
            [this] { test(static_cast<Suite>(suite_->currentIndex()), std::nullopt); });
    connect(time_, &QPushButton::clicked, this, [this] {
        pane_->start_timing(list_->highlighted()->id, choice_.threads,
                            static_cast<Suite>(suite_->currentIndex()) == Suite::Quick);
        refresh();
    });
    connect(speed_, &SpeedPane::finished, this, &DeviceDialog::refresh);
    connect(&run_, &TestRun::finished, this, &DeviceDialog::finish_test);
    search_ = std::async(std::launch::async, [this, list = catalogue.list] {
        QMetaObject::invokeMethod(this, [this, listing = list()] { show_listing(listing); });
    });
    refresh();
}

void DeviceDialog::show_listing(const device::DeviceCatalogue::Listing& listing) {
    list_->show_devices(listing.devices, choice_.id);
    QStringList reasons;
    for (const auto& missing : listing.missing) reasons.append(from_core(missing.back_end + ": " + missing.reason));
    missing_->setText(reasons.join('\n'));
    missing_->setVisible(!reasons.empty());
}

void DeviceDialog::refresh() {
    const device::DeviceInfo* info = list_->highlighted();
    const bool is_ready = info != nullptr && !is_busy();
    for (QWidget* widget : QList<QWidget*>{test_, time_, suite_, use_}) widget->setEnabled(is_ready);
    list_->setEnabled(!is_choosing_);
    if (info != nullptr && !info->has_double) precision_->setCurrentIndex(1);
    precision_->setEnabled(is_ready && info->has_double);
}

bool DeviceDialog::is_busy() const {
    return run_.is_running() || speed_->is_running();
}

Precision DeviceDialog::precision() const {
    return precision_->currentIndex() == 1 ? Precision::Single : Precision::Double;
}

void DeviceDialog::test(Suite suite, std::optional<Precision> precision) {
    verify::Plan plan{.device = list_->highlighted()->id,
                      .precision = precision,
                      .is_quick = suite == Suite::Quick,
                      .threads = choice_.threads};
    try {
        if (suite == Suite::Study) study_->add_to(plan);
        pane_->start(plan);
    } catch (const std::exception& error) {
        pane_->say(as_sentence(from_core(error.what())), true);
    }
    refresh();
}

void DeviceDialog::finish_test() {
    const bool was_choosing = std::exchange(is_choosing_, false);
    list_->read_verdicts();
    refresh();
    list_->setFocus();
    const verify::Findings& findings = run_.findings();
    if (was_choosing && findings.is_complete() && !findings.rows.empty())
        take_device(findings.count(verify::Status::Fail) > 0);
}

void DeviceDialog::accept() {
    const device::DeviceInfo* info = list_->highlighted();
    if (info == nullptr || is_busy()) return;
    const Verdict verdict = verify::Verdicts::of_user().find(*info, precision()).verdict;
    // Staying on the CPU chooses nothing new.
    if (verdict != Verdict::Unchecked || (!info->is_external && info->id == choice_.id))
        return take_device(verdict == Verdict::Diverges);
    is_choosing_ = true;
    test(Suite::Quick, precision());
}

void DeviceDialog::take_device(bool diverges) {
    const device::DeviceInfo& info = *list_->highlighted();
    if (diverges) {
        QMessageBox question(
            QMessageBox::Warning, tr("Use a device that diverges?"),
            tr("%1 (%2) gave wrong numbers in %3 precision when it was tested.\n\nIf you use it, every "
               "result, plot and export will carry a warning.")
                .arg(from_utf8(info.id), from_utf8(info.name), name_of(precision())),
            QMessageBox::Cancel, this);
        question.setTextFormat(Qt::PlainText);
        QPushButton* anyway = question.addButton(tr("Use it &anyway"), QMessageBox::DestructiveRole);
        anyway->setObjectName("use_anyway");
        question.setDefaultButton(QMessageBox::Cancel);
        question.exec();
        if (question.clickedButton() != anyway) return;
    }
    choice_.id = info.id;
    choice_.precision = precision();
    QDialog::accept();
}

void DeviceDialog::reject() {
    if (!is_busy()) return QDialog::reject();
    run_.cancel();
    speed_->cancel();
}

void DeviceDialog::closeEvent(QCloseEvent* /*event*/) {
    is_choosing_ = false;
    run_.cancel();
    speed_->cancel();
    QDialog::reject();
}

}  // namespace concord::ui

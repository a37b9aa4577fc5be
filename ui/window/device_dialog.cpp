#include "ui/window/device_dialog.hpp"

#include <QDialogButtonBox>
#include <QPushButton>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "ui/editors/controls.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

using device::Precision;

DeviceDialog::DeviceDialog(const device::DeviceCatalogue& catalogue, DeviceChoice current, QWidget* parent)
    : QDialog(parent),
      choice_(std::move(current)),
      list_(new QTreeWidget),
      missing_(quiet_label(tr("Looking for devices…"))),
      precision_(new ChoiceBox("precision", tr("Precision"))),
      buttons_(new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel)) {
    setWindowTitle(tr("Devices"));
    resize(800, 300);
    list_->setAccessibleName(tr("Devices"));
    list_->setRootIsDecorated(false);
    list_->setStyleSheet("QTreeView::item { padding: 4px 8px 4px 2px; }");
    list_->setHeaderLabels({tr("Device"), tr("Name"), tr("Precisions"), tr("Driver")});
    missing_->setWordWrap(true);
    precision_->addItems({tr("double"), tr("single")});
    precision_->setCurrentIndex(choice_.precision == Precision::Single ? 1 : 0);
    buttons_->button(QDialogButtonBox::Ok)->setEnabled(false);

    auto* bottom = new QHBoxLayout;
    bottom->addWidget(plain_label(tr("Precision")));
    bottom->addWidget(precision_);
    bottom->addWidget(buttons_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(list_, 1);
    layout->addWidget(missing_);
    layout->addLayout(bottom);

    connect(buttons_, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(list_, &QTreeWidget::itemDoubleClicked, this, &QDialog::accept);
    connect(list_, &QTreeWidget::currentItemChanged, this, &DeviceDialog::read_choice);
    connect(precision_, &QComboBox::activated, this, &DeviceDialog::read_choice);
    search_ = std::async(std::launch::async, [this, list = catalogue.list] {
        QMetaObject::invokeMethod(this, [this, listing = list()] { show_listing(listing); });
    });
}

void DeviceDialog::show_listing(const device::DeviceCatalogue::Listing& listing) {
    devices_ = listing.devices;
    const std::string current = choice_.id;
    for (const device::DeviceInfo& info : devices_) {
        auto* item =
            new QTreeWidgetItem(list_, {from_utf8(info.id), from_utf8(info.name),
                                        info.has_double ? tr("single, double") : tr("single"), from_utf8(info.driver)});
        item->setToolTip(3, as_plain_text(from_utf8(info.driver)));
        if (list_->currentItem() == nullptr || info.id == current || info.id == current + ":0")
            list_->setCurrentItem(item);
    }
    for (int column = 0; column < 3; ++column) list_->resizeColumnToContents(column);
    QStringList reasons;
    for (const auto& missing : listing.missing) reasons.append(from_utf8(missing.back_end + ": " + missing.reason));
    missing_->setText(reasons.join('\n'));
    buttons_->button(QDialogButtonBox::Ok)->setEnabled(true);
}

void DeviceDialog::read_choice() {
    if (list_->currentItem() == nullptr) return;
    const device::DeviceInfo& info = devices_.at(list_->indexOfTopLevelItem(list_->currentItem()));
    if (!info.has_double) precision_->setCurrentIndex(1);
    precision_->setEnabled(info.has_double);
    choice_.id = info.id;
    choice_.precision = precision_->currentIndex() == 1 ? Precision::Single : Precision::Double;
}

}  // namespace concord::ui

#include "ui/devices/device_list.hpp"

#include <QHeaderView>

#include "core/base/text.hpp"
#include "ui/workspace/device_words.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

enum DeviceColumn { id_column, name_column, memory_column, single_column, double_column, driver_column };
constexpr int most_rows_shown = 6;

}  // namespace

DeviceList::DeviceList() {
    setObjectName("devices");
    setAccessibleName(tr("Devices"));
    setRootIsDecorated(false);
    setAllColumnsShowFocus(true);
    setStyleSheet("QTreeView::item { padding: 3px 12px 3px 2px; }");
    setHeaderLabels(
        {tr("Device"), tr("Name"), tr("Memory"), tr("Single precision"), tr("Double precision"), tr("Driver")});
    header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    header()->setSectionResizeMode(driver_column, QHeaderView::Stretch);
    setFixedHeight(6 * fontMetrics().height());
}

void DeviceList::show_devices(std::vector<device::DeviceInfo> devices, const std::string& id) {
    devices_ = std::move(devices);
    for (const device::DeviceInfo& info : devices_) {
        auto* item = new QTreeWidgetItem(this, {from_utf8(info.id), from_utf8(info.name)});
        item->setText(memory_column,
                      info.memory_bytes > 0 ? from_utf8(describe_bytes(info.memory_bytes)) : tr("the host's"));
        item->setText(double_column, tr("none"));
        item->setText(driver_column, from_utf8(info.driver));
        item->setToolTip(driver_column, as_plain_text(from_utf8(info.platform + "\n" + info.driver).trimmed()));
        if (currentItem() == nullptr || info.id == id || info.id == id + ":0") setCurrentItem(item);
    }
    read_verdicts();
    setFixedHeight(header()->sizeHint().height() + 2 * frameWidth() + 2 +
                   sizeHintForRow(0) * std::min(topLevelItemCount(), most_rows_shown));
}

void DeviceList::read_verdicts() {
    const verify::Verdicts verdicts = verify::Verdicts::of_user();
    for (int d = 0; d < topLevelItemCount(); ++d) {
        for (const device::Precision precision : devices_[d].precisions()) {
            const verify::Verdict verdict = verdicts.find(devices_[d], precision).verdict;
            const int column = precision == device::Precision::Single ? single_column : double_column;
            QTreeWidgetItem* item = topLevelItem(d);
            const bool diverges = verdict == verify::Verdict::Diverges;
            item->setText(column,
                          (diverges ? "✗ " : (verdict == verify::Verdict::Agrees ? "✓ " : "")) + name_of(verdict));
            item->setData(column, Qt::ForegroundRole, diverges ? QVariant(alarm_colour(palette())) : QVariant());
        }
    }
}

const device::DeviceInfo* DeviceList::highlighted() const {
    return currentItem() == nullptr ? nullptr : &devices_.at(indexOfTopLevelItem(currentItem()));
}

}  // namespace concord::ui

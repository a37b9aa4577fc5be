#include "ui/window/panes/device_banner.hpp"

#include <QHBoxLayout>
#include <QPushButton>

#include "ui/editors/controls.hpp"
#include "ui/window/appearance/preferences.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

DeviceBanner::DeviceBanner(Workspace& workspace) {
    setObjectName("banner");
    setAccessibleName(tr("Warning about the device"));
    // Its own colours, so that it reads the same in a light window and a dark one.
    setStyleSheet("#banner { background: #B33800; } QLabel { color: white; }");
    QLabel* text = heading_label({});
    text->setObjectName("banner_text");
    text->setWordWrap(true);
    QPushButton* repeat = push_button("repeat_on_cpu", tr("Repeat on CPU"));
    QPushButton* devices = push_button("banner_devices", tr("Devices…"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 5, 8, 5);
    layout->addWidget(text, 1);
    layout->addWidget(repeat);
    layout->addWidget(devices);
    hide();

    connect(devices, &QPushButton::clicked, this, &DeviceBanner::devices_clicked);
    connect(repeat, &QPushButton::clicked, this, [&workspace] {
        workspace.repeat_on_cpu();
        Preferences().set_device(workspace.devices().choice());
    });
    connect(&workspace, &Workspace::changed, this, [=, this, &workspace] {
        const bool diverges = workspace.devices().verdict() == verify::Verdict::Diverges;
        const FitRecord* fit = workspace.current_fit();
        setVisible(diverges || (fit != nullptr && fit->diverges));
        if (isHidden()) return;
        text->setText(diverges ? tr("⚠  %1 diverges from the CPU. Its results may be wrong.")
                                     .arg(from_utf8(workspace.devices().choice().id))
                               : tr("⚠  These values were fitted on %1, which diverges from the CPU.")
                                     .arg(from_utf8(fit->run.device.id)));
        repeat->setVisible(!diverges || workspace.devices().choice().id != DeviceChoice().id);
        repeat->setEnabled(!workspace.is_fitting());
    });
}

}  // namespace concord::ui

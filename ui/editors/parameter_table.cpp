#include "ui/editors/parameter_table.hpp"

#include <QGridLayout>
#include <QToolButton>

#include "ui/editors/controls.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

using scattering::Role;

ParameterTable::ParameterTable(Workspace& workspace) : workspace_(workspace) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(5);
    grid->setVerticalSpacing(3);
    grid->setColumnStretch(slider_column, 1);
    const std::array<QString, column_count> headings = {
        tr("Fit"), tr("Parameter"), tr("Value"), tr("Error"), tr("Unit"), {}, tr("Min"), tr("Max")};
    for (int column = 0; column < column_count; ++column)
        grid->addWidget(heading_label(headings.at(column)), 0, column);
    grid->itemAtPosition(0, value_column)
        ->widget()
        ->setToolTip(tr("A number, or a constraint such as other.radius * 2"));

    const study::Dataset& dataset = workspace.selected_dataset();
    for (int slot = 0; slot < std::ssize(dataset.recipe.slots); ++slot) {
        const scattering::Slot& about = dataset.recipe.slots[slot];
        // Angles act only on 2-D points, and have no distribution.
        if (about.role == Role::Orientation && !dataset.points.is_2d()) continue;
        if (about.owner >= 0 && !openers_.contains(about.owner)) continue;
        rows_[slot] = new ParameterRow(workspace, slot, *grid, about.role == Role::Size ? add_opener(slot) : nullptr);
        if (about.owner >= 0) rows_[slot]->set_visible(openers_[about.owner]->isChecked());
    }
}

QToolButton* ParameterTable::add_opener(int slot) {
    const study::Dataset& dataset = workspace_.selected_dataset();
    const QString name = from_utf8(dataset.recipe.slots[slot].name);
    const study::Setting& width = dataset.settings[slot + scattering::width_offset];
    auto* opener = openers_[slot] = new QToolButton;
    opener->setObjectName(name + ".distribution");
    opener->setText("σ");
    opener->setToolTip(tr("Show the size distribution of %1").arg(name));
    opener->setAccessibleName(opener->toolTip());
    opener->setCheckable(true);
    opener->setChecked(width.value > 0 || width.fit || !width.constraint.empty());
    connect(opener, &QToolButton::toggled, this, [this, slot](bool is_open) {
        for (int offset = scattering::width_offset; offset <= scattering::shape_offset; ++offset)
            rows_[slot + offset]->set_visible(is_open);
    });
    return opener;
}

void ParameterTable::refresh() {
    for (const auto& row : rows_) row.second->refresh();
    const study::Dataset& dataset = workspace_.selected_dataset();
    for (const auto& [slot, opener] : openers_) {
        QFont marked = font();
        marked.setBold(dataset.settings[slot + scattering::width_offset].value > 0);
        opener->setFont(marked);
    }
}

void ParameterTable::focus(int slot) {
    if (!rows_.contains(slot)) return;
    const int owner = workspace_.study().slot({workspace_.selected(), slot}).owner;
    if (owner >= 0) openers_[owner]->setChecked(true);
    rows_[slot]->focus();
}

}  // namespace concord::ui

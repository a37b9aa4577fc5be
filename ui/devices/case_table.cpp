#include "ui/devices/case_table.hpp"

#include <QApplication>
#include <QHeaderView>
#include <QScrollBar>

#include "ui/workspace/device_words.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

using verify::Row;
using verify::Status;

enum Column {
    status_column,
    part_column,
    model_column,
    case_column,
    precision_column,
    parameter_column,
    error_column,
    column_count
};

/// Not translated, so the filter can match it.
constexpr int status_role = Qt::UserRole;

QString short_number(double number) {
    if (std::isinf(number)) return "∞";
    const bool is_plain = number == 0 || (number >= 0.01 && number < 100);
    return is_plain ? QString::number(number, 'g', 2) : QString::number(number, 'e', 0);
}

}  // namespace

class CaseTable::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    const std::vector<Row>& rows() const { return rows_; }

    void clear() {
        beginResetModel();
        rows_.clear();
        endResetModel();
    }

    void append(const std::vector<Row>& rows) {
        if (rows.empty()) return;
        beginInsertRows({}, rowCount({}), rowCount({}) + static_cast<int>(rows.size()) - 1);
        rows_.insert(rows_.end(), rows.begin(), rows.end());
        endInsertRows();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(rows_.size());
    }
    int columnCount(const QModelIndex& /*parent*/) const override { return column_count; }

    QVariant headerData(int section, Qt::Orientation /*orientation*/, int role) const override {
        if (role != Qt::DisplayRole) return {};
        return std::array{CaseTable::tr("Status"),       CaseTable::tr("Part"),      CaseTable::tr("Model"),
                          CaseTable::tr("Case"),         CaseTable::tr("Precision"), CaseTable::tr("Parameter"),
                          CaseTable::tr("Error / limit")}
            .at(section);
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const Row& row = rows_.at(index.row());
        if (role == status_role) return from_utf8(to_string(row.status));
        if (role == Qt::DisplayRole) return text(row, index.column());
        if (role == Qt::ToolTipRole) return as_plain_text(text(row, index.column()));
        if (role != Qt::ForegroundRole || row.status == Status::Pass) return {};
        const QPalette palette = QApplication::palette();
        return row.status == Status::Fail ? alarm_colour(palette) : palette.color(QPalette::PlaceholderText);
    }

private:
    static QString text(const Row& row, int column) {
        switch (column) {
            case status_column:
                return std::array{CaseTable::tr("✓ pass"), CaseTable::tr("✗ fail"), CaseTable::tr("– skip")}.at(
                    static_cast<int>(row.status));
            case part_column: return from_utf8(row.part);
            case model_column: return from_utf8(row.model);
            case case_column: return from_utf8((row.dimension == "2d" ? "2-D " : "") + row.name);
            case precision_column: return name_of(row.precision);
            case parameter_column: return from_utf8(row.parameter);
            default: return std::isnan(row.error) ? "" : short_number(row.error) + " / " + short_number(row.tolerance);
        }
    }

    std::vector<Row> rows_;
};

CaseTable::CaseTable() : model_(new Model(this)), filter_(new QSortFilterProxyModel(this)) {
    setObjectName("cases");
    setAccessibleName(tr("Cases"));
    filter_->setSourceModel(model_);
    filter_->setFilterRole(status_role);
    setModel(filter_);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    header()->setStretchLastSection(false);
    // Fixed samples keep the columns still while the table fills.
    int column = 0;
    for (const char* sample :
         {"✓ pass", "sensitivity", "core_shell_cylinder", "", "Precision", "radius_equatorial", "1e-10 / 1e-10"})
        setColumnWidth(column++, fontMetrics().horizontalAdvance(sample) + 12);
    header()->setSectionResizeMode(case_column, QHeaderView::Stretch);
}

const std::vector<Row>& CaseTable::rows() const {
    return model_->rows();
}

void CaseTable::clear() {
    model_->clear();
    Q_EMIT selected(nullptr);
}

void CaseTable::append(const std::vector<Row>& rows) {
    const bool follows = verticalScrollBar()->value() == verticalScrollBar()->maximum() && !currentIndex().isValid();
    model_->append(rows);
    if (follows) scrollToBottom();
}

void CaseTable::show_only_failures(bool is_on) {
    filter_->setFilterFixedString(is_on ? from_utf8(to_string(Status::Fail)) : "");
    scrollTo(currentIndex());
}

void CaseTable::select_telling_failure() {
    const auto rank = [](const Row& row) { return row.status != Status::Fail ? 0 : (row.blames_parameter ? 2 : 1); };
    // Among those, the one with the most to plot.
    const auto key = [&](const Row& row) { return std::pair(rank(row), row.curves ? row.curves->x.size() : 0); };
    const auto best =
        std::max_element(rows().begin(), rows().end(), [&](const Row& a, const Row& b) { return key(a) < key(b); });
    if (best == rows().end() || rank(*best) == 0) return;
    setCurrentIndex(filter_->mapFromSource(model_->index(static_cast<int>(best - rows().begin()), 0)));
    scrollTo(currentIndex(), PositionAtCenter);
}

void CaseTable::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    QTreeView::currentChanged(current, previous);
    Q_EMIT selected(current.isValid() ? &rows().at(filter_->mapToSource(current).row()) : nullptr);
}

}  // namespace concord::ui

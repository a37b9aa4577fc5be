// The suite's rows, as they come in.
#pragma once

#include <QSortFilterProxyModel>
#include <QTreeView>

#include "core/verify/row.hpp"

namespace concord::ui {

class CaseTable : public QTreeView {
    Q_OBJECT

public:
    CaseTable();

    const std::vector<verify::Row>& rows() const;
    void clear();
    void append(const std::vector<verify::Row>& rows);
    void show_only_failures(bool is_on);
    /// The failure that says most: the first that names a parameter, or else the first.
    void select_telling_failure();

Q_SIGNALS:
    /// Null for none. Valid until the table changes.
    void selected(const concord::verify::Row* row);

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    class Model;
    Model* model_;
    QSortFilterProxyModel* filter_;
};

}  // namespace concord::ui

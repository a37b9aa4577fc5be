// The searchable list of models, with each one's formula, parameters and reference.
#pragma once

#include <QDialog>

#include "core/scattering/models/catalogue.hpp"
#include "ui/workspace/workspace.hpp"

class QLineEdit;
class QTextBrowser;
class QTreeWidget;

namespace concord::ui {

/// Opens the editor on `model`, and gives the selected dataset the model that is saved. False when none is.
bool edit_model(Workspace& workspace, const std::string& model, QWidget* parent);

/// Acts on the selected dataset.
class ModelBrowser : public QDialog {
    Q_OBJECT

public:
    ModelBrowser(Workspace& workspace, QWidget* parent);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void add_buttons();
    void fill();
    void describe();
    /// Null when nothing matches the search.
    const scattering::ListedModel* chosen() const;
    /// `joint` is "+" or "*" to join the dataset's model, or empty to take its place.
    void use(const std::string& joint);

    Workspace& workspace_;
    std::vector<scattering::ListedModel> models_;
    QLineEdit* search_;
    QTreeWidget* list_;
    QTextBrowser* details_;
    std::vector<QPushButton*> uses_;
    QPushButton* edit_ = nullptr;
};

}  // namespace concord::ui

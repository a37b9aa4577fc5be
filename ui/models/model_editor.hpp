// Edits a copy of a model, previews its curve, and saves it in the user's model folder.
#pragma once

#include <QDialog>
#include <QTimer>

#include "ui/workspace/workspace.hpp"

class QLabel;
class QLineEdit;

namespace concord::ui {

class DatasetPlot;
class ModelText;

class ModelEditor : public QDialog {
    Q_OBJECT

public:
    /// `model` is a name as a study gives it. Throws InputError when its file cannot be read.
    ModelEditor(const Workspace& workspace, const std::string& model, QWidget* parent);

    /// What a study calls the model, once it is saved.
    std::string name() const;

    void accept() override;
    void reject() override;

private:
    void lay_out();
    void preview();
    void show_report(const ComputeReport& report);
    void say(const std::optional<Message>& message);

    const Workspace& workspace_;
    /// Empty unless the model came from the user's folder, and so may be saved over.
    std::string own_name_;
    QLineEdit* name_;
    ModelText* text_;
    DatasetPlot* plot_;
    QLabel* status_;
    QTimer pause_;
    ComputeThread compute_thread_;
    std::filesystem::path draft_;
    std::shared_ptr<const study::ScatteringStudy> previewed_;
};

}  // namespace concord::ui

// The form of the selected part.
#pragma once

#include <QScrollArea>

#include "ui/network/forms.hpp"
#include "ui/workspace/network_editing.hpp"

class QLabel;

namespace concord::ui {

class CodeEdit;
class EntryField;

class PartPanel : public QScrollArea {
    Q_OBJECT

public:
    explicit PartPanel(NetworkEditing& editing);

    void lead_to(const FieldPath& field);

private:
    struct Entry {
        FormRow row;
        CodeEdit* edit;
        QLabel* mistake;
        /// The text that the study last had. What was typed may be spelt otherwise.
        std::optional<std::string> stored;
        bool is_typed = false;
    };

    void refresh();
    void rebuild(const std::optional<study::NetworkPart>& part);
    /// A line of values, each of which a click puts in the field.
    QLabel* offer_for(const study::FormField& field);
    void show_mistake();
    /// The one that holds this field, or else null.
    Entry* entry_of(const FieldPath& field);

    NetworkEditing& editing_;
    std::optional<std::pair<FieldPath, study::NetworkPart::Kind>> shown_;
    EntryField* name_ = nullptr;
    QLabel* elsewhere_ = nullptr;
    QLabel* patches_ = nullptr;
    std::vector<Entry> entries_;
};

}  // namespace concord::ui

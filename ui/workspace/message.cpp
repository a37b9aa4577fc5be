#include "ui/workspace/message.hpp"

#include <QObject>
#include <QRegularExpression>

#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

Message export_message(const std::filesystem::path& folder, const std::vector<std::string>& stale) {
    const QString done = QObject::tr("Exported the results to %1").arg(from_path(folder));
    return stale.empty() ? Message{Message::Level::Note, done}
                         : Message{Message::Level::Warning, done + "; " + from_utf8(stale[0])};
}

Message message_for(const std::exception& error) {
    Message message{Message::Level::Error, from_core(error.what())};
    if (const auto* in_field = dynamic_cast<const FieldError*>(&error)) {
        message.field = in_field->field();
        message.line = in_field->within().line;
        message.column = in_field->within().column;
        message.text =
            from_core(in_field->cause()).replace(QRegularExpression(R"(^datasets\.([^.:]*)(\.parameters)?)"), "\\1");
    }
    return message;
}

}  // namespace concord::ui

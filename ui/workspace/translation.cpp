#include "ui/workspace/translation.hpp"

#include <QCoreApplication>
#include <QLibraryInfo>
#include <QLocale>
#include <QStandardPaths>
#include <QXmlStreamReader>

#include "core/base/errors.hpp"
#include "core/platform/files.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

constexpr int message_depth_limit = 6;

const QRegularExpression& placeholder() {
    static const QRegularExpression pattern(R"(\{(\d*)(:[^}]*)?\})");
    return pattern;
}

}  // namespace

Translation::Translation(const QString& file, QObject* parent) : QTranslator(parent) {
    QXmlStreamReader xml(QByteArray::fromStdString(read_file(to_path(file), 16)));
    QString source;
    while (!xml.atEnd()) {
        if (xml.readNext() != QXmlStreamReader::StartElement) continue;
        if (xml.name() == u"source") {
            source = xml.readElementText();
        } else if (xml.name() == u"translation" && !xml.attributes().hasAttribute("type")) {
            add(source, xml.readElementText());
        }
    }
    if (xml.hasError())
        throw InputError({file.toStdString(), static_cast<int>(xml.lineNumber())}, xml.errorString().toStdString());
    std::ranges::sort(patterns_, std::greater(), [](const auto& entry) { return entry.first.pattern().size(); });
}

void Translation::add(const QString& source, const QString& translated) {
    if (translated.isEmpty()) return;
    texts_[source] = translated;
    QStringList pieces = source.split(placeholder());
    if (pieces.size() == 1) return;
    for (QString& piece : pieces) piece = QRegularExpression::escape(piece);
    // A value never holds ": ", which parts a place from its message.
    patterns_.emplace_back(QRegularExpression::anchoredPattern(pieces.join("((?:(?!: ).)*?)")), translated);
}

QString Translation::of_core(const QString& text, int depth) const {
    if (texts_.contains(text) || depth > message_depth_limit) return texts_.value(text, text);
    for (const auto& [pattern, translated] : patterns_) {
        const QRegularExpressionMatch values = pattern.match(text);
        if (!values.hasMatch()) continue;
        QString filled;
        qsizetype done = 0;
        int next = 0;
        for (const QRegularExpressionMatch& place : placeholder().globalMatch(translated)) {
            const int value = place.capturedLength(1) > 0 ? place.captured(1).toInt() : next++;
            filled +=
                translated.mid(done, place.capturedStart() - done) + of_core(values.captured(value + 1), depth + 1);
            done = place.capturedEnd();
        }
        return filled + translated.mid(done);
    }
    const qsizetype colon = text.indexOf(": ");
    return colon < 0 ? text : text.left(colon + 2) + of_core(text.mid(colon + 2), depth + 1);
}

QString Translation::translate(const char* context, const char* source, const char* /*disambiguation*/,
                               int /*count*/) const {
    return std::string_view(context) == "core" ? of_core(source, 0) : texts_.value(source);
}

void install_translations() {
    auto* of_qt = new QTranslator(qApp);
    if (of_qt->load(QLocale(), "qtbase", "_", QLibraryInfo::path(QLibraryInfo::TranslationsPath)))
        QCoreApplication::installTranslator(of_qt);
    for (QString language : QLocale().uiLanguages()) {
        const QString file = QStandardPaths::locate(
            QStandardPaths::GenericDataLocation, "concord/translations/concord_" + language.replace('-', '_') + ".ts");
        if (file.isEmpty()) continue;
        QCoreApplication::installTranslator(new Translation(file, qApp));
        return;
    }
}

}  // namespace concord::ui

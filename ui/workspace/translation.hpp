// A translation of the window, read from the .ts file that Qt Linguist edits.
//
// Qt's compiled files answer only for a text that is known in full. The core's messages come with their values filled
// in, so they must be matched against patterns, and those cannot be listed from a compiled file.
#pragma once

#include <QHash>
#include <QRegularExpression>
#include <QTranslator>
#include <vector>

namespace concord::ui {

class Translation : public QTranslator {
public:
    /// Throws InputError.
    Translation(const QString& file, QObject* parent);

    QString translate(const char* context, const char* source, const char* disambiguation, int count) const override;
    bool isEmpty() const override { return texts_.empty() && patterns_.empty(); }

private:
    void add(const QString& source, const QString& translated);
    QString of_core(const QString& text, int depth) const;

    QHash<QString, QString> texts_;
    /// The longest first, since a short one may match part of a long one's text.
    std::vector<std::pair<QRegularExpression, QString>> patterns_;
};

/// For the user's language: Qt's own, and concord_LANGUAGE.ts from a data folder. Throws InputError.
void install_translations();

}  // namespace concord::ui

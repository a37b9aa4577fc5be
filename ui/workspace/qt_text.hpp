// Between the core's text and numbers and what the window shows.
#pragma once

#include <QString>
#include <filesystem>
#include <optional>
#include <string_view>

namespace concord::ui {

inline QString from_utf8(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}
/// Words that the core wrote, in the user's language.
QString from_core(std::string_view text);
inline QString from_path(const std::filesystem::path& path) {
    return from_utf8(path.string());
}
inline std::filesystem::path to_path(const QString& text) {
    return text.toStdString();
}

QString format_number(double number, int digits = 6);
/// With a true minus, and a power of ten as in 2.5×10⁻⁵.
QString typeset_number(double number, int digits = 6);
/// Such as 10⁻³.
QString power_of_ten(int power);
/// To the second digit of its error, where it has one.
QString format_measured(double value, double error);
/// Such as "± 0.12", and nothing for NaN.
QString format_error(double error);
/// With its thousands set apart. An estimate of more than 100 is rounded to three digits, and says so.
QString format_count(double count, bool is_estimate = false);
/// Takes a decimal point or a decimal comma.
std::optional<double> read_number(const QString& text);
/// A model file's unit in proper type, such as 10⁻⁶ Å⁻².
QString typeset_unit(const std::string& unit);
/// With a capital and a full stop, which the core's messages lack.
QString as_sentence(QString text);
/// For places that guess whether text is markup, such as tool tips.
QString as_plain_text(const QString& text);

}  // namespace concord::ui

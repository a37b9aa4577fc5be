// Reads a text file whose layout is fixed, line by line, and says where it is damaged.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/base/errors.hpp"

namespace concord::io {

class LineReader {
public:
    /// The text outlives it.
    LineReader(std::string_view text, std::string file);

    bool is_done() const { return next_ == lines_.size(); }
    /// Of the line that was taken last.
    Place place() const { return {file_, static_cast<int>(next_)}; }
    [[noreturn]] void fail(const std::string& cause) const { throw InputError(place(), cause); }

    /// The next line, trimmed. `what` is named if the file ends first.
    std::string_view take(std::string_view what);
    /// The numbers of the next line that is not blank, all of which must be numbers.
    std::vector<double> take_numbers(std::string_view what);
    /// Exactly this many, over any number of lines.
    std::vector<double> take_numbers(std::size_t count, std::string_view what);
    /// A whole number that the file is large enough to hold that many of.
    std::size_t as_count(double number, std::string_view what) const;
    /// Rows of one width, as columns: `rows` of them, or all up to the file's end.
    std::vector<std::vector<double>> take_columns(std::size_t rows = std::string::npos);

private:
    void skip_blank_lines();

    std::vector<std::string_view> lines_;
    std::size_t size_;
    std::string file_;
    std::size_t next_ = 0;
};

}  // namespace concord::io

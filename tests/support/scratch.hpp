#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace concord::test {

/// An empty folder that goes when the test ends. Its name has a blank and an accent, as users' folders do.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
    std::filesystem::path write(const std::string& name, const std::string& content) const;
    std::string read(const std::string& name) const;

private:
    std::filesystem::path path_;
};

/// Sets a variable of the environment until the test ends.
class ScopedVariable {
public:
    ScopedVariable(std::string name, const std::string& value);
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;
    ~ScopedVariable();

private:
    std::string name_;
    std::optional<std::string> earlier_;
};

/// From the checkout, or from the folder in CONCORD_ROOT.
std::filesystem::path project_file(const std::string& path);
/// A file of resources/examples.
std::filesystem::path example(const std::string& name);

}  // namespace concord::test

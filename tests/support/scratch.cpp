#include "tests/support/scratch.hpp"

#include <random>

#include "core/platform/files.hpp"

namespace concord::test {
namespace fs = std::filesystem;

Scratch::Scratch() : path_(fs::temp_directory_path() / ("concord tést " + std::to_string(std::random_device()()))) {
    fs::create_directories(path_);
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path Scratch::write(const std::string& name, const std::string& content) const {
    write_file(path_ / name, content);
    return path_ / name;
}

std::string Scratch::read(const std::string& name) const {
    return read_file(path_ / name, 100);
}

fs::path project_file(const std::string& path) {
    const char* root = std::getenv("CONCORD_ROOT");
    return fs::path(root == nullptr ? CONCORD_ROOT : root) / path;
}

fs::path example(const std::string& name) {
    return project_file("resources/examples") / name;
}

ScopedVariable::ScopedVariable(std::string name, const std::string& value) : name_(std::move(name)) {
    if (const char* earlier = std::getenv(name_.c_str())) earlier_ = earlier;
    setenv(name_.c_str(), value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
    earlier_ ? setenv(name_.c_str(), earlier_->c_str(), 1) : unsetenv(name_.c_str());
}

}  // namespace concord::test

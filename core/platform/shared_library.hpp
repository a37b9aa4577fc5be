#pragma once

#include <string>
#include <vector>

namespace concord {

/// Opened at run time, so that Concord starts without it, and never closed, since drivers keep threads of their own.
class SharedLibrary {
public:
    /// The first of `names` that loads. With `is_global`, libraries that are loaded later see its symbols.
    explicit SharedLibrary(const std::vector<std::string>& names, bool is_global = false);
    explicit operator bool() const { return handle_ != nullptr; }

    /// The one that loaded.
    const std::string& name() const { return name_; }

    /// Why the last one did not load.
    const std::string& failure() const { return failure_; }

    /// Throws ComputeError when the library lacks it.
    void* symbol(const char* name) const;
    template <typename Function>
    void bind(const char* name, Function*& function) const {
        function = reinterpret_cast<Function*>(symbol(name));
    }

private:
    void* handle_ = nullptr;
    std::string name_;
    std::string failure_;
};

}  // namespace concord

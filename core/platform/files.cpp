#include "core/platform/files.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <utility>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#endif

#include "core/base/errors.hpp"

namespace concord {
namespace fs = std::filesystem;
namespace {

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::string last_system_error() {
    return std::generic_category().message(errno);
}

bool flush_to_disk(std::FILE* file) {
#ifdef _WIN32
    return std::fflush(file) == 0;
#else
    return std::fflush(file) == 0 && fsync(fileno(file)) == 0;
#endif
}

struct OpenFile {
    File file;
    std::size_t size;
};

OpenFile open_to_read(const fs::path& path) {
    const Place place{path.string()};
    std::error_code error;
    const auto status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found) throw InputError(place, "there is no such file; check the path");
    if (error) throw InputError(place, "cannot be read: " + error.message());
    if (fs::is_directory(status)) throw InputError(place, "this is a folder; name a file");
    if (!fs::is_regular_file(status)) throw InputError(place, "this is not a regular file");
    // The size comes from the open file: by path it could be that of another, renamed into place meanwhile.
    File file(std::fopen(path.string().c_str(), "rb"));
    const long end = file && std::fseek(file.get(), 0, SEEK_END) == 0 ? std::ftell(file.get()) : -1;
    if (end < 0 || std::fseek(file.get(), 0, SEEK_SET) != 0)
        throw InputError(place, "cannot be read: " + last_system_error());
    return {std::move(file), static_cast<std::size_t>(end)};
}

void read_all(const OpenFile& opened, const fs::path& path, void* to) {
    if (std::fread(to, 1, opened.size, opened.file.get()) != opened.size)
        throw InputError({path.string()}, "cannot be read: " + last_system_error());
}

}  // namespace

void fail_to_write(const fs::path& path, std::string_view cause) {
    throw ComputeError(fmt::format("cannot write {}: {}", path.string(), cause));
}

std::string read_file(const fs::path& path, std::size_t limit_megabytes) {
    const OpenFile opened = open_to_read(path);
    if (opened.size > limit_megabytes << 20U)
        throw InputError({path.string()}, fmt::format("the file is over the limit of {} MB", limit_megabytes));
    std::string content(opened.size, '\0');
    read_all(opened, path, content.data());
    return content;
}

std::shared_ptr<const Pages> map_file(const fs::path& path) {
    const OpenFile opened = open_to_read(path);
    if (std::shared_ptr<const Pages> mapped = Pages::of_file(fileno(opened.file.get()), opened.size)) return mapped;
    auto pages = std::make_shared<Pages>(opened.size);
    read_all(opened, path, pages->bytes().data());
    return pages;
}

FileBatch::~FileBatch() {
    std::error_code ignored;
    for (const Staged& file : staged_) fs::remove(file.temporary, ignored);
}

void FileBatch::add(const fs::path& path, std::string_view content) {
    add_streamed(path, [&](const Sink& sink) { sink(content); });
}

FileBatch::Staged FileBatch::prepare(const fs::path& path) {
    std::error_code error;
    // Follows a link, so that the link survives and its target is replaced.
    const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
    if (!error) fs::create_directories(target.parent_path(), error);
    if (error) fail_to_write(path, error.message());
    const auto earlier = fs::status(target, error);
    if (fs::exists(earlier) && !fs::is_regular_file(earlier)) fail_to_write(path, "it exists and is not a file");

    std::random_device random;
    return {target.parent_path() / fmt::format(".concord-{:08x}{:08x}.tmp", random(), random()), target, path};
}

void FileBatch::add(const fs::path& path, const Spool& spool) {
    const Staged staged = prepare(path);
    if (spool.link_as(staged.temporary)) {
        staged_.push_back(staged);
    } else {
        add_streamed(path, [&](const Sink& sink) { spool.read(0, sink); });
    }
}

void FileBatch::add_streamed(const fs::path& path, const std::function<void(const Sink&)>& write) {
    const Staged staged = prepare(path);
    const File file(std::fopen(staged.temporary.string().c_str(), "wbx"));
    if (!file) fail_to_write(path, last_system_error());
    staged_.push_back(staged);
    write([&](std::string_view part) {
        if (!part.empty() && std::fwrite(part.data(), part.size(), 1, file.get()) != 1)
            fail_to_write(path, last_system_error());
    });
    if (!flush_to_disk(file.get())) fail_to_write(path, last_system_error());
}

void FileBatch::commit() {
    for (const Staged& file : staged_) {
        std::error_code error;
        if (const auto earlier = fs::status(file.target, error); fs::exists(earlier))
            fs::permissions(file.temporary, earlier.permissions(), error);
        fs::rename(file.temporary, file.target, error);
        if (error) fail_to_write(file.target, error.message());
    }
    staged_.clear();
    std::error_code missing;
    for (const fs::path& file : std::exchange(outdated_, {})) fs::remove(file, missing);
}

std::vector<fs::path> FileBatch::paths() const {
    std::vector<fs::path> all;
    all.reserve(staged_.size());
    for (const Staged& file : staged_) all.push_back(file.given);
    return all;
}

FolderLock::FolderLock([[maybe_unused]] const fs::path& folder) {
#ifndef _WIN32
    descriptor_ = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor_ >= 0) flock(descriptor_, LOCK_EX);
#endif
}

FolderLock::~FolderLock() {
#ifndef _WIN32
    // A child that was forked meanwhile would keep it.
    if (descriptor_ >= 0) flock(descriptor_, LOCK_UN);
    if (descriptor_ >= 0) close(descriptor_);
#endif
}

void write_file(const fs::path& path, std::string_view content) {
    FileBatch batch;
    batch.add(path, content);
    batch.commit();
}

fs::path write_target(const fs::path& path) {
    std::error_code unknown;
    return path.empty() ? path : fs::weakly_canonical(fs::absolute(path), unknown);
}

bool would_replace(const fs::path& output, const fs::path& existing) {
    std::error_code missing;
    return fs::equivalent(write_target(output), existing, missing);
}

void refuse_folder(const fs::path& output) {
    std::error_code missing;
    if (fs::is_directory(output, missing)) throw InputError({output.string()}, "this is a folder; name a file");
}

void require_writable([[maybe_unused]] const fs::path& folder) {
#ifndef _WIN32
    std::error_code missing;
    fs::path nearest = fs::absolute(folder / ".");
    while (!fs::exists(nearest, missing) && nearest.has_relative_path()) nearest = nearest.parent_path();
    if (faccessat(AT_FDCWD, nearest.c_str(), W_OK, AT_EACCESS) != 0)
        fail_to_write(folder, last_system_error() + "; choose another folder");
#endif
}

fs::path user_folder(UserFolder kind, std::string_view name) {
    constexpr std::array<std::array<const char*, 3>, 3> places{{{"XDG_CACHE_HOME", "LOCALAPPDATA", ".cache"},
                                                                {"XDG_CONFIG_HOME", "APPDATA", ".config"},
                                                                {"XDG_DATA_HOME", "LOCALAPPDATA", ".local/share"}}};
    const auto [on_unix, on_windows, in_home] = places.at(static_cast<std::size_t>(kind));
    for (const auto& [variable, below] : {std::pair{on_unix, ""}, {on_windows, ""}, {"HOME", in_home}}) {
        const char* root = std::getenv(variable);
        if (root != nullptr && fs::path(root).is_absolute()) return fs::path(root) / below / "concord" / name;
    }
    return {};
}

}  // namespace concord

#include "core/io/hdf5/node.hpp"

#include <fmt/core.h>
#include <hdf5.h>

#include <algorithm>
#include <functional>
#include <mutex>

#include "core/base/errors.hpp"
#include "core/base/text.hpp"
#include "core/platform/encoding.hpp"

namespace concord::io::hdf5 {
namespace {

/// A compressed dataset can be far larger than its file.
constexpr hssize_t number_limit = 1 << 25;
constexpr std::size_t text_limit = 1 << 20;

std::mutex& library_mutex() {
    static std::mutex mutex;
    return mutex;
}

}  // namespace

struct Node::File {
    explicit File(std::string file) : lock(library_mutex()), name(std::move(file)) {
        H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
        // A file could otherwise name a filter, and so a library to load.
        H5PLset_loading_state(0);
    }

    template <typename Status>
    Status check(Status status) const {
        if (status >= 0) return status;
        throw InputError({name}, "the HDF5 data are damaged, cut short or packed in an unknown way; get a whole copy");
    }

    Handle own(hid_t id) const {
        return {new hid_t(check(id)), [](const hid_t* held) {
                    H5Idec_ref(*held);
                    delete held;
                }};
    }

    Handle in_memory() const {
        Handle access = own(H5Pcreate(H5P_FILE_ACCESS));
        check(H5Pset_fapl_core(*access, 1 << 16, false));
        return access;
    }

    Handle text_type() const {
        Handle type = own(H5Tcopy(H5T_C_S1));
        check(H5Tset_size(*type, H5T_VARIABLE));
        check(H5Tset_cset(*type, H5T_CSET_UTF8));
        return type;
    }

    /// `read` fills a buffer with values of the stored type.
    std::string read_text(const Handle& type, const Handle& space, const std::function<herr_t(void*)>& read) const {
        const auto count = static_cast<std::size_t>(check(H5Sget_simple_extent_npoints(*space)));
        const std::size_t size = H5Tget_size(*type);
        if (H5Tget_class(*type) != H5T_STRING || count == 0 || count > text_limit || count * size > text_limit)
            return {};
        std::vector<std::string> texts;
        if (H5Tis_variable_str(*type) > 0) {
            std::vector<char*> pointers(count);
            check(read(static_cast<void*>(pointers.data())));
            for (char* pointer : pointers) {
                texts.emplace_back(pointer != nullptr ? pointer : "");
                H5free_memory(pointer);
            }
        } else {
            std::string all(count * size, '\0');
            check(read(all.data()));
            for (std::size_t i = 0; i < count; ++i)
                texts.push_back(all.substr(i * size, strnlen(&all[i * size], size)));
        }
        return std::string(trim(decode_text(join(texts, ","))));
    }

    std::scoped_lock<std::mutex> lock;
    std::string name;
};

// The library wants a name that no file on disk has.
constexpr const char* image_name = "/dev/null/image";

Node Node::open_file(std::string_view bytes, const std::string& file) {
    const auto state = std::make_shared<const File>(file);
    const Handle access = state->in_memory();
    state->check(H5Pset_file_image(*access, const_cast<char*>(bytes.data()), bytes.size()));
    return {state, state->own(H5Fopen(image_name, H5F_ACC_RDONLY, *access))};
}

Node Node::create_file(const std::string& file) {
    const auto state = std::make_shared<const File>(file);
    return {state, state->own(H5Fcreate(image_name, H5F_ACC_TRUNC, H5P_DEFAULT, *state->in_memory()))};
}

std::vector<std::string> Node::groups() const {
    std::vector<std::string> paths;
    const auto note = [](hid_t, const char* path, const auto* about, void* found) -> herr_t {
        if (about->type == H5O_TYPE_GROUP) static_cast<std::vector<std::string>*>(found)->emplace_back(path);
        return 0;
    };
    file_->check(H5Ovisit2(*handle_, H5_INDEX_NAME, H5_ITER_INC, note, &paths, H5O_INFO_BASIC));
    std::sort(paths.begin(), paths.end());
    return paths;
}

std::vector<std::string> Node::members() const {
    std::vector<std::string> names;
    const auto note = [](hid_t, const char* name, const auto* about, void* found) -> herr_t {
        if (about->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(found)->emplace_back(name);
        return 0;
    };
    file_->check(H5Literate(*handle_, H5_INDEX_NAME, H5_ITER_INC, nullptr, note, &names));
    return names;
}

bool Node::is_group() const {
    return H5Iget_type(*handle_) == H5I_GROUP;
}

bool Node::is_text() const {
    return H5Iget_type(*handle_) == H5I_DATASET && H5Tget_class(*file_->own(H5Dget_type(*handle_))) == H5T_STRING;
}

bool Node::is_numeric() const {
    const H5T_class_t kind =
        H5Iget_type(*handle_) == H5I_DATASET ? H5Tget_class(*file_->own(H5Dget_type(*handle_))) : H5T_NO_CLASS;
    return kind == H5T_FLOAT || kind == H5T_INTEGER;
}

std::optional<Node> Node::find(const std::string& path) const {
    const Handle links = file_->own(H5Pcreate(H5P_LINK_ACCESS));
    const auto refuse = [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void*) -> herr_t {
        return -1;
    };
    file_->check(H5Pset_elink_cb(*links, refuse, nullptr));
    if (path != "." && (path.empty() || H5Lexists(*handle_, path.c_str(), *links) <= 0)) return std::nullopt;
    const hid_t found = H5Oopen(*handle_, path.c_str(), *links);
    if (found < 0) {
        throw InputError({file_->name},
                         fmt::format("'{}' is damaged, or is a link to something outside this file; save "
                                     "the data in one file",
                                     excerpt(path)));
    }
    return Node(file_, file_->own(found));
}

std::string Node::attribute(const std::string& name) const {
    if (file_->check(H5Aexists(*handle_, name.c_str())) == 0) return {};
    const Handle found = file_->own(H5Aopen(*handle_, name.c_str(), H5P_DEFAULT));
    const Handle type = file_->own(H5Aget_type(*found));
    return file_->read_text(type, file_->own(H5Aget_space(*found)),
                            [&](void* to) { return H5Aread(*found, *type, to); });
}

std::vector<double> Node::number_attribute(const std::string& name) const {
    if (file_->check(H5Aexists(*handle_, name.c_str())) == 0) return {};
    const Handle found = file_->own(H5Aopen(*handle_, name.c_str(), H5P_DEFAULT));
    const hssize_t count = file_->check(H5Sget_simple_extent_npoints(*file_->own(H5Aget_space(*found))));
    if (H5Tget_class(*file_->own(H5Aget_type(*found))) == H5T_STRING || count == 0 || count > number_limit) return {};
    std::vector<double> values(count);
    file_->check(H5Aread(*found, H5T_NATIVE_DOUBLE, values.data()));
    return values;
}

std::vector<std::size_t> Node::shape() const {
    const Handle space = file_->own(H5Dget_space(*handle_));
    std::vector<hsize_t> sides(file_->check(H5Sget_simple_extent_ndims(*space)));
    file_->check(H5Sget_simple_extent_dims(*space, sides.data(), nullptr));
    return {sides.begin(), sides.end()};
}

std::vector<double> Node::numbers() const {
    return numbers_at({});
}

std::vector<double> Node::numbers_at(std::span<const std::size_t> indices) const {
    const Handle space = file_->own(H5Dget_space(*handle_));
    if (!indices.empty()) {
        const std::vector<std::size_t> sides = shape();
        std::vector<hsize_t> start(indices.begin(), indices.end());
        std::vector<hsize_t> counts(sides.begin(), sides.end());
        start.resize(sides.size());
        std::fill_n(counts.begin(), indices.size(), 1);
        file_->check(H5Sselect_hyperslab(*space, H5S_SELECT_SET, start.data(), nullptr, counts.data(), nullptr));
    }
    const hssize_t count = file_->check(H5Sget_select_npoints(*space));
    if (count > number_limit)
        throw InputError({file_->name},
                         fmt::format("an array has {} values, and the limit is {}", count, number_limit));
    const Handle layout = file_->own(H5Dget_create_plist(*handle_));
    if (H5Pget_external_count(*layout) != 0 || H5Pget_layout(*layout) == H5D_VIRTUAL)
        throw InputError({file_->name}, "an array is kept in other files; save the data in one file");
    if (H5Tget_class(*file_->own(H5Dget_type(*handle_))) == H5T_STRING)
        throw InputError({file_->name}, "an array holds text where numbers belong");
    std::vector<double> values(count);
    const hsize_t length = count;
    if (count > 0)
        file_->check(H5Dread(*handle_, H5T_NATIVE_DOUBLE, *file_->own(H5Screate_simple(1, &length, nullptr)), *space,
                             H5P_DEFAULT, values.data()));
    return values;
}

std::string Node::text() const {
    if (H5Iget_type(*handle_) != H5I_DATASET) return {};
    const Handle type = file_->own(H5Dget_type(*handle_));
    return file_->read_text(type, file_->own(H5Dget_space(*handle_)),
                            [&](void* to) { return H5Dread(*handle_, *type, H5S_ALL, H5S_ALL, H5P_DEFAULT, to); });
}

Node Node::add_group(const std::string& name) const {
    return {file_, file_->own(H5Gcreate2(*handle_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT))};
}

Node Node::add_flags(const std::string& name, std::span<const std::size_t> shape) const {
    const std::vector<hsize_t> sides(shape.begin(), shape.end());
    const Handle space = file_->own(H5Screate_simple(static_cast<int>(sides.size()), sides.data(), nullptr));
    const Handle added =
        file_->own(H5Dcreate2(*handle_, name.c_str(), H5T_STD_U8LE, *space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    const std::vector<std::uint8_t> zeros(H5Sget_simple_extent_npoints(*space));
    file_->check(H5Dwrite(*added, H5T_NATIVE_UINT8, H5S_ALL, H5S_ALL, H5P_DEFAULT, zeros.data()));
    return {file_, added};
}

Node Node::add_numbers(const std::string& name, std::span<const double> values,
                       std::span<const std::size_t> shape) const {
    const std::vector<hsize_t> sides(shape.begin(), shape.end());
    const Handle space = file_->own(H5Screate_simple(static_cast<int>(sides.size()), sides.data(), nullptr));
    const Handle added =
        file_->own(H5Dcreate2(*handle_, name.c_str(), H5T_IEEE_F64LE, *space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    file_->check(H5Dwrite(*added, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
    return {file_, added};
}

Node Node::add_text(const std::string& name, const std::string& text) const {
    const Handle type = file_->text_type();
    const hsize_t count = 1;
    const Handle space = file_->own(H5Screate_simple(1, &count, nullptr));
    const Handle added =
        file_->own(H5Dcreate2(*handle_, name.c_str(), *type, *space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    const char* pointer = text.c_str();
    file_->check(H5Dwrite(*added, *type, H5S_ALL, H5S_ALL, H5P_DEFAULT, static_cast<const void*>(&pointer)));
    return {file_, added};
}

const Node& Node::with(const std::string& name, const std::vector<std::string>& texts) const {
    const Handle type = file_->text_type();
    const hsize_t count = texts.size();
    const Handle space = file_->own(count == 1 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &count, nullptr));
    const Handle added = file_->own(H5Acreate2(*handle_, name.c_str(), *type, *space, H5P_DEFAULT, H5P_DEFAULT));
    std::vector<const char*> pointers(count);
    std::transform(texts.begin(), texts.end(), pointers.begin(), [](const std::string& text) { return text.c_str(); });
    file_->check(H5Awrite(*added, *type, static_cast<const void*>(pointers.data())));
    return *this;
}

const Node& Node::with_numbers(const std::string& name, const std::vector<int>& numbers) const {
    const hsize_t count = numbers.size();
    const Handle space = file_->own(count == 1 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &count, nullptr));
    const Handle added =
        file_->own(H5Acreate2(*handle_, name.c_str(), H5T_STD_I32LE, *space, H5P_DEFAULT, H5P_DEFAULT));
    file_->check(H5Awrite(*added, H5T_NATIVE_INT, numbers.data()));
    return *this;
}

std::string Node::file_bytes() const {
    file_->check(H5Fflush(*handle_, H5F_SCOPE_GLOBAL));
    std::string bytes(file_->check(H5Fget_file_image(*handle_, nullptr, 0)), '\0');
    file_->check(H5Fget_file_image(*handle_, bytes.data(), bytes.size()));
    return bytes;
}

}  // namespace concord::io::hdf5

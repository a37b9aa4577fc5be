#include "conversions.hpp"

#include <fmt/core.h>

#include "core/base/errors.hpp"

namespace concord::python {
namespace {

using arrays::Type;

nb::dlpack::dtype dtype_of(Type type) {
    const auto code = is_real(type) ? nb::dlpack::dtype_code::Float : nb::dlpack::dtype_code::Int;
    return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(bits_of(type)), 1};
}

nb::object view_of(const void* start, Type type, const arrays::Layout& layout, std::shared_ptr<const void> owner,
                   bool is_writable) {
    using Owner = std::shared_ptr<const void>;
    const nb::capsule held(new Owner(std::move(owner)), [](void* kept) noexcept { delete static_cast<Owner*>(kept); });
    const std::vector<std::size_t> shape(layout.shape.begin(), layout.shape.end());
    const std::int64_t* strides = layout.strides.data();
    if (!is_writable)
        return nb::ndarray<nb::numpy, nb::ro>(start, shape.size(), shape.data(), held, strides, dtype_of(type)).cast();
    return nb::ndarray<nb::numpy>(const_cast<void*>(start), shape.size(), shape.data(), held, strides, dtype_of(type))
        .cast();
}

std::string utf8_of(nb::handle text) {
    Py_ssize_t size = 0;
    const char* bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
    if (bytes == nullptr) throw nb::python_error();
    return {bytes, static_cast<std::size_t>(size)};
}

}  // namespace

nb::str to_text(std::string_view text) {
    PyObject* made = PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
    if (made == nullptr) throw nb::python_error();
    return nb::steal<nb::str>(made);
}

nb::object to_python(const Json& value) {
    if (value.is_boolean()) return nb::bool_(value.get<bool>());
    if (value.is_number_unsigned()) return nb::int_(value.get<std::uint64_t>());
    if (value.is_number_integer()) return nb::int_(value.get<std::int64_t>());
    if (value.is_number()) return nb::float_(value.get<double>());
    if (value.is_string()) return to_text(value.get_ref<const std::string&>());
    if (value.is_array()) {
        nb::list items;
        for (const Json& item : value) items.append(to_python(item));
        return items;
    }
    if (value.is_null()) return nb::none();
    nb::dict members;
    for (const auto& [key, member] : value.items()) members[to_text(key)] = to_python(member);
    return members;
}

Json to_json(nb::handle value) {
    if (value.is_none()) return nullptr;
    if (nb::isinstance<nb::bool_>(value)) return nb::cast<bool>(value);
    if (nb::isinstance<nb::int_>(value)) return nb::cast<std::int64_t>(value);
    if (nb::isinstance<nb::float_>(value)) return nb::cast<double>(value);
    if (nb::isinstance<nb::str>(value)) return utf8_of(value);
    if (nb::isinstance<nb::list>(value)) {
        Json items = Json::array();
        for (const nb::handle item : nb::borrow<nb::list>(value)) items.push_back(to_json(item));
        return items;
    }
    Json members = Json::object();
    for (const auto [key, member] : nb::cast<nb::dict>(value)) members[utf8_of(key)] = to_json(member);
    return members;
}

nb::object to_numpy(const arrays::Array& array, bool is_writable) {
    assert(!array.is_swapped);
    const std::byte* start = array.bytes.data() + array.layout.offset * bytes_of(array.type);
    return view_of(start, array.type, array.layout, array.pages, is_writable);
}

nb::object to_numpy(std::span<const double> elements, std::shared_ptr<const void> owner) {
    return view_of(elements.data(), Type::Float64, {{std::ssize(elements)}, {1}}, std::move(owner), false);
}

arrays::Array borrow(const DenseArray& array) {
    const arrays::Shape shape(array.shape_ptr(), array.shape_ptr() + array.ndim());
    if (array.ndim() > arrays::rank_limit)
        throw InputError(fmt::format("an array has {} axes, and the limit is {}", array.ndim(), arrays::rank_limit));
    if (!arrays::is_within_size_limit(shape)) throw InputError("an array is too large: " + arrays::describe(shape));
    for (const Type type : {Type::Float32, Type::Float64, Type::Int32, Type::Int64}) {
        const std::span bytes(static_cast<const std::byte*>(array.data()), array.nbytes());
        if (array.dtype() == dtype_of(type)) return {type, arrays::Layout::dense(shape), bytes, Pages::borrowed(bytes)};
    }
    throw InputError("an array must hold float32, float64, int32 or int64");
}

}  // namespace concord::python

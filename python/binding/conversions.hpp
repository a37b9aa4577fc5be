// Between the engine's values and Python's. All of these need the interpreter's lock.
#pragma once

#include "binding.hpp"
#include "core/arrays/array.hpp"
#include "core/io/text/json.hpp"

namespace concord::python {

using io::Json;
using DenseArray = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

/// Bytes that are not UTF-8, as a file's name may have, become replacement characters.
nb::str to_text(std::string_view text);
nb::object to_python(const Json& value);
/// Of None, bool, int, float, str, list and dict alone, as `plain` in _values.py gives them.
Json to_json(nb::handle value);

/// A view, which keeps the elements alive.
nb::object to_numpy(const arrays::Array& array, bool is_writable = false);
/// A read-only view of elements that `owner` keeps alive.
nb::object to_numpy(std::span<const double> elements, std::shared_ptr<const void> owner);
/// A view, which must not outlive the array. Its type is one of the engine's four.
arrays::Array borrow(const DenseArray& array);

}  // namespace concord::python

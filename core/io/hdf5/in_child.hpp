// The HDF5 library can crash or hang on a damaged file, so it reads in a process of its own.
#pragma once

#include <functional>

#include "core/io/measurement.hpp"

namespace concord::io::hdf5 {

/// Passes on the columns, the title and the number of entries, or the cause of an error as an InputError.
Measurement read_in_child(const std::function<Measurement()>& read, const std::string& file);

}  // namespace concord::io::hdf5

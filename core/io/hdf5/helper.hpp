// The HDF5 library can crash or hang on a damaged file, so a helper process reads with it.
#pragma once

#include "core/io/measurements/measurement.hpp"

namespace concord::io::hdf5 {

/// In this process.
Measurement read_entry(std::string_view bytes, const std::string& file, std::size_t entry);

}  // namespace concord::io::hdf5

// NXcanSAS, which is HDF5. A slim build has no HDF5, and there these throw InputError.
#pragma once

#include "core/io/measurements/measurement.hpp"

namespace concord::io {

Measurement read_nxcansas(std::string_view bytes, const std::string& file, std::size_t entry);

/// The bytes of a file of one entry. It has no place for SESANS.
std::string to_nxcansas(const Measurement& measurement, const std::string& file);

/// The only argument of a program that is started to read HDF5 for another.
constexpr std::string_view hdf5_helper_argument = "--read-hdf5";
/// In that program. It does not return.
void serve_hdf5();

}  // namespace concord::io

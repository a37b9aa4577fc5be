#include "core/io/measurements/nxcansas.hpp"

#include <cstdlib>

#include "core/base/errors.hpp"

namespace concord::io {
namespace {

constexpr const char* lacks_hdf5 =
    "this is a slim build, which has no HDF5; use the full build, or convert with it to CSV";

}  // namespace

Measurement read_nxcansas(std::string_view /*bytes*/, const std::string& file, std::size_t /*entry*/) {
    throw InputError({file}, lacks_hdf5);
}

std::string to_nxcansas(const Measurement& /*measurement*/, const std::string& file) {
    throw InputError({file}, lacks_hdf5);
}

void serve_hdf5() {
    std::exit(2);
}

}  // namespace concord::io

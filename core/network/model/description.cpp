#include "core/network/model/description.hpp"

#include "core/base/text.hpp"

namespace concord::network {

void Origin::fail(const std::string& cause, const Place& within) const {
    std::vector<std::string> keys(path.size());
    std::transform(path.begin(), path.end(), keys.begin(), excerpt);
    Place at = place;
    if (at.line > 0 && within.line > 0) at.line += within.line - 1;
    throw FieldError(at, path, path.empty() ? cause : join(keys, ".") + ": " + cause, within);
}

}  // namespace concord::network

#include "core/base/errors.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/base/text.hpp"

namespace concord {

std::string to_string(const Place& place) {
    std::string text = place.file;
    if (place.line > 0) text += ":" + std::to_string(place.line);
    if (place.line > 0 && place.column > 0) text += ":" + std::to_string(place.column);
    return text;
}

InputError::InputError(Place place, std::string cause)
    : std::runtime_error(place.file.empty() ? cause : to_string(place) + ": " + cause),
      place_(std::move(place)),
      cause_(std::move(cause)) {}

InputError other_format(Place place, std::string_view what, std::string_view found, int known) {
    return {std::move(place), fmt::format("this {} has format {}, and Concord {} reads format {}. If a newer Concord "
                                          "wrote it, open it with that one",
                                          what, excerpt(found), CONCORD_VERSION, known)};
}

int exit_status(const std::exception& error) {
    return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
}

}  // namespace concord

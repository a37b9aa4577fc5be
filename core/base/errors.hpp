// The ways that work ends early. A bug is none of these: it is an assertion.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace concord {

/// Where a mistake is. Parts that are not known are empty or 0.
struct Place {
    std::string file;
    int line = 0;
    int column = 0;
};

/// "file:line:column", as far as they are known.
std::string to_string(const Place& place);

/// A mistake in what the user gave. Exit status 2.
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& cause) : InputError({}, cause) {}
    InputError(Place place, std::string cause);

    const Place& place() const { return place_; }
    const std::string& cause() const { return cause_; }

private:
    Place place_;
    std::string cause_;
};

/// For a file of another format than this version reads. `what` is such as "study".
InputError other_format(Place place, std::string_view what, std::string_view found, int known);

/// The keys that lead to a value in a study's file.
using FieldPath = std::vector<std::string>;

/// A mistake in one field, to which a window can lead the user.
class FieldError : public InputError {
public:
    FieldError(Place place, FieldPath field, std::string cause, Place within = {})
        : InputError(std::move(place), std::move(cause)), field_(std::move(field)), within_(std::move(within)) {}
    const FieldPath& field() const { return field_; }
    /// The line and column in the field's own text, or 0.
    const Place& within() const { return within_; }

private:
    FieldPath field_;
    Place within_;
};

/// Valid input that could not be computed or saved. Exit status 1.
class ComputeError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The model has no value at these parameters. To a search, that is only a bad step.
class UndefinedModel : public ComputeError {
public:
    using ComputeError::ComputeError;
};

/// A device has too little free memory, which is no sign of a fault in it.
class OutOfMemory : public ComputeError {
public:
    using ComputeError::ComputeError;
};

/// The exit status when a device disagrees with the CPU. That ends nothing early: the results are still written.
constexpr int diverged_status = 3;

/// The user asked to stop.
class Stopped : public std::runtime_error {
public:
    Stopped() : std::runtime_error("stopped") {}
};

int exit_status(const std::exception& error);

}  // namespace concord

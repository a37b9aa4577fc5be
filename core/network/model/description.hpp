// A network as its user wrote it: texts and numbers, each with its place. Nothing here has been checked.
#pragma once

#include <map>
#include <optional>

#include "core/arrays/array.hpp"
#include "core/base/control.hpp"
#include "core/network/model/geometry.hpp"

namespace concord::network {

struct Origin {
    FieldPath path;
    /// For a text, of its first line.
    Place place;

    /// `within` is a place in the text.
    [[noreturn]] void fail(const std::string& cause, const Place& within = {}) const;
};

/// A text, a number, a list of numbers, or nothing where it was left out.
struct FieldValue {
    FieldValue() = default;
    FieldValue(const char* given) : text(given) {}
    FieldValue(std::string given) : text(std::move(given)) {}
    FieldValue(double given) : numbers{given} {}
    FieldValue(std::vector<double> given) : numbers(std::move(given)), is_list(true) {}

    explicit operator bool() const { return text || is_list || !numbers.empty(); }
    [[noreturn]] void fail(const std::string& cause, const Place& within = {}) const { origin.fail(cause, within); }

    const std::string& require_text() const {
        if (!text) fail("expected a text in quotes");
        return *text;
    }

    /// What `parse` makes of the text, with any mistake placed in the study.
    template <typename Parse>
    auto parsed(Parse parse) const {
        const std::string& source = require_text();
        try {
            return parse(source);
        } catch (const InputError& error) {
            fail(error.cause(), error.place());
        }
    }

    std::optional<std::string> text;
    std::vector<double> numbers;
    bool is_list = false;
    Origin origin;
};

struct Named {
    std::string name;
    FieldValue value;
};

struct RegularText {
    FieldValue code;
    FieldValue dt;
};

/// What groups and synapses both have.
struct Dynamics {
    FieldValue equations;
    FieldValue method;
    std::vector<Named> initial;
    std::vector<RegularText> regularly;
};

enum class GroupKind { Neurons, Poisson, Generator };

struct GroupText {
    std::string name;
    GroupKind kind = GroupKind::Neurons;
    int size = 0;
    Dynamics dynamics;
    FieldValue threshold;
    FieldValue reset;
    FieldValue refractory;
    FieldValue rates;
    FieldValue indices;
    FieldValue times;
    Origin origin;
};

struct ConnectText {
    FieldValue condition;
    FieldValue p;
    FieldValue n;
    FieldValue i;
    FieldValue j;
    bool skips_invalid = false;
    Origin origin;
};

struct SynapsesText {
    std::string name;
    FieldValue source;
    FieldValue target;
    Dynamics dynamics;
    FieldValue on_pre;
    FieldValue on_post;
    ConnectText connect;
    FieldValue delay;
    Origin origin;
};

struct TimedArrayText {
    std::string name;
    /// Of shape (times,) or (times, neurons).
    arrays::Array values;
    FieldValue unit;
    FieldValue dt;
    Origin origin;
};

struct PoissonInputText {
    std::string name;
    FieldValue target;
    FieldValue variable;
    int n = 0;
    FieldValue rate;
    FieldValue weight;
};

enum class MonitorKind { Spikes, Rate, State };

struct MonitorText {
    std::string name;
    MonitorKind kind = MonitorKind::Spikes;
    FieldValue source;
    /// Empty: all of its own.
    std::vector<FieldValue> variables;
    /// A slice or a list; left out, all.
    FieldValue record;
    FieldValue dt;
    Origin origin;
};

/// Numbers in a file or a folder, which are read only when the network is made.
struct StoredValues {
    /// As the study spells it.
    std::string name;
    arrays::Shape shape;
    /// Tells these numbers from others.
    std::string digest;
    /// In C's order. Throws InputError or Stopped.
    std::function<std::vector<double>(const Control&)> read;
    Origin origin;

    explicit operator bool() const { return read != nullptr; }
};

enum class LayerKind { Input, Linear, Lca, Equations };

struct LayerText {
    std::string name;
    LayerKind kind = LayerKind::Linear;
    Extent extent;
    int phase = 0;
    bool is_mirrored = false;
    /// Steps a frame, or 0 where the first frames stay.
    int period = 0;
    /// The frames, or the potential at the start.
    StoredValues stored;
    FieldValue tau;
    FieldValue threshold;
    FieldValue shift;
    FieldValue width;
    Dynamics dynamics;
    FieldValue reset;
    FieldValue refractory;
    Origin origin;
};

enum class ConnectionKind { Patches, Clone, Transpose, Identity, Pool };
enum class Pooling { Max, Sum, Mean };
enum class Normalization { None, L2, Sum, Max };

struct ConnectionText {
    std::string name;
    ConnectionKind kind = ConnectionKind::Patches;
    FieldValue source;
    FieldValue target;
    int sign = 1;
    FieldValue delays;
    FieldValue patch;
    bool is_shared = true;
    /// One of these two.
    FieldValue weights;
    StoredValues stored;
    Normalization normalization = Normalization::None;
    FieldValue strength;
    /// Left out, it does not learn.
    FieldValue rate;
    int period = 1;
    FieldValue momentum;
    FieldValue of;
    Pooling pooling = Pooling::Sum;
    Origin origin;
};

struct Description {
    FieldValue duration;
    FieldValue dt;
    std::uint64_t seed = 0;
    int batch = 1;
    std::vector<Named> constants;
    std::vector<GroupText> groups;
    std::vector<LayerText> layers;
    std::vector<ConnectionText> connections;
    std::vector<SynapsesText> synapses;
    std::vector<TimedArrayText> timed_arrays;
    std::vector<PoissonInputText> poisson_inputs;
    std::vector<MonitorText> monitors;
    Origin origin;

    /// Makes so many copies side by side, with the same wiring and random numbers. Element n is of copy n % copies, and
    /// so are the indices that monitors take and give. What cannot be copied is a FieldError.
    int copies = 1;
    /// Constants that take the place of the written ones: a value for each copy, in SI units.
    std::map<std::string, std::vector<double>> varied;
};

}  // namespace concord::network

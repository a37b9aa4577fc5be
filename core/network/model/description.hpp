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
struct Given {
    Given() = default;
    Given(const char* given) : text(given) {}
    Given(std::string given) : text(std::move(given)) {}
    Given(double given) : numbers{given} {}
    Given(std::vector<double> given) : numbers(std::move(given)), is_list(true) {}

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
    Given value;
};

struct RegularText {
    Given code;
    Given dt;
};

/// What groups and synapses both have.
struct Dynamics {
    Given equations;
    Given method;
    std::vector<Named> initial;
    std::vector<RegularText> regularly;
};

enum class GroupKind { Neurons, Poisson, Generator };

struct GroupText {
    std::string name;
    GroupKind kind = GroupKind::Neurons;
    int size = 0;
    Dynamics dynamics;
    Given threshold;
    Given reset;
    Given refractory;
    Given rates;
    Given indices;
    Given times;
    Origin origin;
};

struct ConnectText {
    Given condition;
    Given p;
    Given n;
    Given i;
    Given j;
    bool skips_invalid = false;
    Origin origin;
};

struct SynapsesText {
    std::string name;
    Given source;
    Given target;
    Dynamics dynamics;
    Given on_pre;
    Given on_post;
    ConnectText connect;
    Given delay;
    Origin origin;
};

struct TimedArrayText {
    std::string name;
    /// Of shape (times,) or (times, neurons).
    arrays::Array values;
    Given unit;
    Given dt;
    Origin origin;
};

struct PoissonInputText {
    std::string name;
    Given target;
    Given variable;
    int n = 0;
    Given rate;
    Given weight;
};

enum class MonitorKind { Spikes, Rate, State };

struct MonitorText {
    std::string name;
    MonitorKind kind = MonitorKind::Spikes;
    Given source;
    /// Empty: all of its own.
    std::vector<Given> variables;
    /// A slice or a list; left out, all.
    Given record;
    Given dt;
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
    Given tau;
    Given threshold;
    Given shift;
    Given width;
    Dynamics dynamics;
    Given reset;
    Given refractory;
    Origin origin;
};

enum class ConnectionKind { Patches, Clone, Transpose, Identity, Pool };
enum class Pooling { Max, Sum, Mean };
enum class Normalization { None, L2, Sum, Max };

struct ConnectionText {
    std::string name;
    ConnectionKind kind = ConnectionKind::Patches;
    Given source;
    Given target;
    int sign = 1;
    Given delays;
    Given patch;
    bool is_shared = true;
    /// One of these two.
    Given weights;
    StoredValues stored;
    Normalization normalization = Normalization::None;
    Given strength;
    /// Left out, it does not learn.
    Given rate;
    int period = 1;
    Given momentum;
    Given of;
    Pooling pooling = Pooling::Sum;
    Origin origin;
};

struct Description {
    Given duration;
    Given dt;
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

// A network that has been checked: its variables, and the operations of a step in their order.
#pragma once

#include <memory>

#include "core/language/units.hpp"
#include "core/network/model/graph.hpp"
#include "core/network/model/layers.hpp"

namespace concord::network {

/// A stamp that is `never` is then as many steps ago as 32 bits can count.
constexpr int step_limit = (1 << 30) - 1;
constexpr int never = -(1 << 30);
/// In seconds, as Brian has it.
constexpr double time_of_never = -1e4;
constexpr int group_size_limit = 1'000'000'000;

/// Consecutive neurons of a group.
struct Range {
    int population = -1;
    int first = 0;
    int size = 0;

    int end() const { return first + size; }
};

struct Variable {
    /// A stamp is a time, held as the number of a step. It can be set only to the present one.
    enum class Type { Real, Integer, Boolean, Stamp };

    std::string name;
    /// It has a value for each element of this one, unless it is shared.
    int population;
    language::Dimension dimension;
    Type type = Type::Real;
    bool is_shared = false;
    bool is_differential = false;
    /// Some operation writes it.
    bool changes = false;
    /// Where there is one, it is this formula of variables that never change, worked out once.
    Expr formula;
    /// Of one that has more values than its population has elements, or else 0.
    int size = 0;
};

/// Every value is a formula of the variables as they were before any write of its operation.
struct Write {
    int variable;
    Side side;
    Expr value;
};
using Writes = std::vector<Write>;

struct Initial {
    int variable;
    /// Else the stored values, repeated as often as it takes; or else the list.
    Expr formula;
    FieldValue given;
    StoredValues stored;
};

/// Each neuron at the `outer` end draws counters from a range, and each counter may make synapses to one partner.
struct ConnectRule {
    Side outer = Side::Pre;
    /// Formulas of the outer neuron. All of the range is drawn unless there is a probability or a sample's size.
    Expr start;
    Expr stop;
    Expr step;
    Expr probability;
    Expr sample_size;
    /// Also of the counter, which is placeholder 0.
    Expr partner;
    /// Also of the partner.
    Expr condition;
    Expr count;
    /// Of the random numbers that draw the counters.
    std::int64_t stream = 0;
    ConnectText text;

    /// The pairs of `i` and `j` then take the place of the range and the partner.
    bool is_listed() const { return text.i && !text.i.text && text.j && !text.j.text; }
};

struct Spike {
    int step;
    int index;
    auto operator<=>(const Spike&) const = default;
};

/// A group of neurons, a layer, a connection's weights, or a set of synapses.
struct Population {
    std::string name;
    Origin origin;
    std::vector<Initial> initial;
    /// Empty without differential equations.
    std::string method;

    int size = 0;
    bool spikes = false;
    /// A generator's, in order.
    std::vector<Spike> given_spikes;
    /// Its place among the layers, or -1.
    int layer = -1;
    bool holds_weights = false;

    Range source;
    Range target;
    ConnectRule connect;
    /// In seconds. It has no variable.
    Initial delay{};
    /// The variables N, N_outgoing and N_incoming.
    std::array<int, 3> counts{};

    bool is_synapses() const { return source.population >= 0; }
    bool is_layered() const { return layer >= 0 || holds_weights; }
    const Range& end(Side side) const { return side == Side::Pre ? source : target; }
};

struct Monitor {
    std::string name;
    MonitorKind kind;
    /// Of synapses, only the population.
    Range source;
    FieldValue record;
    int clock = 0;
    /// Its channels follow one another.
    int first_channel = 0;
    /// It records figures of a whole layer.
    bool is_summary = false;
};

/// A stream of records, each of the same number of reals: a spike's time and index, a rate, or a variable's values.
struct Channel {
    int monitor;
    /// These three are a state monitor's.
    std::string variable;
    language::Dimension dimension;
    Expr value;
};

struct Operation {
    // clang-format off
    enum class Kind {
        Each,      // the writes, for every element
        Shared,    // the writes, once
        Generate,  // lists a generator's spikes
        Reset,     // the writes, for each neuron that spiked
        Pathway,   // the writes, for each synapse that a spike at its `side` has reached
        Sum,       // its one write is of a term, added up over the synapses of each neuron at that side
        Record,
        // For layers. Their one write only names the variable that they change.
        Show,       // an input layer's frames
        Remember,   // a layer's activity, before it is updated
        Deliver,    // a connection's part of its target's input
        Learn,
        Summarize,  // a layer's `active` and `error`. It has no write
    };
    // clang-format on
    Kind kind;
    int population;
    Writes writes;
    int clock = 0;
    Side side = Side::Own;
    int monitor = -1;
    /// An Each with a threshold lists the neurons where it holds, and makes these writes to them after its others.
    Expr threshold;
    Writes on_spike;
    /// The layer, or for Deliver and Learn the connection.
    int subject = -1;

    Exprs formulas() const;
};

/// Which synapses of an operation may run at once.
enum class Conflicts {
    None,      ///< all
    AtSource,  ///< those of different sources
    AtTarget,
    Anywhere,  ///< none
};

struct Clock {
    double period;
    /// Above 0, it ticks at the end of each so many steps. Else it ticks at the start of each period.
    int steps = 0;

    double time_of(std::int64_t tick) const { return static_cast<double>(steps > 0 ? tick + 1 : tick) * period; }
    bool operator==(const Clock&) const = default;
};

struct Model {
    std::unique_ptr<Graph> graph = std::make_unique<Graph>();
    std::uint64_t seed = 0;
    double duration = 0;
    int batch = 1;
    int copies = 1;
    /// The first is the step's.
    std::vector<Clock> clocks;
    /// Groups, layers, weights, synapses.
    std::vector<Population> populations;
    std::vector<Layer> layers;
    std::vector<Connection> connections;
    std::vector<Variable> variables;
    std::vector<Monitor> monitors;
    std::vector<Channel> channels;
    std::vector<Operation> schedule;
    Origin origin;
    /// Of what is allowed, but is likely a slip.
    std::vector<std::string> warnings;

    double dt() const { return clocks[0].period; }
    /// How often a clock ticks before the end.
    std::int64_t ticks(int clock) const;
    /// An element's number within its copy.
    Expr index_in_copy(int first = 0) const;
    Expr read(int variable, Side side = Side::Own) const;
    Expr steps_since(int stamp) const;
    Conflicts conflicts(const Operation& operation) const;
    /// Null when there is none.
    const Operation* pathway(int synapses, Side side) const;
};

/// Throws FieldError for the first mistake.
std::shared_ptr<const Model> compile(const Description& description);

/// What a text of numbers, units and the description's constants comes to. Throws FieldError.
language::Quantity quantity_of(const FieldValue& given, const Description& description);

/// The elements that a state monitor records, counted from the start of its source.
struct Selection {
    int count = 0;
    int first = 0;
    int step = 1;
    /// Takes the place of those two, where there is one.
    std::vector<int> list;

    int operator[](int k) const { return list.empty() ? first + k * step : list[k]; }
};

/// Throws FieldError for an index that a source of this size lacks.
Selection select_elements(const FieldValue& record, int size);

/// Those that a text may call.
std::vector<std::string> function_names();

}  // namespace concord::network

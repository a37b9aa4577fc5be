#include "core/network/run/store.hpp"

#include <algorithm>

namespace concord::network {
namespace {

using kernel::Type;

double work_of(const Network& network, int population) {
    std::size_t operations = 0;
    for (const Operation& operation : network.model->schedule) {
        if (operation.population != population || operation.kind != Operation::Kind::Each) continue;
        for (const int id : network.model->graph->reach(operation.formulas()))
            operations += ((*network.model->graph)[id].dependence & OnElement) != 0 ? 1 : 0;
    }
    return static_cast<double>(std::max<std::size_t>(operations, 1)) * network.sizes[population];
}

template <typename T>
void fill(std::span<T> elements, const std::vector<double>& values) {
    std::fill(std::transform(values.begin(), values.end(), elements.begin(),
                             [](double value) { return static_cast<T>(value); }),
              elements.end(), T{0});
}

}  // namespace

Store::Store(std::shared_ptr<const Network> network, device::Device& device, device::Precision precision, Tuning tuning)
    : network_(std::move(network)),
      device_(device),
      real_(real_type(precision)),
      tuning_(tuning),
      variables_(model().variables.size()) {
    for (int population = 0; population < std::ssize(network_->sizes); ++population)
        shares_.push_back(Tuning::split(network_->sizes[population], tuning.parts_for(work_of(*network_, population))));
    moments_.resize(model().clocks.size());
    for (Buffer*& moments : moments_) moments = &blank(Type::Int32, 2);
}

Buffer& Store::variable(int number) {
    if (variables_[number] == nullptr) set_values(number, network_->values[number]);
    return *variables_[number];
}

void Store::set_values(int number, const std::vector<double>& values) {
    const Variable& variable = model().variables[number];
    Buffer*& buffer = variables_[number];
    if (buffer == nullptr)
        buffer = &buffers_.emplace_back(variable.type == Variable::Type::Stamp ? Type::Int32 : real_);
    buffer->resize_blank(padded(network_->size_of(variable)));
    switch (buffer->type()) {
        case Type::Int32: return fill(buffer->write<int>(), values);
        case Type::Float32: return fill(buffer->write<float>(), values);
        default: return fill(buffer->write<double>(), values);
    }
}

std::vector<double> Store::values(int number) {
    Buffer& buffer = variable(number);
    const std::size_t size = network_->size_of(model().variables[number]);
    const auto widened = [](auto elements) { return std::vector<double>(elements.begin(), elements.end()); };
    switch (buffer.type()) {
        case Type::Int32: return widened(buffer.read_front<int>(size));
        case Type::Float32: return widened(buffer.read_front<float>(size));
        default: return widened(buffer.read_front<double>(size));
    }
}

Buffer& Store::table(int number) {
    Buffer*& buffer = tables_[number];
    if (buffer == nullptr) {
        buffer = &buffers_.emplace_back(real_);
        buffer->assign_reals(model().graph->tables[number].values);
    }
    return *buffer;
}

Buffer& Store::by_slot(int synapses, Side side) {
    Buffer*& buffer = by_slot_[{synapses, side}];
    if (buffer != nullptr) return *buffer;
    const Rows& rows = network_->wirings[synapses].rows[0];
    const int first = model().populations[synapses].end(rows.near).first;
    std::vector<int> all(padded(network_->sizes[synapses]));
    rows.for_each_segment([&](int neuron, int /*rank*/, int segment) {
        for (int slot = rows.starts[segment]; slot < rows.starts[segment + 1]; ++slot) {
            if (side == Side::Own) {
                all[slot] = network_->number_of(synapses, slot);
            } else {
                all[slot] = side == rows.near ? first + neuron : rows.far[slot];
            }
        }
    });
    buffer = &integers(std::move(all));
    return *buffer;
}

Buffer& Store::blank(Type type, std::size_t size) {
    Buffer& buffer = buffers_.emplace_back(type);
    buffer.resize_blank(std::max<std::size_t>(size, 1));
    return buffer;
}

Buffer& Store::integers(std::vector<int> values) {
    // A driver may refuse an empty buffer.
    if (values.empty()) values.push_back(0);
    Buffer& buffer = buffers_.emplace_back(Type::Int32);
    buffer.assign(values);
    return buffer;
}

Buffer& Store::lent(std::span<const int> values) {
    if (values.empty()) return integers({});
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): it is lent only to be read
    const std::span writable(const_cast<int*>(values.data()), values.size());
    return buffers_.emplace_back(Type::Int32, std::as_writable_bytes(writable), network_, Buffer::Loan::ToRead);
}

}  // namespace concord::network

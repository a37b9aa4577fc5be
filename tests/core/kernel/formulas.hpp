// Runs formulas in x on a device.
#pragma once

#include "core/kernel/lower.hpp"
#include "core/language/checker.hpp"
#include "core/language/parser.hpp"
#include "tests/support/on_devices.hpp"

namespace concord::test {

struct Sample {
    double x;
    double value;
    double slope;
};

/// Each script assigns to y, and has its own values of x, all equally many. One kernel holds them all, since a
/// driver may take a second to build one.
inline std::vector<std::vector<Sample>> run_scripts(device::Device& device, device::Precision precision,
                                                    const std::vector<std::string>& scripts,
                                                    const std::vector<std::vector<double>>& xs) {
    const kernel::Type real = device::real_type(precision);
    const auto count = static_cast<int>(xs[0].size());
    kernel::Builder builder(device.shape().block_size(precision));
    const int inputs = builder.buffer(real);
    const int outputs = builder.buffer(real);
    std::vector<double> all;
    builder.when(builder.item() < count, {}, [&] {
        for (std::size_t s = 0; s < scripts.size(); ++s) {
            const language::Script script = language::parse_script(scripts[s], "test");
            language::check(script.functions, script.statements, {"x"});
            const kernel::Term position = builder.item() + static_cast<int>(all.size());
            kernel::Bindings bindings{{"x", seed(builder.load(inputs, position), 0, 1)}};
            kernel::lower(builder, real, script.functions, script.statements, bindings);
            builder.store(outputs, position * 2, bindings.at("y"));
            builder.store(outputs, position * 2 + 1, derivative(bindings.at("y"), 0));
            all.insert(all.end(), xs[s].begin(), xs[s].end());
        }
        return kernel::Terms{};
    });

    device::Buffer input(real);
    device::Buffer output(real);
    input.assign_reals(all);
    output.resize(2 * all.size());
    device.compile(builder.kernel())->launch(count / builder.kernel().block_size + 1, std::array{&input, &output});
    const std::span<const double> rounded = input.read_reals();
    const std::span<const double> results = output.read_reals();
    std::vector<std::vector<Sample>> samples(scripts.size());
    for (std::size_t i = 0; i < all.size(); ++i)
        samples[i / count].push_back({rounded[i], results[2 * i], results[2 * i + 1]});
    return samples;
}

}  // namespace concord::test

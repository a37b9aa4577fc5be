// Fits a study through Concord's library, and prints what it found.
#include <concord/concord.hpp>
#include <iostream>

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: fit_example STUDY\n";
        return 2;
    }
    try {
        const concord::Outcome fit = concord::fit_study(argv[1]);
        for (const auto& [name, estimate] : fit.parameters)
            std::cout << name << " = " << estimate.value << " +- " << estimate.error << '\n';
        for (const std::string& warning : fit.warnings) std::cerr << "warning: " << warning << '\n';
        return fit.converged ? 0 : 1;
    } catch (const concord::Error& error) {
        std::cerr << "error: " << error.what() << '\n';
        return error.is_of_input() ? 2 : 1;
    }
}

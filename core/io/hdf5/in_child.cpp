#include "core/io/hdf5/in_child.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <memory>

#include "core/base/errors.hpp"

namespace concord::io::hdf5 {
namespace {

constexpr unsigned seconds_limit = 20;
/// A damaged child may send any length.
constexpr std::size_t length_limit = 1 << 26;

using Stream = std::unique_ptr<FILE, int (*)(FILE*)>;

template <typename Sequence>
void send_sequence(FILE* stream, const Sequence& values) {
    const std::size_t count = values.size();
    std::fwrite(&count, sizeof count, 1, stream);
    if (count > 0) std::fwrite(values.data(), sizeof values[0], count, stream);
}

template <typename Sequence>
bool receive_sequence(FILE* stream, Sequence& values) {
    std::size_t count = 0;
    if (std::fread(&count, sizeof count, 1, stream) != 1 || count > length_limit) return false;
    values.resize(count);
    return count == 0 || std::fread(values.data(), sizeof values[0], count, stream) == count;
}

[[noreturn]] void serve(const std::function<Measurement()>& read, FILE* stream) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    std::signal(SIGALRM, SIG_DFL);
    alarm(seconds_limit);
    Measurement data;
    std::string cause;
    try {
        data = read();
    } catch (const InputError& error) {
        cause = error.cause();
    } catch (const std::exception&) {
        _exit(1);
    }
    send_sequence(stream, cause);
    send_sequence(stream, data.title);
    send_sequence(stream, data.intensity_unit);
    send_sequence(stream, std::vector<std::size_t>{data.entries, data.metadata.size(),
                                                   data.widths_follow_axes ? 1U : 0U, data.states_q_unit ? 1U : 0U});
    for (const Metadatum& fact : data.metadata) {
        for (const std::string& text : {fact.path, fact.value, fact.unit, std::string(fact.is_number ? "number" : "")})
            send_sequence(stream, text);
    }
    for (const MeasurementColumn& column : measurement_columns) send_sequence(stream, data.*column.values);
    _exit(std::fflush(stream));
}

}  // namespace

Measurement read_in_child(const std::function<Measurement()>& read, const std::string& file) {
    std::array ends{-1, -1};
    const bool has_pipe = pipe2(ends.data(), O_CLOEXEC) == 0;
    Stream from_child(has_pipe ? fdopen(ends[0], "r") : nullptr, std::fclose);
    Stream to_parent(has_pipe ? fdopen(ends[1], "w") : nullptr, std::fclose);
    const pid_t child = from_child && to_parent ? fork() : -1;
    if (child < 0) throw ComputeError("cannot start a process to read " + file + "; close other programs");
    if (child == 0) {
        from_child.reset();
        serve(read, to_parent.get());
    }
    to_parent.reset();

    Measurement data;
    std::string cause;
    std::vector<std::size_t> counts;
    FILE* stream = from_child.get();
    bool is_whole = receive_sequence(stream, cause) && receive_sequence(stream, data.title) &&
                    receive_sequence(stream, data.intensity_unit) && receive_sequence(stream, counts) &&
                    counts.size() == 4;
    while (is_whole && data.metadata.size() < counts[1]) {
        Metadatum& fact = data.metadata.emplace_back();
        std::string kind;
        for (std::string* text : {&fact.path, &fact.value, &fact.unit, &kind})
            is_whole = is_whole && receive_sequence(stream, *text);
        fact.is_number = !kind.empty();
    }
    for (const MeasurementColumn& column : measurement_columns)
        is_whole = is_whole && receive_sequence(stream, data.*column.values);
    kill(child, SIGKILL);
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    if (!is_whole) throw InputError({file}, "the HDF5 data are damaged, so that reading them failed; get a whole copy");
    if (!cause.empty()) throw InputError({file}, cause);
    data.entries = counts[0];
    data.widths_follow_axes = counts[2] != 0;
    data.states_q_unit = counts[3] != 0;
    return data;
}

}  // namespace concord::io::hdf5

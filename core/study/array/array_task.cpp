#include "core/study/array/array_task.hpp"

#include <fmt/core.h>

#include "core/arrays/expression/expression.hpp"
#include "core/base/stopwatch.hpp"
#include "core/base/text.hpp"
#include "core/io/arrays/array_file.hpp"
#include "core/io/arrays/npy.hpp"
#include "core/study/task/run_json.hpp"

namespace concord::study {
namespace {

namespace fs = std::filesystem;
using device::Precision;
using verify::Verdict;

void check_output(const fs::path& output, const std::vector<fs::path>& inputs) {
    refuse_folder(output);
    for (const fs::path& input : inputs) {
        if (would_replace(output, input))
            throw InputError({output.string()}, "the expression reads this file; write to another");
    }
}

}  // namespace

ArrayTask load_array_task(const ArrayRequest& request) {
    ArrayTask task{request};
    arrays::NamedArrays named;
    std::vector<fs::path> files;
    for (const std::string& input : request.inputs) {
        const std::size_t sign = input.find('=');
        const std::string name = input.substr(0, sign);
        if (sign == std::string::npos || sign + 1 == input.size() || !arrays::is_array_name(name)) {
            throw InputError(fmt::format(
                "'{}' is not NAME=FILE, as v=trace.npy is; an expression with spaces needs quotes", excerpt(input)));
        }
        if (named.contains(name))
            throw InputError(fmt::format("two files are named '{}'; give each its own name", excerpt(name)));
        named[name] = io::read_npy(files.emplace_back(input.substr(sign + 1)), task.warnings);
    }
    task.formula = arrays::read_expression(request.expression, named);

    io::check_array_file(request.out, task.formula.shape());
    check_output(request.out, files);
    if (request.report.empty()) return task;
    check_output(request.report, files);
    const fs::path report = write_target(request.report);
    if (would_replace(report, request.out) || (!report.empty() && report == write_target(request.out)))
        throw InputError({request.report.string()}, "the result goes to this file; write the report to another");
    return task;
}

ArrayResults compute_array(const arrays::Formula& formula, bool is_fortran_order, const Target& target,
                           const Control& control) {
    RunRecord run{.device = target.device.info(),
                  .precision = bytes_of(formula.type()) == 4 ? Precision::Single : Precision::Double};
    if (target.precision && target.precision != run.precision) {
        run.warnings.push_back(
            fmt::format("the precision that was asked for has no effect: arrays keep their element type, here {}",
                        arrays::name_of(formula.type())));
    }
    device::Device* chosen = &target.device;
    if (!run.device.has_double && uses_float64(formula)) {
        if (target.reference == nullptr) run.device.choose(Precision::Double);
        chosen = target.reference;
        run.warnings.push_back(
            fmt::format("{} has no double precision, so this float64 work ran on the CPU", run.device.id));
        run.device = chosen->info();
    }
    // A sum of float32 runs in double precision, so a failure in either counts.
    run.verdict = Verdict::Agrees;
    for (const Precision precision : run.device.precisions()) {
        const Verdict stored = target.verdicts.find(run.device, precision).verdict;
        if (stored == Verdict::Agrees || run.verdict == Verdict::Diverges) continue;
        run.verdict = stored;
        if (stored == Verdict::Diverges)
            run.warnings.insert(run.warnings.begin(), divergence_warning(run.device, precision));
    }
    const arrays::Axes order =
        is_fortran_order ? arrays::reversed_axes(formula.rank()) : arrays::all_axes(formula.rank());
    const arrays::Evaluation evaluation = arrays::evaluate(formula.rearranged(order), *chosen, control);
    run.compile_seconds = evaluation.compile_seconds;
    run.compute_seconds = evaluation.compute_seconds;
    return {evaluation.result.viewed(evaluation.result.layout.rearranged(order)), run, evaluation.load_seconds};
}

void write_array_results(const ArrayTask& task, const ArrayResults& results, Timing timing, const Control& control) {
    const Stopwatch watch;
    FileBatch batch;
    io::add_array_file(batch, task.request.out, results.array, task.request.byte_order, control);
    timing.build += results.load_seconds;
    timing.total += watch.seconds();
    if (!task.request.report.empty()) {
        const Json particulars{{"expression", task.request.expression},
                               {"type", arrays::name_of(results.array.type)},
                               {"shape", results.array.shape()}};
        batch.add(task.request.report, io::json_text(run_json(results.run, timing, particulars, task.warnings)));
    }
    batch.commit();
}

}  // namespace concord::study

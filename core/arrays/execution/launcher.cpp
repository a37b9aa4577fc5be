#include "core/arrays/execution/launcher.hpp"

#include "core/base/stopwatch.hpp"

namespace concord::arrays {
namespace {

using device::Buffer;

KernelKey::Stride classify(Index stride) {
    if (stride == 0) return KernelKey::Stride::Zero;
    return stride == 1 ? KernelKey::Stride::Forward
                       : (stride == -1 ? KernelKey::Stride::Backward : KernelKey::Stride::Any);
}

/// The axes along which tasks differ. Neighbouring tasks are neighbours in memory.
std::vector<Axis> grid_of(const TilingPlan& tiling) {
    std::vector<Axis> grid{
        tiling.columns.coarser(tiling.tile_columns, divide_up(tiling.columns.count, tiling.tile_columns)),
        tiling.lines.coarser(tiling.tile_lines, divide_up(tiling.lines.count, tiling.tile_lines))};
    grid[0].strides.insert(grid[0].strides.end(), {tiling.tile_columns, 0});
    grid[1].strides.insert(grid[1].strides.end(), {0, tiling.tile_lines});
    grid.insert(grid.end(), tiling.outer.begin(), tiling.outer.end());
    std::ranges::stable_sort(grid, {}, [](const Axis& axis) { return std::min(axis.pace, axis.result_pace()); });
    std::erase_if(grid, [](const Axis& axis) { return axis.count == 1; });
    return grid;
}

std::vector<Index> settings_of(const ArrayPass& job, const TilingPlan& tiling, std::vector<Axis> grid) {
    std::vector<Axis> planes(tiling.planes.rbegin(), tiling.planes.rend());
    for (std::vector<Axis>* axes : {&grid, &planes}) {
        if (axes->empty()) axes->push_back(job.unit_axis());
    }
    std::vector<Index> numbers(static_cast<int>(Setting::Count));
    const auto set = [&](Setting which, Index number) { numbers[static_cast<int>(which)] = number; };
    set(Setting::TileColumns, tiling.tile_columns);
    set(Setting::TileLines, tiling.tile_lines);
    set(Setting::GridRank, std::ssize(grid));
    set(Setting::PlaneRank, std::ssize(planes));
    set(Setting::Planes, size_of(planes));
    if (job.fold) {
        set(Setting::ReadsCarry, job.fold->reads_carry ? 1 : 0);
        set(Setting::WritesCarry, job.fold->writes_carry ? 1 : 0);
        set(Setting::Divisor, job.fold->divisor);
    }
    Axis origin;
    for (const Operand& operand : job.operands) origin.strides.push_back(operand.offset);
    std::vector records{origin, prefetch_offsets(tiling), tiling.columns, tiling.lines, tiling.rows};
    records.insert(records.end(), grid.begin(), grid.end());
    records.insert(records.end(), planes.begin(), planes.end());
    for (Axis& record : records) {
        record.strides.resize(job.operands.size() + 2);
        numbers.push_back(record.count);
        numbers.insert(numbers.end(), record.strides.begin(), record.strides.end());
    }
    return numbers;
}

}  // namespace

device::Program& Launcher::program_for(const KernelKey& kernel_key) {
    std::shared_ptr<device::Program>& program = programs_[kernel_key];
    if (!program) {
        const Stopwatch watch;
        program = device_.compile(build_kernel(kernel_key));
        compile_seconds_ += watch.seconds();
    }
    return *program;
}

void Launcher::launch(const ArrayPass& job, const TilingPlan& tiling) {
    const bool is_vector = tuning_.style == Tuning::Style::Vector;
    KernelKey kernel_key{tiling.kind,
                         tiling.lanes,
                         is_vector,
                         tiling.strip > 0 ? tuning_.strip : 0,
                         tiling.tiled.empty() ? 0 : tuning_.tile_side,
                         job.steps};
    kernel_key.lane_elements = tiling.lane_elements;
    kernel_key.bands = tiling.bands;
    if (tuning_.style == Tuning::Style::Group && tiling.kind == KernelKey::Kind::Along)
        kernel_key.subgroup = std::min(tuning_.subgroup, tiling.lanes);
    if (job.fold) {
        kernel_key.accumulator = job.fold->accumulator;
        kernel_key.is_scan = job.fold->is_scan;
        kernel_key.is_exclusive = job.fold->is_exclusive;
        kernel_key.is_mean = job.fold->divisor > 0;
    }
    std::vector<Buffer*> buffers{&settings_};
    for (int i = 0; i < std::ssize(job.operands); ++i) {
        const Operand& operand = job.operands[i];
        Buffer* buffer = (operand.buffer ? operand.buffer : no_carry_).get();
        const auto slot = static_cast<int>(std::find(buffers.begin(), buffers.end(), buffer) - buffers.begin());
        if (slot == std::ssize(buffers)) buffers.push_back(buffer);
        const bool is_tiled = tiling.is_tiled(i);
        kernel_key.operands.push_back(
            {slot, i == CarryOperand && job.fold ? kernel_key.accumulator.type : operand.type,
             is_vector ? classify((is_tiled ? tiling.lines : tiling.columns).strides[i]) : KernelKey::Stride::Any,
             operand.is_swapped, operand.is_list, is_tiled});
    }
    device::Program& program = program_for(kernel_key);

    const std::vector<Axis> grid = grid_of(tiling);
    std::vector<Index> settings = settings_of(job, tiling, grid);
    const Index tasks = size_of(grid);
    const Index task_size = divide_up(size_of(job.kept) * size_of(job.sequence), tasks);
    // A launch has fewer than 2^31 work items, and on a processor a task for every thread.
    const Index most_tasks = std::clamp<Index>(tuning_.batch / task_size, device_.workers().count(), 1 << 22);
    const Index batch = divide_up(tasks, divide_up(tasks, most_tasks));
    for (Index first = 0; first < tasks; first += batch) {
        settings[static_cast<int>(Setting::FirstTask)] = first;
        settings_.assign(settings);
        const Index count = std::min(batch, tasks - first);
        program.launch(count, buffers);
        // The host must not run far ahead, or Stop and the progress would lag.
        queued_ += count * task_size;
        if (queued_ >= tuning_.batch) {
            device_.wait();
            queued_ = 0;
        }
        after_launch_(count * task_size);
    }
}

std::shared_ptr<Buffer> blank_buffer(Type type, const std::shared_ptr<const Pages>& pages) {
    return std::make_shared<Buffer>(type, pages->bytes(), pages, Buffer::Loan::ToFill);
}

std::shared_ptr<Buffer> blank_buffer(Type type, Index size) {
    return blank_buffer(type, std::make_shared<Pages>(size * bytes_of(type)));
}

}  // namespace concord::arrays

#include "core/arrays/launcher.hpp"

#include "core/base/stopwatch.hpp"

namespace concord::arrays {
namespace {

using device::Buffer;

Design::Stride classify(Index stride) {
    if (stride == 0) return Design::Stride::Zero;
    return stride == 1 ? Design::Stride::Forward : (stride == -1 ? Design::Stride::Backward : Design::Stride::Any);
}

/// The axes along which tasks differ. Neighbouring tasks are neighbours in memory.
std::vector<Axis> grid_of(const Walk& walk) {
    std::vector<Axis> grid{walk.columns.coarser(walk.tile_columns, divide_up(walk.columns.count, walk.tile_columns)),
                           walk.lines.coarser(walk.tile_lines, divide_up(walk.lines.count, walk.tile_lines))};
    grid[0].strides.insert(grid[0].strides.end(), {walk.tile_columns, 0});
    grid[1].strides.insert(grid[1].strides.end(), {0, walk.tile_lines});
    grid.insert(grid.end(), walk.outer.begin(), walk.outer.end());
    std::ranges::stable_sort(grid, {}, [](const Axis& axis) { return std::min(axis.pace, axis.result_pace()); });
    std::erase_if(grid, [](const Axis& axis) { return axis.count == 1; });
    return grid;
}

std::vector<Index> settings_of(const Job& job, const Walk& walk, std::vector<Axis> grid) {
    std::vector<Axis> planes(walk.planes.rbegin(), walk.planes.rend());
    for (std::vector<Axis>* axes : {&grid, &planes}) {
        if (axes->empty()) axes->push_back(job.unit_axis());
    }
    std::vector<Index> numbers(static_cast<int>(Setting::Count));
    const auto set = [&](Setting which, Index number) { numbers[static_cast<int>(which)] = number; };
    set(Setting::TileColumns, walk.tile_columns);
    set(Setting::TileLines, walk.tile_lines);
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
    std::vector records{origin, prefetch_offsets(walk), walk.columns, walk.lines, walk.rows};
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

device::Program& Launcher::program_for(const Design& design) {
    std::shared_ptr<device::Program>& program = programs_[design];
    if (!program) {
        const Stopwatch watch;
        program = device_.compile(build_kernel(design));
        compile_seconds_ += watch.seconds();
    }
    return *program;
}

void Launcher::launch(const Job& job, const Walk& walk) {
    const bool is_vector = tuning_.style == Tuning::Style::Vector;
    Design design{walk.kind,
                  walk.lanes,
                  is_vector,
                  walk.strip > 0 ? tuning_.strip : 0,
                  walk.tiled.empty() ? 0 : tuning_.tile_side,
                  job.steps};
    design.lane_elements = walk.lane_elements;
    design.bands = walk.bands;
    if (tuning_.style == Tuning::Style::Group && walk.kind == Design::Kind::Along)
        design.subgroup = std::min(tuning_.subgroup, walk.lanes);
    if (job.fold) {
        design.accumulator = job.fold->accumulator;
        design.is_scan = job.fold->is_scan;
        design.is_exclusive = job.fold->is_exclusive;
        design.is_mean = job.fold->divisor > 0;
    }
    std::vector<Buffer*> buffers{&settings_};
    for (int i = 0; i < std::ssize(job.operands); ++i) {
        const Operand& operand = job.operands[i];
        Buffer* buffer = (operand.buffer ? operand.buffer : no_carry_).get();
        const auto slot = static_cast<int>(std::find(buffers.begin(), buffers.end(), buffer) - buffers.begin());
        if (slot == std::ssize(buffers)) buffers.push_back(buffer);
        const bool is_tiled = walk.is_tiled(i);
        design.operands.push_back(
            {slot, i == CarryOperand && job.fold ? design.accumulator.type : operand.type,
             is_vector ? classify((is_tiled ? walk.lines : walk.columns).strides[i]) : Design::Stride::Any,
             operand.is_swapped, operand.is_list, is_tiled});
    }
    device::Program& program = program_for(design);

    const std::vector<Axis> grid = grid_of(walk);
    std::vector<Index> settings = settings_of(job, walk, grid);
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

#include "core/study/task/task.hpp"

namespace concord::study {

void Task::run(const Control& control) {
    while (!is_finished()) {
        advance();
        if (control.is_stopped()) break;
        if (!is_finished()) control.report(part_done());
    }
    conclude();
}

std::optional<std::filesystem::path> Task::save_checkpoint(const std::filesystem::path& /*path*/,
                                                           bool /*keeps_other*/) {
    throw InputError("only a network's run has checkpoints");
}

}  // namespace concord::study

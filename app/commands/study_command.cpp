#include "app/commands/study_command.hpp"

#include "app/commands/console.hpp"
#include "core/study/runtime/kinds.hpp"

namespace concord::app {

std::shared_ptr<const study::Study> open_study(const StudyOptions& options) {
    std::shared_ptr<const study::Study> study = study::load_study(options.study, options.overrides);
    print_warnings(study->warnings);
    study::check_result_folder(*study, options.out);
    return study;
}

}  // namespace concord::app

#include "core/study/task/checkpoint_file.hpp"

#include "core/base/bytes.hpp"
#include "core/base/errors.hpp"
#include "core/platform/files.hpp"

namespace concord::study {

void refuse_to_replace_with_checkpoint(const std::filesystem::path& path) {
    std::error_code missing;
    if (!std::filesystem::is_regular_file(path, missing) || std::filesystem::is_empty(path, missing)) return;
    if (!as_chars(map_file(path)->bytes()).starts_with(checkpoint_signature))
        throw InputError({path.string()},
                         "this file is not a checkpoint, and would be lost; give the checkpoint another name");
}

}  // namespace concord::study

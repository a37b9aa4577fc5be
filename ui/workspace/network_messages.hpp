#pragma once

#include "ui/workspace/network_editing.hpp"
#include "ui/workspace/network_runner.hpp"

namespace concord::ui {

/// What there is to say of the open network and its run.
std::vector<Message> network_messages(const NetworkEditing& editing, const NetworkRunner& runner);

}  // namespace concord::ui

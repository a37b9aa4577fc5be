// The MPI job that this process is part of, if it is.
#pragma once

#include <memory>

#include "app/commands/commands.hpp"
#include "core/base/messenger.hpp"

namespace concord::app {

/// Null unless mpirun or srun started several processes. Throws InputError when they cannot reach each other.
std::unique_ptr<Messenger> join_job();

/// This rank's part of the machine: of the cores, and of the cards where the options name none by its number.
DeviceOptions share_of_machine(DeviceOptions options, const Messenger& job);

}  // namespace concord::app

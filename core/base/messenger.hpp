// Text between the processes of one job on a cluster.
#pragma once

#include <optional>
#include <string>

namespace concord {

/// One thread at a time may use it.
class Messenger {
public:
    virtual ~Messenger() = default;

    virtual int rank() const = 0;
    virtual int size() const = 0;
    /// These two count the processes on this machine.
    virtual int local_rank() const = 0;
    virtual int local_size() const = 0;

    struct Message {
        int sender;
        std::string text;
    };
    virtual void send(int rank, const std::string& text) = 0;
    /// Does not wait.
    virtual std::optional<Message> receive() = 0;
    /// Ends every process of the job, since the others would wait for this one for ever.
    virtual void abort(int status) = 0;
};

}  // namespace concord

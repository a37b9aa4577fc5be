// A module of its own, so that concord-cli starts where there is no MPI.
#include <mpi.h>

#include "core/base/messenger.hpp"

namespace concord::app {
namespace {

class MpiMessenger : public Messenger {
public:
    MpiMessenger() {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine_);
    }
    MpiMessenger(const MpiMessenger&) = delete;
    MpiMessenger& operator=(const MpiMessenger&) = delete;
    ~MpiMessenger() override { MPI_Finalize(); }

    int rank() const override { return ask(MPI_Comm_rank, MPI_COMM_WORLD); }
    int size() const override { return ask(MPI_Comm_size, MPI_COMM_WORLD); }
    int local_rank() const override { return ask(MPI_Comm_rank, machine_); }
    int local_size() const override { return ask(MPI_Comm_size, machine_); }

    void send(int rank, const std::string& text) override {
        MPI_Send(text.data(), static_cast<int>(text.size()), MPI_BYTE, rank, 0, MPI_COMM_WORLD);
    }

    std::optional<Message> receive() override {
        int has_arrived = 0;
        MPI_Status status;
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_arrived, &status);
        if (has_arrived == 0) return std::nullopt;
        int size = 0;
        MPI_Get_count(&status, MPI_BYTE, &size);
        Message message{status.MPI_SOURCE, std::string(size, ' ')};
        MPI_Recv(message.text.data(), size, MPI_BYTE, message.sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        return message;
    }

    void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

private:
    static int ask(int (*question)(MPI_Comm, int*), MPI_Comm group) {
        int answer = 0;
        question(group, &answer);
        return answer;
    }

    MPI_Comm machine_{};
};

}  // namespace
}  // namespace concord::app

/// The caller owns it.
extern "C" concord::Messenger* concord_join_job() {
    return new concord::app::MpiMessenger();
}

#include "core/study/runtime/runtime.hpp"

#include "core/base/text.hpp"
#include "core/study/fit/fit.hpp"

namespace concord::study {

Runtime::Runtime(device::DeviceCatalogue catalogue, DeviceChoice choice, const std::atomic<bool>* stop)
    : catalogue_(std::move(catalogue)), choice_(std::move(choice)), stop_(stop) {}

void Runtime::choose(DeviceChoice choice) {
    if (choice.id != choice_.id || choice.threads != choice_.threads) opened_.reset();
    choice_ = std::move(choice);
}

Target Runtime::target(const ExpectedWork* work, const Control& control) {
    if (choice_.id == automatic_device) {
        const std::atomic<bool> never = false;
        if (work == nullptr) choice_.id = DeviceChoice().id;
        if (work != nullptr)
            choice_ = with_fastest_device(choice_, catalogue_, *work, notes_,
                                          control.stop != nullptr ? *control.stop : never);
    }
    if (!opened_) {
        opened_ = std::make_shared<OpenedDevice>(catalogue_, choice_, stop_);
        if (const std::string notice = opened_->device->info().notice; !notice.empty()) notes_.push_back(notice);
    }
    return opened_->target(choice_);
}

std::unique_ptr<Task> Runtime::start(const Document& document, const TaskRequest& request, const Control& control) {
    return start(read_study(document), request, control);
}

std::unique_ptr<Task> Runtime::start(const std::shared_ptr<const Study>& study, const TaskRequest& request,
                                     const Control& control) {
    const ExpectedWork work{*study, request.fit ? usual_evaluations(request.fit->method) : 1};
    Target chosen = target(&work, control);
    chosen.wants_parts = request.wants_parts;
    std::unique_ptr<Task> task = start_task(*study, chosen, request, control);
    task->owned =
        std::make_shared<std::pair<std::shared_ptr<const Study>, std::shared_ptr<OpenedDevice>>>(study, opened_);
    return task;
}

std::unique_ptr<Task> start_task(const Study& study, const Target& target, const TaskRequest& request,
                                 const Control& control) {
    return request.fit ? start_fit(study, target, request, control) : study.start_run(target, request, control);
}

DeviceChoice device_choice(const std::string& id, const std::string& precision, int threads, bool spot_checks) {
    DeviceChoice choice{id, device::precision_named(precision), threads, spot_checks};
    if (!precision.empty() && !choice.precision)
        throw InputError(unknown_name("precision", precision, {"single", "double"}));
    if (threads < 0) throw InputError("the number of threads must be 0 or more");
    return choice;
}

}  // namespace concord::study

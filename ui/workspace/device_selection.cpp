#include "ui/workspace/device_selection.hpp"

#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

device::Precision DeviceSelection::precision() const {
    return choice_.precision.value_or(!info_ || info_->has_double ? device::Precision::Double
                                                                  : device::Precision::Single);
}

void DeviceSelection::choose(study::DeviceChoice choice) {
    choice_ = std::move(choice);
    info_.reset();
    stored_verdict_ = verify::Verdict::Unchecked;
    has_failed_spot_check_ = false;
    Q_EMIT changed();
}

void DeviceSelection::describe(const device::DeviceInfo& info) {
    info_ = info;
    read_verdict();
}

bool DeviceSelection::read_verdict() {
    const verify::Verdict earlier = stored_verdict_;
    if (info_) stored_verdict_ = verify::Verdicts::of_user().find(*info_, precision()).verdict;
    Q_EMIT changed();
    return stored_verdict_ != earlier;
}

void DeviceSelection::note(const study::RunRecord& run) {
    if (!run.failed_spot_check() || run.device.id != (info_ ? info_->id : choice_.id)) return;
    has_failed_spot_check_ = true;
    Q_EMIT changed();
}

std::shared_ptr<const study::Results> DeviceSelection::with_doubts(
    const std::shared_ptr<const study::Results>& results) const {
    if (!has_failed_spot_check_ || results->verdict == verify::Verdict::Diverges) return results;
    auto marked = std::make_shared<study::Results>(*results);
    marked->verdict = verify::Verdict::Diverges;
    marked->warnings.insert(marked->warnings.begin(),
                            tr("%1 disagreed with the CPU on an earlier curve, so these results may be wrong")
                                .arg(from_utf8(choice_.id))
                                .toStdString());
    return marked;
}

}  // namespace concord::ui

#include "ui/workspace/fit_history.hpp"

namespace concord::ui {

const FitRecord* FitHistory::with_key(const std::string& key) const {
    if (preferred_ && fits_[*preferred_].key == key) return &fits_[*preferred_];
    const auto found = std::find_if(fits_.rbegin(), fits_.rend(), [&](const FitRecord& fit) { return fit.key == key; });
    return found == fits_.rend() ? nullptr : &*found;
}

void FitHistory::replace(std::vector<FitRecord> fits, const study::FitOptions& next) {
    fits_ = std::move(fits);
    options = next;
    preferred_.reset();
    Q_EMIT changed();
}

void FitHistory::add(FitRecord fit) {
    fits_.push_back(std::move(fit));
    preferred_.reset();
    Q_EMIT changed();
}

void FitHistory::read_verdicts() {
    const verify::Verdicts verdicts = verify::Verdicts::of_user();
    for (FitRecord& fit : fits_)
        fit.diverges =
            fit.diverges || verdicts.find(fit.run.device, fit.run.precision).verdict == verify::Verdict::Diverges;
    Q_EMIT changed();
}

}  // namespace concord::ui

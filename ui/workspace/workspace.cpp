#include "ui/workspace/workspace.hpp"

#include <algorithm>

#include "core/study/edits.hpp"
#include "ui/workspace/network_messages.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {

using verify::Verdict;

Workspace::Workspace(const device::DeviceCatalogue& catalogue)
    : catalogue_(catalogue), engine_(catalogue), editing_(document_), runner_(catalogue), batch_(catalogue) {
    connect(&document_, &Document::replaced, this, [this] {
        is_fitting_ = false;
        shown_ = {};
        fits_.clear();
        returned_to_.reset();
        fit_options = {};
        selected_.clear();
        engine_.stop();
        runner_.clear();
        batch_.clear();
        exit_status_ = 0;
    });
    connect(&document_, &Document::changed, this, [this] {
        notice_.reset();
        if (is_adopting_) return;
        // A network stays open to change while it is fitted.
        if (is_network() && std::exchange(is_fitting_, false)) engine_.stop();
        run();
    });
    connect(&document_, &Document::restyled, this, [this] {
        if (shows_parts() != shown_.job.wants_parts) run();
        Q_EMIT changed();
    });
    connect(&editing_, &NetworkEditing::changed, this, [this] {
        if (is_network()) Q_EMIT changed();
    });
    connect(&editing_, &NetworkEditing::refused, this, &Workspace::notify);
    connect(&runner_, &NetworkRunner::noticed, this, &Workspace::notify);
    connect(&runner_, &NetworkRunner::changed, this, &Workspace::note_run);
    connect(&runner_, &NetworkRunner::recorded, this, [this] {
        if (runner_.view()) Q_EMIT progressed(runner_.view()->part_done);
    });
    connect(&batch_, &BatchRunner::noticed, this, &Workspace::notify);
    connect(&batch_, &BatchRunner::changed, this, &Workspace::changed);
    connect(&batch_, &BatchRunner::advanced, this, [this] {
        const auto waiting = static_cast<double>(batch_.count(study::ItemOutcome::Status::Waiting));
        if (batch_.is_busy()) Q_EMIT progressed(1 - waiting / static_cast<double>(batch_.outcomes().size()));
    });
    connect(&engine_, &Engine::progressed, this, &Workspace::progressed);
    connect(&engine_, &Engine::finished, this, &Workspace::finish);
    connect(&engine_, &Engine::improved, this, [this](const Report& report) {
        if (report.job.study != document_.study()) return;
        shown_ = report;
        Q_EMIT changed();
    });
}

void Workspace::choose_device(DeviceChoice choice) {
    device_ = std::move(choice);
    device_info_.reset();
    stored_verdict_ = Verdict::Unchecked;
    has_failed_spot_check_ = false;
    if (study().datasets.empty()) engine_.submit({nullptr, device_});
    run();
}

device::Precision Workspace::precision() const {
    const bool has_double = !device_info_ || device_info_->has_double;
    return device_.precision.value_or(has_double ? device::Precision::Double : device::Precision::Single);
}

void Workspace::read_verdicts() {
    const verify::Verdicts verdicts = verify::Verdicts::of_user();
    for (FitRecord& fit : fits_)
        fit.diverges = fit.diverges || verdicts.find(fit.run.device, fit.run.precision).verdict == Verdict::Diverges;
    const Verdict earlier = stored_verdict_;
    if (device_info_) stored_verdict_ = verdicts.find(*device_info_, precision()).verdict;
    if (stored_verdict_ != earlier) run();  // for results that say so
    Q_EMIT changed();
}

void Workspace::repeat_on_cpu() {
    if (is_fitting_) return;
    const FitRecord* last = current_fit();
    const std::optional<FitRecord> suspect = last != nullptr && last->diverges ? std::optional(*last) : std::nullopt;
    choose_device({.threads = device_.threads, .spot_checks = device_.spot_checks});
    if (!suspect && is_network()) return run_network();
    const auto go_back = [&] {
        document_.restore(tr("return to the fit's start"), suspect->start_text, suspect->origin);
    };
    if (suspect && !attempt_edit(go_back)) fit(suspect->summary->method);
}

int Workspace::selected() const {
    const auto& datasets = study().datasets;
    const auto found =
        std::find_if(datasets.begin(), datasets.end(), [&](const auto& d) { return d.name == selected_; });
    if (found != datasets.end()) return static_cast<int>(found - datasets.begin());
    return datasets.empty() ? -1 : 0;
}

void Workspace::select(int dataset) {
    selected_ = study().datasets.at(dataset).name;
    Q_EMIT changed();
}

DatasetView Workspace::view(int dataset) const {
    const study::Dataset& now = study().datasets.at(dataset);
    // The last curve stays up while the next is computed, so that nothing flickers.
    for (std::size_t d = 0; shown_.results && d < shown_.results->datasets.size(); ++d) {
        const study::Dataset& then = shown_.job.study->datasets[d];
        if (then.name == now.name && then.measurement == now.measurement) {
            const FitRecord* fit = current_fit();
            const study::Band* band =
                fit != nullptr && current_results() ? fit->summary->band_for(d, then.points.q.size()) : nullptr;
            return {{shown_.job.study, &then},
                    {shown_.results, &shown_.results->datasets[d]},
                    shown_.results->verdict == Verdict::Diverges || (fit != nullptr && fit->diverges),
                    band != nullptr ? std::shared_ptr<const study::Band>(fit->summary, band) : nullptr};
        }
    }
    return {{document_.study(), &now}, nullptr};
}

std::shared_ptr<const study::Results> Workspace::current_results() const {
    return shown_.job.study == document_.study() ? shown_.results : nullptr;
}

const FitRecord* Workspace::current_fit() const {
    if (!is_fitting_ && returned_to_ && fits_[*returned_to_].key == document_.key()) return &fits_[*returned_to_];
    const auto found =
        std::find_if(fits_.rbegin(), fits_.rend(), [&](const FitRecord& fit) { return fit.key == document_.key(); });
    return found == fits_.rend() || is_fitting_ ? nullptr : &*found;
}

std::shared_ptr<const study::FitSummary> Workspace::shown_fit() const {
    if (const FitRecord* fit = current_fit()) return fit->summary;
    const std::shared_ptr<const study::Results> results = current_results();
    if (!is_fitting_ || !results || !results->fit) return nullptr;
    return {results, &*results->fit};
}

std::vector<Message> Workspace::messages() const {
    std::vector<Message> all;
    for (const auto& message : {notice_, failure_}) {
        if (message) all.push_back(*message);
    }
    if (const FitRecord* fit = current_fit()) std::ranges::move(fit_messages(*fit), std::back_inserter(all));
    if (is_network()) {
        for (Message& message : network_messages(editing_, runner_)) {
            if (all.empty() || message.level != Message::Level::Note) all.push_back(std::move(message));
        }
    }
    if (shown_.results && !shown_.results->fit) {
        for (const std::string& warning : shown_.results->warnings) {
            const Message message{Message::Level::Warning, from_core(warning)};
            if (std::count(all.begin(), all.end(), message) == 0) all.push_back(message);
        }
    }
    for (const std::string& warning : study().warnings) all.push_back({Message::Level::Warning, from_core(warning)});
    if (all.empty() && can_change()) {
        all.push_back({Message::Level::Note,
                       selected_dataset().measurement
                           ? tr("Choose a model, slide it near the data, tick the parameters to fit, and press Fit.")
                           : tr("Choose a model, and move its sliders.")});
    }
    return all;
}

void Workspace::notify(std::optional<Message> notice) {
    notice_ = std::move(notice);
    Q_EMIT changed();
}

std::optional<Message> Workspace::edit(const QString& label, const std::function<std::string()>& rewrite, int gesture) {
    return attempt_edit([&] { document_.edit(label, rewrite(), gesture); });
}

std::optional<Message> Workspace::attempt_edit(const std::function<void()>& change) {
    std::optional<Message> mistake;
    try {
        if (is_fitting_) throw InputError(tr("A fit is running. Stop it before changing the study.").toStdString());
        change();
    } catch (const std::exception& error) {
        mistake = message_for(error);
    }
    if (mistake || notice_) notify(mistake);
    return mistake;
}

std::optional<Message> Workspace::add_dataset(const std::filesystem::path& file) {
    const std::string name = study::free_dataset_name(study(), file.empty() ? "curve" : file.stem().string());
    std::optional<Message> mistake = edit(tr("add %1").arg(from_utf8(name)), [&] {
        if (is_network()) throw InputError(tr("A network takes no scattering data. Close it first.").toStdString());
        return study::with_dataset(document_.text(), name, file);
    });
    if (mistake) return mistake;
    selected_ = name;
    Q_EMIT changed();
    return std::nullopt;
}

void Workspace::run() {
    if (is_fitting_) return;
    failure_.reset();
    if (!study().datasets.empty()) engine_.submit({document_.study(), device_, false, shows_parts()});
    Q_EMIT changed();
}

bool Workspace::shows_parts() const {
    return std::ranges::any_of(study().datasets,
                               [&](const study::Dataset& d) { return document_.figure(d.name).shows_parts; });
}

void Workspace::run_network(const std::filesystem::path& resumed) {
    notice_.reset();
    if (editing_.apply_drafts()) runner_.start(document_.study(), device_, resumed);
}

void Workspace::stop() {
    engine_.stop();
    runner_.stop();
    batch_.stop();
}

void Workspace::note_run() {
    const std::shared_ptr<const RunView>& view = runner_.view();
    if (view && view->record.failed_spot_check() &&
        view->record.device.id == (device_info_ ? device_info_->id : device_.id))
        has_failed_spot_check_ = true;
    Q_EMIT changed();
}

void Workspace::note_device(Report& report) {
    if (!report.device || report.job.device != device_) return;
    device_info_ = report.device;
    stored_verdict_ = verify::Verdicts::of_user().find(*device_info_, precision()).verdict;
    if (!report.results) return;
    if (has_failed_spot_check_ && report.results->verdict != Verdict::Diverges) {
        auto marked = std::make_shared<study::Results>(*report.results);
        marked->verdict = Verdict::Diverges;
        marked->warnings.insert(marked->warnings.begin(),
                                tr("%1 disagreed with the CPU on an earlier curve, so these results may be wrong")
                                    .arg(from_utf8(device_.id))
                                    .toStdString());
        report.results = std::move(marked);
    }
    has_failed_spot_check_ = has_failed_spot_check_ || report.results->failed_spot_check();
}

void Workspace::finish(Report report) {
    note_device(report);
    if (!report.job.study) {
        Q_EMIT changed();
        return;
    }
    const bool is_current = report.job.study == document_.study() && report.job.is_fit == is_fitting_;
    if (is_current) is_fitting_ = false;
    try {
        if (report.error) std::rethrow_exception(report.error);
        if (!report.job.is_fit) {
            shown_ = report;
        } else if (is_current) {
            adopt_fit(report);
        }
        if (is_current) {
            exit_status_ = report.results->failed_spot_check() ? diverged_status : 0;
            failure_.reset();
        }
    } catch (const std::exception& error) {
        if (is_current && !is_busy()) {
            const bool was_stopped = dynamic_cast<const Stopped*>(&error) != nullptr;
            exit_status_ = concord::exit_status(error);
            failure_ = was_stopped ? Message{Message::Level::Note, tr("Stopped. Run computes the curve again.")}
                                   : message_for(error);
            // A curve for other values must not pass for this study's.
            if (shown_.job.study != document_.study() || (shown_.results && shown_.results->fit && report.job.is_fit))
                shown_ = {};
        }
    }
    Q_EMIT changed();
}

}  // namespace concord::ui

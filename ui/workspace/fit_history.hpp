// The fits of the open study so far, and the options for the next.
#pragma once

#include <QObject>

#include "ui/workspace/fit_record.hpp"

namespace concord::ui {

class FitHistory : public QObject {
    Q_OBJECT

public:
    const std::vector<FitRecord>& all() const { return fits_; }
    /// The fit that left a study with this `fit_key`, or null.
    const FitRecord* with_key(const std::string& key) const;

    void replace(std::vector<FitRecord> fits, const study::FitOptions& next);
    void add(FitRecord fit);
    /// Two fits, such as a local one and a sampling, may have the same values. This one is then the one that is found.
    void prefer(std::size_t fit) { preferred_ = fit; }
    /// Marks the fits whose device has since failed the suite.
    void read_verdicts();

    /// All but the method.
    study::FitOptions options;

Q_SIGNALS:
    void changed();

private:
    std::vector<FitRecord> fits_;
    std::optional<std::size_t> preferred_;
};

}  // namespace concord::ui

// A small picture of the points and weights that a distribution is averaged over.
#pragma once

#include <QWidget>

#include "core/scattering/integration/distribution.hpp"

namespace concord::ui {

class DistributionPlot : public QWidget {
    Q_OBJECT

public:
    DistributionPlot(const QString& parameter, QString unit);

    void show_points(std::vector<scattering::DistributionPoint> points);
    const std::vector<scattering::DistributionPoint>& points() const { return points_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString unit_;
    std::vector<scattering::DistributionPoint> points_;
};

}  // namespace concord::ui

// Pictures of layers, of what they reconstruct, and of weight patches.
#pragma once

#include <QImage>

#include "core/study/network/layer_results.hpp"

namespace concord::ui {

struct PictureSource {
    enum class Kind { Activity, Reconstruction, Patches };
    Kind kind;
    /// The layer, or the connection.
    int number;
    /// The study's table.
    FieldPath part;

    /// It can be a file's.
    std::string name() const;
};

/// Those of a network, in the order to show them.
std::vector<PictureSource> subjects_of(const network::Model& model);

struct Picture {
    /// A pixel for each value. Transparent between tiles.
    QImage image;
    QString title;
    QString caption;
};

/// `element` is the one of the batch to show.
Picture picture_of(const network::Model& model, const study::LayerValues& values, const PictureSource& subject,
                   int element);

/// A row for each value behind the picture, with its indices.
std::string picture_csv(const network::Model& model, const study::LayerValues& values, const PictureSource& subject,
                        int element, bool diverges);

/// Weights as they are shared or not, or activity with a frame for each element of the batch.
void picture_pvp(const network::Model& model, const study::LayerValues& values, const PictureSource& subject,
                 const Sink& sink);

}  // namespace concord::ui

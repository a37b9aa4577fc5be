#include "ui/layers/picture.hpp"

#include <QObject>
#include <cmath>

#include "core/io/arrays/pvp.hpp"
#include "core/io/text/csv.hpp"
#include "core/network/wiring/layer_values.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::ui {
namespace {

using network::Extent;
using network::Extremes;

constexpr int tile_limit = 1024;
/// Beyond this, fewer tiles are shown, and then every n-th value of one.
constexpr int pixel_limit = 1 << 20;

Extremes range_of(std::span<const double> values) {
    Extremes range{0, 0};
    for (const double value : values) {
        if (std::isfinite(value)) range = {std::min(range.least, value), std::max(range.greatest, value)};
    }
    return range;
}

/// Black and white. Where values have both signs, 0 is the middle grey.
Extremes shades_of(Extremes range) {
    const double reach = std::max({-range.least, range.greatest, 1e-300});
    return {range.least < 0 ? -reach : 0, reach};
}

/// Equal sheets of values, one after another. Each is one tile in colour, or a grey tile for each feature.
struct Mosaic {
    std::span<const double> values;
    Extent sheet;
    bool is_coloured;
    /// Left out, each sheet has its own.
    std::optional<Extremes> shades;

    int tiles_in_sheet() const { return is_coloured ? 1 : sheet.features; }
    int tiles() const { return static_cast<int>(values.size() / sheet.size()) * tiles_in_sheet(); }
    int shown() const {
        return std::min(tiles(), std::clamp(pixel_limit / (sheet.rows * sheet.columns), 1, tile_limit));
    }

    QImage image() const {
        const int apart = static_cast<int>(std::ceil(std::sqrt(1.0 * sheet.rows * sheet.columns / pixel_limit)));
        const QSize tile((sheet.columns + apart - 1) / apart, (sheet.rows + apart - 1) / apart);
        const int across = std::clamp(
            static_cast<int>(std::ceil(std::sqrt(1.0 * shown() * tile.height() / tile.width()))), 1, shown());
        const int down = (shown() + across - 1) / across;
        QImage image(across * (tile.width() + 1) - 1, down * (tile.height() + 1) - 1, QImage::Format_ARGB32);
        image.fill(Qt::transparent);
        for (int k = 0; k < shown(); ++k) {
            const std::span own = values.subspan(1L * (k / tiles_in_sheet()) * sheet.size(), sheet.size());
            const auto [black, white] = shades ? *shades : shades_of(range_of(own));
            for (int y = 0; y < tile.height(); ++y) {
                QRgb* line = reinterpret_cast<QRgb*>(image.scanLine(k / across * (tile.height() + 1) + y));
                for (int x = 0; x < tile.width(); ++x) {
                    const int first = (y * sheet.columns + x) * apart * sheet.features + k % tiles_in_sheet();
                    const auto level = [&, low = black, high = white](int colour) {
                        const double part = (own[first + (is_coloured ? colour : 0)] - low) / (high - low);
                        return part > 0 ? static_cast<int>(std::lround(std::min(part, 1.0) * 255)) : 0;
                    };
                    line[k % across * (tile.width() + 1) + x] = qRgb(level(0), level(1), level(2));
                }
            }
        }
        return image;
    }

    QString counted(const QString& things) const {
        return shown() < tiles() ? QObject::tr("%1 of %2 %3").arg(format_count(shown()), format_count(tiles()), things)
                                 : format_count(tiles()) + " " + things;
    }
};

std::span<const double> activity_of(const network::Model& model, const study::LayerValues& values, int layer,
                                    int element) {
    const std::size_t size = model.layers[layer].extent.size();
    return std::span(values.activities[layer]).subspan(element * size, size);
}

std::vector<double> sheet_of(const network::Model& model, const study::LayerValues& values,
                             const PictureSource& subject, int element) {
    const std::span own = activity_of(model, values, subject.number, element);
    std::vector<double> sheet(own.begin(), own.end());
    if (subject.kind == PictureSource::Kind::Activity) return sheet;
    const std::span original = activity_of(model, values, model.layers[subject.number].original, element);
    std::transform(original.begin(), original.end(), own.begin(), sheet.begin(), std::minus());
    return sheet;
}

QString range_text(Extremes range) {
    return QObject::tr("%1 to %2").arg(format_number(range.least, 2), format_number(range.greatest, 2));
}

Picture patches_picture(const network::Connection& connection, std::span<const double> weights) {
    const network::Geometry& geometry = connection.geometry;
    const Mosaic mosaic{weights,
                        {geometry.rows.patch, geometry.columns.patch, geometry.target_features},
                        geometry.target_features == 3};
    return {mosaic.image(), from_utf8(connection.name),
            mosaic.counted(mosaic.tiles() == 1 ? QObject::tr("patch") : QObject::tr("patches")) + ",  " +
                range_text(overall(extremes_of(geometry, weights)))};
}

}  // namespace

std::string PictureSource::name() const {
    return part[1] + std::array{".A.picture", ".reconstruction.picture", ".weights.picture"}.at(static_cast<int>(kind));
}

std::vector<PictureSource> subjects_of(const network::Model& model) {
    std::vector<PictureSource> all;
    for (int k = 0; k < std::ssize(model.layers); ++k) {
        const FieldPath part{"layers", model.populations[model.layers[k].population].name};
        if (model.layers[k].original >= 0) all.push_back({PictureSource::Kind::Reconstruction, k, part});
        all.push_back({PictureSource::Kind::Activity, k, part});
    }
    for (int k = 0; k < std::ssize(model.connections); ++k) {
        if (model.connections[k].owns_weights())
            all.push_back({PictureSource::Kind::Patches, k, {"connections", model.connections[k].name}});
    }
    return all;
}

Picture picture_of(const network::Model& model, const study::LayerValues& values, const PictureSource& subject,
                   int element) {
    if (subject.kind == PictureSource::Kind::Patches)
        return patches_picture(model.connections[subject.number], values.weights[subject.number]);
    const network::Layer& layer = model.layers[subject.number];
    const std::vector<double> sheet = sheet_of(model, values, subject, element);
    // A reconstruction and what it leaves over have the shades of their original, so that the three compare.
    const Extremes range = range_of(sheet);
    Extremes scaled = layer.original < 0 ? range : range_of(activity_of(model, values, layer.original, element));
    if (subject.kind == PictureSource::Kind::Activity) scaled.least = std::min(scaled.least, range.least);
    const Mosaic mosaic{sheet, layer.extent, layer.extent.features == 3 && !layer.may_be_sparse, shades_of(scaled)};
    const study::LayerSummary summary = study::LayerSummary::of(model, values, subject.number);
    if (subject.kind == PictureSource::Kind::Reconstruction) {
        const QString original = from_utf8(model.populations[model.layers[layer.original].population].name);
        return {mosaic.image(), QObject::tr("%1, reconstructed").arg(original),
                QObject::tr("error %1%").arg(format_number(100 * summary.error.value_or(0), 3))};
    }
    QStringList caption{range_text(range)};
    if (layer.may_be_sparse) caption.prepend(QObject::tr("%1% active").arg(format_number(100 * summary.active, 2)));
    if (mosaic.shown() < mosaic.tiles()) caption.append(mosaic.counted(QObject::tr("features")));
    return {mosaic.image(), from_utf8(subject.part[1]), caption.join(",  ")};
}

std::string picture_csv(const network::Model& model, const study::LayerValues& values, const PictureSource& subject,
                        int element, bool diverges) {
    constexpr std::size_t row_limit = 1'000'000;
    const bool is_weights = subject.kind == PictureSource::Kind::Patches;
    const std::vector<double> sheet = is_weights ? std::vector<double>{} : sheet_of(model, values, subject, element);
    const std::vector<double>& all = is_weights ? values.weights[subject.number] : sheet;
    const Extent extent = is_weights ? Extent{} : model.layers[subject.number].extent;
    const arrays::Layout layout =
        arrays::Layout::dense(is_weights ? model.connections[subject.number].geometry.shape()
                                         : arrays::Shape{extent.rows, extent.columns, extent.features});
    std::string text =
        is_weights ? "arbor,kernel row,kernel column,source feature,row,column,feature,weight" : "row,column,feature,A";
    if (all.size() > row_limit) text += " [the first " + std::to_string(row_limit) + "; the results have all]";
    text += diverges ? ",warning: computed on a device that diverges from the CPU\n" : "\n";
    for (arrays::Index k = 0; k < std::min<arrays::Index>(std::ssize(all), row_limit); ++k) {
        for (int axis = 0; axis < layout.rank(); ++axis)
            text += std::to_string(k / std::max<arrays::Index>(layout.strides[axis], 1) % layout.shape[axis]) + ',';
        io::append_cell(text, all[k], diverges ? ',' : '\n');
        if (diverges) text += "1\n";
    }
    return text;
}

void picture_pvp(const network::Model& model, const study::LayerValues& values, const PictureSource& subject,
                 const Sink& sink) {
    if (subject.kind == PictureSource::Kind::Patches) {
        const network::Geometry& geometry = model.connections[subject.number].geometry;
        return io::write_pvp(arrays::Array::of(values.weights[subject.number], geometry.shape()),
                             {geometry.rows.is_shared ? io::PvpKind::SharedWeights : io::PvpKind::LocalWeights}, sink);
    }
    std::vector<double> frames;
    for (int element = 0; element < model.batch; ++element)
        std::ranges::copy(sheet_of(model, values, subject, element), std::back_inserter(frames));
    const Extent& extent = model.layers[subject.number].extent;
    io::write_pvp(arrays::Array::of(frames, {model.batch, extent.rows, extent.columns, extent.features}), {}, sink);
}

}  // namespace concord::ui

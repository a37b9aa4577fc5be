// What a monitor's plot shows: a channel's records, or an array expression of them.
#pragma once

#include "ui/workspace/network_runner.hpp"

namespace concord::ui {

struct Series {
    enum class Kind { Spikes, Rate, Values };
    Kind kind = Kind::Values;
    /// Spikes: (count, 2), in order of time. Else (rows, columns).
    arrays::Array values;
    /// Of each column.
    double first_x = 0;
    double x_step = 1;
    /// Its columns are times, in seconds. Else they are numbered.
    bool is_timed = true;
    /// A row's neuron or synapse. Null where that is not known.
    std::function<int(arrays::Index)> index_of_row;
    /// The size of a spike monitor's source.
    int neurons = 0;
    QString quantity;
    /// Empty for a plain number, and for arithmetic, whose unit is not followed.
    QString unit;
    /// Such as "neuron".
    QString row_name;
    QString column_name;
    bool diverges = false;
    bool is_earlier = false;

    double at(arrays::Index row, arrays::Index column) const {
        return values.at<double>(values.layout.offset + row * values.layout.strides[0] +
                                 column * values.layout.strides[1]);
    }
};

/// An empty expression gives all of the channel. `cpu` is called only for one that has arithmetic. Throws InputError.
Series series_of(const RunView& view, int channel, const std::string& expression,
                 const std::function<device::Device&()>& cpu);

/// The same of an earlier run. Null where that has no such channel, or one that the expression does not suit.
std::shared_ptr<const Series> series_like(const RunView& earlier, const RunView& view, int channel,
                                          const std::string& expression, const std::function<device::Device&()>& cpu);

/// The means of a series of one row over bins of `steps` columns, at their centres. The last bin may have fewer.
Series binned(const Series& series, arrays::Index steps);

/// A row for each spike or column. Past 20 million numbers it keeps every n-th row, and its heading says so.
/// `earlier` has lines over the same steps, and gets columns of its own.
std::string series_csv(const Series& series, const Series* earlier = nullptr);

}  // namespace concord::ui

// Which neurons of a target layer the patch of a source neuron reaches. The conventions are PetaVision's.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace concord::network {

/// The size of a layer.
struct Extent {
    int rows = 1;
    int columns = 1;
    int features = 1;

    int row_size() const { return columns * features; }
    int size() const { return rows * row_size(); }
    bool operator==(const Extent&) const = default;
};

struct Interval {
    int first = 0;
    int end = 0;

    int size() const { return end - first; }
};

/// One axis of a connection. A source position may lie in the margin, and so be negative.
struct PatchAxis {
    int source = 1;
    int target = 1;
    int patch = 1;
    bool is_shared = true;

    /// The sizes differ by a power of two. All that follows needs this.
    bool has_scale() const;
    bool has_valid_patch() const;
    /// The nearest valid ones below and above an invalid one.
    std::vector<int> nearest_patches() const;
    /// Valid patches start here, and are `patch_step` apart.
    int least_patch() const { return growth(); }
    int patch_step() const { return source == target ? 2 : growth(); }

    /// How many times larger the target is, or 1.
    int growth() const { return target > source ? target / source : 1; }
    /// How many times larger the source is, or 1.
    int stride() const { return source > target ? source / target : 1; }
    int margin() const;
    Interval with_margins() const { return {-margin(), source + margin()}; }
    int extended() const { return with_margins().size(); }
    int kernels() const { return is_shared ? stride() : extended(); }
    int kernel(int position) const;
    /// A source position that uses this kernel.
    int user_of(int kernel) const { return is_shared ? kernel : kernel - margin(); }

    /// The target position at which a patch starts.
    int start(int position) const;
    /// The places of a patch that lie in the target.
    Interval used(int position) const;
    /// The source positions that reach a target position. They are as many for each.
    Interval reaching(int position) const;

    /// The same links, from the other end.
    PatchAxis transposed() const;
};

struct Geometry {
    PatchAxis rows;
    PatchAxis columns;
    int source_features = 1;
    int target_features = 1;
    int arbors = 1;

    /// Of the weights.
    std::vector<std::int64_t> shape() const;
    int patch_row_size() const { return columns.patch * target_features; }
    int patch_size() const { return rows.patch * patch_row_size(); }
    /// In one arbor.
    int patches() const { return rows.kernels() * columns.kernels() * source_features; }
    int arbor_size() const { return patches() * patch_size(); }

    /// Of the weight between two neurons, each a row, a column and a feature, in its arbor. -1 where there is none.
    int weight_between(std::array<int, 3> source, std::array<int, 3> target) const;
    Geometry transposed() const;
};

/// The neuron that a position shows, or -1 where a border of zeros does.
int within_layer(int position, int size, bool is_mirrored);

/// As a study writes it, such as [32, 32, 1].
std::string describe(const Extent& extent);

}  // namespace concord::network

// The geometry of patches, against plain enumeration.
#include "core/network/model/geometry.hpp"

#include <gmock/gmock.h>

#include <set>

#include "plain_patches.hpp"

namespace concord::test {
namespace {

using network::PatchAxis;

void for_drawn_axes(const std::function<void(const PlainAxis&, const PatchAxis&)>& check) {
    std::mt19937 random(1);
    for (int k = 0; k < 2000; ++k) {
        const PlainAxis plain = PlainAxis::drawn(random, k % 2 == 0);
        SCOPED_TRACE(testing::Message() << plain.source << " to " << plain.target << " by " << plain.patch);
        check(plain, {plain.source, plain.target, plain.patch, plain.is_shared});
        if (testing::Test::HasFailure()) return;
    }
}

std::vector<PlainLink> links_of(const PatchAxis& axis) {
    std::vector<PlainLink> links;
    for (int k = axis.with_margins().first; k < axis.with_margins().end; ++k) {
        for (int place = axis.used(k).first; place < axis.used(k).end; ++place)
            links.push_back({k, axis.kernel(k), place, axis.start(k) + place});
    }
    return links;
}

TEST(Geometry, MarginsKernelsAndCutPatchesAreThoseOfCentredPatches) {
    for_drawn_axes([](const PlainAxis& plain, const PatchAxis& axis) {
        EXPECT_TRUE(axis.has_scale() && axis.has_valid_patch());
        EXPECT_EQ(axis.margin(), plain.margin());
        EXPECT_EQ(axis.kernels(), plain.kernels());
        EXPECT_TRUE(links_of(axis) == plain.links());
    });
}

TEST(Geometry, ATargetIsReachedByJustItsWindow) {
    for_drawn_axes([](const PlainAxis& plain, const PatchAxis& axis) {
        std::vector<std::vector<int>> sources(plain.target);
        for (const PlainLink& link : plain.links()) sources[link.target].push_back(link.source);
        for (int target = 0; target < plain.target; ++target) {
            EXPECT_EQ(axis.reaching(target).first, sources[target].front());
            EXPECT_EQ(axis.reaching(target).size(), sources[target].size());
        }
    });
}

TEST(Geometry, ATransposeJoinsTheSameNeurons) {
    for_drawn_axes([](const PlainAxis& plain, const PatchAxis& axis) {
        std::set<std::pair<int, int>> forward;
        std::set<std::pair<int, int>> back;
        for (const PlainLink& link : plain.links()) {
            if (plain.shown(link.source, false) >= 0) forward.emplace(link.source, link.target);
        }
        for (const PlainLink& link : links_of(axis.transposed())) {
            if (link.source >= 0 && link.source < plain.target) back.emplace(link.target, link.source);
        }
        EXPECT_EQ(forward, back);
    });
}

TEST(Geometry, AnInvalidPatchIsToldItsNeighbours) {
    EXPECT_THAT((PatchAxis{8, 8, 4}.nearest_patches()), testing::ElementsAre(3, 5));
    EXPECT_THAT((PatchAxis{8, 32, 10}.nearest_patches()), testing::ElementsAre(8, 12));
    EXPECT_THAT((PatchAxis{8, 32, 3}.nearest_patches()), testing::ElementsAre(4));
    EXPECT_FALSE((PatchAxis{8, 32, 10}.has_valid_patch()));
    EXPECT_FALSE((PatchAxis{8, 24}.has_scale()));
}

}  // namespace
}  // namespace concord::test

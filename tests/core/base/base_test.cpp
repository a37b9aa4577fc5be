#include <cmath>

#include "core/base/gauss_legendre.hpp"
#include "core/base/text.hpp"
#include "core/platform/encoding.hpp"
#include "core/platform/files.hpp"
#include "tests/support/on_devices.hpp"
#include "tests/support/scratch.hpp"

namespace concord::test {
namespace {

using testing::HasSubstr;
namespace fs = std::filesystem;

TEST(GaussLegendre, IntegratesEveryEvenPowerBelowItsDegree) {
    for (int count = 1; count <= 40; ++count) {
        const std::vector<GaussNode> nodes = half_gauss_legendre(count);
        for (int power = 0; power < 4 * count; power += 2) {
            double total = 0;
            for (const GaussNode& node : nodes) total += node.weight * std::pow(node.x, power);
            ASSERT_NEAR(total * (power + 1), 1, 1e-13) << count << " nodes, power " << power;
        }
    }
}

TEST(GaussLegendre, StaysExactAtVeryHighOrders) {
    constexpr double frequency = 700'000;
    double wave = 0;
    double tip = 0;
    for (const GaussNode& node : half_gauss_legendre(200'000)) {
        wave += node.weight * std::cos(frequency * node.x);
        tip += node.weight * node.x * std::exp(-1e8 * node.sine * node.sine);
    }
    EXPECT_NEAR(wave, std::sin(frequency) / frequency, 1e-11);
    EXPECT_NEAR(tip * 2e8, 1, 1e-8);
}

TEST(Suggestions, NameTheNearestOrListTheChoices) {
    const std::vector<std::string> known = {"radius", "radius_pd", "gaussian", "scale"};
    EXPECT_THAT(unknown_name("key", "raduis", known), HasSubstr("did you mean 'radius'?"));
    EXPECT_THAT(unknown_name("key", "GAUSS", known), HasSubstr("did you mean 'gaussian'?"));
    EXPECT_THAT(unknown_name("key", "zzz", known), HasSubstr("choose from radius, radius_pd, gaussian, scale"));
}

TEST(Encodings, AllBecomeUtf8) {
    EXPECT_EQ(decode_text("\xC5 \x80"), "Å €");
    EXPECT_EQ(decode_text("\xEF\xBB\xBFÅ"), "Å");
    EXPECT_EQ(decode_text(std::string("\xFF\xFE\xC5\x00\x7B\x20", 6)), "Å⁻");
    EXPECT_EQ(decode_text(std::string("\xFE\xFF\xD8\x35\xDC\x5E", 6)), "𝑞");
}

TEST(Files, ABatchThatFailsLeavesTheEarlierFilesAndNoLitter) {
    const Scratch folder;
    folder.write("a.csv", "old");
    fs::create_directory(folder / "b.csv");
    {
        FileBatch batch;
        batch.add(folder / "a.csv", "new");
        EXPECT_THROW(batch.add(folder / "b.csv", "new"), ComputeError);
    }
    EXPECT_EQ(folder.read("a.csv"), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

TEST(Files, WritingThroughALinkKeepsTheLink) {
    const Scratch folder;
    fs::create_symlink(folder.write("real", "old"), folder / "link");
    write_file(folder / "link", "new");
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(folder.read("real"), "new");
}

TEST(Files, AMissingOrOversizedFileIsRefusedByName) {
    const Scratch folder;
    EXPECT_THAT(refusal([&] { read_file(folder / "gone", 1); }), HasSubstr("gone: there is no such file"));
    fs::resize_file(folder.write("big", ""), 3 << 20);
    EXPECT_THAT(refusal([&] { read_file(folder / "big", 2); }), HasSubstr("big: the file is over the limit of 2 MB"));
}

}  // namespace
}  // namespace concord::test

// Images that Pillow saved from the values named here.
#include "core/io/images/image_file.hpp"

#include "core/platform/files.hpp"
#include "tests/support/on_devices.hpp"
#include "tests/support/scratch.hpp"

namespace concord::test {
namespace {

auto shades(const std::vector<double>& expected, double tolerance = 1e-12) {
    return testing::Pointwise(testing::DoubleNear(tolerance), expected);
}

std::vector<double> frame_of(const std::string& name, int rows, int columns, int features) {
    return io::fitted(io::read_image(project_file("tests/data/images/" + name)), rows, columns, features);
}

TEST(Images, KeepTheirValuesInEveryKindOfPng) {
    for (const char* name : {"colours.png", "palette.png"}) {
        EXPECT_THAT(frame_of(name, 2, 3, 3), shades({1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0.2, 0.2, 0.2, 1, 1, 1}));
        EXPECT_THAT(frame_of(name, 2, 3, 1), shades({0.3, 0.59, 0.11, 0, 0.2, 1}));
    }
    EXPECT_THAT(frame_of("deep.png", 1, 3, 1), shades({1 / 65535.0, 32768 / 65535.0, 1}));
    EXPECT_THAT(frame_of("clear.png", 1, 2, 1), shades({0.2, 0.4}));
    EXPECT_THAT(frame_of("clear.png", 1, 2, 4), shades({1, 1, 1, 0.2, 0.4, 0.4, 0.4, 1}));
}

TEST(Images, APhotographIsTurnedUpright) {
    // Blocks of 8 pixels, stored as 0, 0.2, 0.4 over 0.6, 0.8, 1, and tagged to be turned clockwise.
    const std::vector<double> frame = frame_of("turned.jpg", 24, 16, 1);
    EXPECT_THAT((std::vector{frame[0], frame[15], frame[12 * 16], frame[23 * 16], frame.back()}),
                shades({0.6, 0, 0.8, 1, 0.4}, 0.01));
}

TEST(Images, AreScaledToCoverAndCroppedAboutTheMiddle) {
    io::Image ramp{8, 40};
    for (int k = 0; k < 8 * 40; ++k) {
        const auto level = static_cast<std::uint16_t>(k % 40 * 1000);
        ramp.pixels.push_back({level, level, level, 0xFFFF});
    }
    const auto columns = [&](int rows, int count) {
        std::vector<double> frame = io::fitted(ramp, rows, count, 1);
        frame.resize(count);
        for (double& value : frame) value *= 65.535;
        return frame;
    };
    EXPECT_THAT(columns(8, 2), shades({19, 20}));
    EXPECT_THAT(columns(2, 2), shades({17.5, 21.5}));
    EXPECT_THAT(columns(16, 4), shades({18.75, 19.25, 19.75, 20.25}));
}

TEST(Images, AFolderGoesByNumberAndSkipsWhatIsNoImage) {
    const Scratch folder;
    EXPECT_THAT(refusal([&] { io::images_in(folder.path()); }), testing::HasSubstr("has no .png"));
    for (const char* name : {"f10.png", "f2.JPG", "._f1.png", "notes.txt", "F1.jpeg"}) folder.write(name, "");
    EXPECT_THAT(io::images_in(folder.path()),
                testing::ElementsAre(folder / "F1.jpeg", folder / "f2.JPG", folder / "f10.png"));
}

TEST(Images, ThatAreCutShortAreRefused) {
    const Scratch folder;
    for (const char* name : {"colours.png", "turned.jpg"}) {
        const std::string whole = read_file(project_file(std::string("tests/data/images/") + name), 1);
        // Their last bytes only mark the end.
        for (std::size_t size = 0; size < whole.size() - 20; ++size)
            ASSERT_THAT(refusal([&] { io::read_image(folder.write(name, whole.substr(0, size))); }),
                        testing::HasSubstr(name))
                << size;
    }
}

}  // namespace
}  // namespace concord::test

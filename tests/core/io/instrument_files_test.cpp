// The files here are made up, in the layouts of the real ones.
#include <random>

#include "core/io/measurements/data_file.hpp"
#include "core/io/measurements/nxcansas.hpp"
#include "tests/support/on_devices.hpp"

namespace concord::test {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;

io::Measurement read_instrument(const std::string& text) {
    return io::parse_measurement(text, "f.dat");
}

constexpr std::string_view isis_file =
    " LOQ made up\n  6 q (1/Angstrom)\n  6 q (1/Angstrom)\n  0 Cross Section (1/cm)\n  1\n a comment\n"
    "  3\n -0.2 0 0.2\n  2\n 0.1 0.3\n 2 2 2.0\n  3(8E12.4)\n 1 2 3 4\n 0.1 0.2 0.3 0.4\n";
constexpr std::string_view sesans_file =
    "FileFormatVersion 1.0\nTheta_zmax 0.1\nTheta_zmax_unit radians\nSpinEchoLength_unit nm\nWavelength_unit "
    "A\n\nBEGIN_DATA\n"
    "Wavelength SpinEchoLength Depolarisation Depolarisation_error\n2 50 -0.2 0.01\n2 20 -0.1 0.02\n";
constexpr std::string_view anton_paar_file =
    "made up\nSAXS BOX\n 3 0 0\n 0 0 0\n 0 0 0\n 0.1 5 1\n 0.2 4 1\n 0.3 3 1\n";

TEST(NistFiles, AnAbsFileGivesItsMeanQ) {
    std::string text =
        "The 6 columns are | Q (1/A) | I(Q) (1/cm) | std. dev. I(Q) (1/cm) | sigmaQ | meanQ | ShadowFactor|\n";
    for (const char digit : std::string("12345")) text += std::string("0.") + digit + " 9 1 0.01 0." + digit + "5 1\n";
    EXPECT_THAT(read_instrument(text).q, ElementsAre(0.15, 0.25, 0.35, 0.45, 0.55));
}

TEST(NistFiles, TheWidthOfARowTellsItsLayout) {
    const io::Measurement masked =
        read_instrument("ASCII data\n0 0 5 1 0 0.01 0.02 1 0\n0.1 0 6 1 0 0.01 0.02 1 1\n0.2 0 7 2 0 0.03 0.04 1 0\n");
    EXPECT_THAT(masked.intensity, ElementsAre(5, 7));
    EXPECT_THAT(masked.dq_across, ElementsAre(0.02, 0.04));
    const io::Measurement seven = read_instrument("ASCII data\n0.1 0.2 5 0 0.01 0.02 1\n0.2 0.2 6 0 0.01 0.02 1\n");
    EXPECT_TRUE(seven.widths_follow_axes && seven.error.empty());
}

TEST(IsisFiles, EdgesBecomeMidpointsAndTheScaleApplies) {
    const io::Measurement image = read_instrument(std::string(isis_file));
    EXPECT_THAT(image.qx, ElementsAre(-0.1, 0.1, -0.1, 0.1));
    EXPECT_THAT(image.qy, ElementsAre(0.1, 0.1, 0.3, 0.3));
    EXPECT_THAT(image.intensity, ElementsAre(2, 4, 6, 8));
    EXPECT_THAT(image.error, ElementsAre(0.2, 0.4, 0.6, 0.8));
}

TEST(SesansFiles, ColumnsComeByNameAndReadBackFromCsv) {
    const io::Measurement echo = read_instrument(std::string(sesans_file));
    EXPECT_THAT(echo.z, ElementsAre(DoubleEq(200), DoubleEq(500)));
    EXPECT_THAT(echo.intensity, ElementsAre(-0.1, -0.2));
    EXPECT_EQ(read_instrument(io::to_csv(echo)).z, echo.z);
}

TEST(AntonPaarFiles, QIsInInverseNanometres) {
    EXPECT_THAT(read_instrument(std::string(anton_paar_file)).q,
                ElementsAre(DoubleEq(0.01), DoubleEq(0.02), DoubleEq(0.03)));
}

TEST(InstrumentFiles, OneThatIsCutShortIsNeverReadAsACurve) {
    for (const std::string_view whole : {isis_file, anton_paar_file}) {
        const std::string_view cut = whole.substr(0, whole.rfind('\n', whole.size() - 2) + 1);
        EXPECT_THAT(refusal([&] { read_instrument(std::string(cut)); }), HasSubstr("f.dat"));
    }
}

TEST(Nxcansas, WhatIsWrittenReadsBackExactly) {
    const io::Measurement curve{.q = {0.01, 0.02},
                                .intensity = {3, -1},
                                .error = {0.1, 0.2},
                                .slit_length = {0.1, 0.1},
                                .slit_width = {0, 0.01}};
    const io::Measurement image{.qx = {0.1, 0, -0.1}, .qy = {0, 0, 0.2}, .intensity = {1, 2, 3}};
    for (const io::Measurement& data : {curve, image})
        EXPECT_EQ(io::to_csv(read_instrument(io::to_nxcansas(data, "f.h5"))), io::to_csv(data));
    EXPECT_THAT(refusal([] { io::to_nxcansas(read_instrument(std::string(sesans_file)), "f.h5"); }),
                HasSubstr("SESANS"));
}

TEST(Nxcansas, ADamagedFileIsRefusedOrReadButNeverCrashes) {
    const std::string whole = io::to_nxcansas({.q = {0.01, 0.02}, .intensity = {3, 1}}, "f.h5");
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
    int refused = 0;
    for (int trial = 0; trial < 60; ++trial) {
        std::string damaged = whole.substr(0, trial % 3 == 0 ? 9 + random() % whole.size() : whole.size());
        for (int i = 0; i < 20; ++i) damaged[8 + random() % (damaged.size() - 8)] = static_cast<char>(random());
        try {
            read_instrument(damaged);
        } catch (const InputError&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 20);
}

}  // namespace
}  // namespace concord::test

// The files here are made up, in the layouts that data frames and other programs write.
#include <fmt/core.h>

#include <numbers>

#include "core/io/measurements/data_file.hpp"
#include "tests/support/on_devices.hpp"

namespace concord::test {
namespace {

using testing::DoubleEq;
using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

/// Six rows. In `row`, {0} is its number, {1} q, {2} I, {3} dI and {4} a curve fitted to I.
std::string headed(const std::string& heading, const std::string& row) {
    std::string text = heading + "\n";
    for (int k = 0; k < 6; ++k)
        text += fmt::format(fmt::runtime(row + "\n"), k, (k + 1) / 100.0, 60 - 10 * k, 0.5, 60.25 - 10 * k);
    return text;
}

io::Measurement read_headed(const std::string& heading, const std::string& row, std::size_t entry = 0) {
    return io::parse_measurement(headed(heading, row), "f.dat", entry);
}

TEST(Headings, TheySayWhichColumnIsWhich) {
    const std::vector<std::pair<std::string, std::string>> layouts = {
        {",q,I,dI", "{0},{1},{2},{3}"},
        {R"("q" "I" "sd")", R"("{0}" {1} {2} {3})"},
        {"Intensity,Error,Q", "{2},{3},{1}"},
        {"sigma\tI(q)\tq [1/A]", "{3}\t{2}\t{1}"},
        {"sample;Q (Å⁻¹);Intensity (a.u.);Uncertainty", "silica;{1};{2};{3}"},
        {"q,I,dI,flag", "{1},{2},{3},ok"},
        {"#  q       exp_intensity   error model_intensity", "{1} {2} {3} {4}"},
        {"# q fit I error", "{1} {4} {2} {3}"},
        {" Dro:0.075  Ra:1.400  RGT:15.1  Chi^2: 0.9", "{1} {2} {3} {4}"},
        {"sExp | iExp | Err | iFit | Chi^2= 1.2", "{1} {2} {3} {4}"},
    };
    for (const auto& [heading, row] : layouts) {
        SCOPED_TRACE(heading);
        const io::Measurement found = read_headed(heading, row);
        EXPECT_THAT(found.q, Pointwise(DoubleEq(), {0.01, 0.02, 0.03, 0.04, 0.05, 0.06}));
        EXPECT_THAT(found.intensity, ElementsAre(60, 50, 40, 30, 20, 10));
        EXPECT_THAT(found.error, ElementsAre(0.5, 0.5, 0.5, 0.5, 0.5, 0.5));
        EXPECT_THAT(found.dq, IsEmpty());
        EXPECT_THAT(found.warnings, IsEmpty());
    }
}

TEST(Headings, FramesAreEntries) {
    const io::Measurement second = read_headed("q,frame1,frame2,frame3", "{1},{2},{4},{3}", 1);
    EXPECT_EQ(second.entries, 3);
    EXPECT_EQ(second.title, "frame2");
    EXPECT_EQ(second.intensity.at(0), 60.25);
    EXPECT_TRUE(second.error.empty() && second.dq.empty());
}

TEST(Headings, AFullWidthBecomesAStandardDeviation) {
    EXPECT_THAT(read_headed("q I dI dq(FWHM)", "{1} {2} {3} 0.0023548200450309").dq,
                testing::AllOf(testing::SizeIs(6), Each(DoubleNear(0.001, 1e-15))));
}

TEST(Headings, AnglesNeedAWavelength) {
    EXPECT_THAT(refusal([] { read_headed("2theta I", "{2} {4}"); }), HasSubstr("is an angle"));
    // sin 30° = 1/2
    EXPECT_THAT(read_headed("# wavelength: 0.2 nm\n2theta (deg),I", "{2},{4}").q.back(), DoubleEq(std::numbers::pi));
}

TEST(Headings, WhatIsInDoubtGetsAWarning) {
    EXPECT_THAT(read_headed("alpha beta gamma", "{1} {2} {3}").warnings,
                ElementsAre(HasSubstr("'beta' is taken as I")));
    EXPECT_THAT(read_headed("sample,I,q\nsilica,about 7,0.005", "silica,{2},{1}").warnings,
                ElementsAre(HasSubstr("looks like data")));
    EXPECT_THAT(read_headed("", "{2} {4}").warnings, ElementsAre(HasSubstr("1/nm")));
    EXPECT_THAT(read_headed("", "{1} {2} {3} {4}").warnings, ElementsAre(HasSubstr("fitted curve")));
}

TEST(Headings, OnlyAReciprocalLengthBecomesInverseCentimetres) {
    const io::Measurement absolute = read_headed("q,I (1/m/sr),dI", "{1},{2},{3}");
    EXPECT_EQ(absolute.intensity_unit, "1/cm");
    EXPECT_THAT(absolute.intensity.at(0), DoubleEq(0.6));
    EXPECT_THAT(absolute.error.at(0), DoubleEq(0.005));
    EXPECT_EQ(read_headed("q,I (counts)", "{1},{2}").intensity_unit, "counts");
    EXPECT_EQ(read_headed("q,I", "{1},{2}").intensity_unit, "");
}

TEST(Headings, ConcordsOwnPlotsGiveTheirMeasuredCurve) {
    const io::Measurement found =
        read_headed("q (1/A),I (1/cm),data (1/cm),error (1/cm),residual,I q^2 (1/cm/A^2),data q^2 (1/cm/A^2)",
                    "{1},{4},{2},{3},0.5,7,8");
    EXPECT_THAT(found.intensity, ElementsAre(60, 50, 40, 30, 20, 10));
    EXPECT_THAT(found.warnings, IsEmpty());
    EXPECT_EQ(read_headed("q (1/A),I (1/cm),data (1/cm),error (1/cm),residual", "{1},{4},{2},,").intensity.at(0), 60);
}

TEST(OtherPrograms, AnInversionGivesItsMeasuredPointsAlone) {
    const std::string gnom =
        headed(
            "           ####  G N O M  ####\n      S          J EXP       ERROR       J REG       I REG\n\n"
            "  0.0000E+00     70\n  0.0050E+00    69",
            "{1} {2} {3} {4} {4}") +
        headed("\n   Distance distribution  function of particle\n  R  P(R)  ERROR", "{0} {2} {3}");
    const std::string ift =
        headed("# BIFT\n# R P(R) Error", "{0} {4} {3}") + headed("\n# Q I(Q) Error Fit", "{1} {2} {3} {4}");
    for (const std::string& text : {gnom, ift}) {
        const io::Measurement found = io::parse_measurement(text, "f.out");
        EXPECT_THAT(found.intensity, ElementsAre(60, 50, 40, 30, 20, 10)) << text;
        EXPECT_THAT(found.q.at(0), DoubleEq(0.01));
        EXPECT_THAT(found.dq, IsEmpty());
    }
}

TEST(OtherPrograms, AnImageIsNeverACurve) {
    EXPECT_THAT(refusal([] { read_headed("SIZE_X: 3\nSIZE_Y: 6\nDATA:", "{2} {4} {3}"); }), HasSubstr("image"));
}

}  // namespace
}  // namespace concord::test

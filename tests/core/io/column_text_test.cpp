#include "core/base/text.hpp"
#include "core/io/measurements/data_file.hpp"
#include "core/io/text/units.hpp"
#include "tests/support/on_devices.hpp"

namespace concord::test {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

std::string table() {
    return "0.01 50.5 0.5\n0.02 40.5 0.4\n0.03 30.5 0.3\n0.04 -2.5 0.2\n0.05 10.5 0.1\n";
}

io::Measurement read_columns(const std::string& text) {
    return io::parse_measurement(text, "f.dat");
}

std::string utf16(const std::string& ascii) {
    std::string bytes = "\xFF\xFE";
    for (const char c : ascii) bytes.append(1, c).append(1, '\0');
    return bytes;
}

TEST(ColumnText, EveryOrdinaryWayOfSavingGivesTheSameCurve) {
    const std::string commas = replace_all(table(), " ", ",");
    const std::string german = replace_all(table(), ".", ",");
    const std::vector<std::string> files = {
        table(),
        commas,
        german,
        utf16(table()),
        replace_all(table(), " ", ", "),
        replace_all(table(), "\n", "\r"),
        replace_all(german, " ", ";"),
        replace_all(replace_all(german, " ", "\t"), "\n", "\t\r\n"),
        replace_all(table(), "\n", "D+00\n\n# a remark\n"),
        "\xEF\xBB\xBF"
        "Silica 100nm spheres,,\n,,\nQ,I,error\n" +
            replace_all(commas, "\n", ",,\n,,\n") + "end of run",
        "\"" + replace_all(replace_all(commas, ",", "\",\""), "\n", "\"\n\"") + "\"",
        "LOQ\n 140 0 0\n 0 0 0\n 3 (F12.5,2E16.6)\n0 0 0\n" + table(),
        "<X> <Y> <dY>\n" + table(),
        "0.05 10.5 0.1\n0.04 -2.5 0.2\n0.03 30.5 0.3\n0.02 40.5 0.4\n0.01 50.5 0.5",
        "dI,I,q\n0.5,50.5,0.01\n0.4,40.5,0.02\n0.3,30.5,0.03\n0.2,-2.5,0.04\n0.1,10.5,0.05",
        "# was 1/A\n# q (nm^-1)  I (1/cm)\n" + replace_all(table(), "0.0", "0."),
        "converted from 1/nm\nq \xC5-1\n" + table(),
        replace_all(table(), "\n", " 0\n"),
    };
    for (const std::string& file : files) {
        SCOPED_TRACE(file);
        const io::Measurement found = read_columns(file);
        EXPECT_THAT(found.q, Pointwise(DoubleEq(), {0.01, 0.02, 0.03, 0.04, 0.05}));
        EXPECT_THAT(found.intensity, ElementsAre(50.5, 40.5, 30.5, -2.5, 10.5));
        EXPECT_THAT(found.error, ElementsAre(0.5, 0.4, 0.3, 0.2, 0.1));
        EXPECT_THAT(found.dq, IsEmpty());
        EXPECT_THAT(found.warnings, IsEmpty());
    }
}

TEST(ColumnText, PointsThatAreNotFiniteAreDroppedAndCounted) {
    const io::Measurement found =
        read_columns(table() + "0.06 NaN 1\n0.07 -nan(ind) 1\n0.08 1 -1.#IND\n0.09 1.#QNAN 1\n0.1 INF 1\n0.11 1 0\n");
    EXPECT_EQ(found.q.size(), 6);
    EXPECT_THAT(found.warnings, ElementsAre(HasSubstr("f.dat: left out 5 point")));
}

TEST(ColumnText, TheFourthColumnIsAResolutionASlitOrNeither) {
    EXPECT_THAT(read_columns(replace_all(table(), "\n", " 0.001\n")).dq,
                testing::AllOf(testing::SizeIs(5), testing::Each(0.001)));
    const io::Measurement slit = read_columns(replace_all(table(), "\n", " -0.117\n"));
    EXPECT_THAT(io::to_csv(slit), testing::StartsWith("q,I,dI,slit_length,slit_width\n0.01,50.5,0.5,0.117,0\n"));
    const io::Measurement other = read_columns(replace_all(table(), "\n", " 300\n"));
    EXPECT_THAT(other.dq, IsEmpty());
    EXPECT_THAT(other.warnings, ElementsAre(HasSubstr("fourth column")));
    EXPECT_EQ(
        read_columns("Q | I | dI | sigmaQ | meanQ | Shadow\n" + replace_all(table(), "\n", " 0.001 0.25 1\n")).q[0],
        0.25);
}

TEST(ColumnText, ConcordReadsItsOwnOutput) {
    for (const char* text : {"q,I,dq\n0.1,0.30000000000000004,0.01\n", "qx,qy,I,dI\n0,0,5,1\n-0.1,0.2,3,1\n",
                             "q,I,slit_length,slit_width\n0.1,2,0,0.01\n"}) {
        EXPECT_EQ(io::to_csv(read_columns(text)), text);
    }
    EXPECT_EQ(io::to_csv(read_columns("q (1/A),I (1/cm),data (1/cm),error (1/cm),residual\n0.1,2,3,0.5,-2\n")),
              "q,I,dI\n0.1,3,0.5\n");
}

TEST(ColumnText, HalfACurveIsNeverLoadedInSilence) {
    EXPECT_THAT(refusal([] { read_columns(table() + "0.06 1.2.3 0.1\n" + table()); }),
                HasSubstr("f.dat:6: the table is damaged"));
    EXPECT_THAT(refusal([] { read_columns(table() + "\n0.06 1\n" + table()); }),
                HasSubstr("f.dat:7: the table is damaged"));
    EXPECT_THAT(read_columns(table() + "0.06 1").warnings, ElementsAre(HasSubstr("ends before line 6")));
    EXPECT_THAT(read_columns("0.001 1 1\n0.002 x 1\n" + table()).warnings,
                ElementsAre(HasSubstr("line 1, '0.001 1 1', looks like data")));
}

TEST(ColumnText, ABadCellInTheFirstOrLastRowGetsAWarning) {
    EXPECT_THAT(read_columns("q,I,dI\nn/a,1.5,0.1\n" + table()).warnings, ElementsAre(HasSubstr("line 2")));
    EXPECT_THAT(read_columns(table() + ";1,5;0,1\n").warnings, ElementsAre(HasSubstr("line 6")));
}

TEST(ColumnText, WhatIsNotACurveIsRefused) {
    const std::vector<std::pair<std::string, std::string>> cases = {
        {"", "empty"},
        {"words\n1 2\n", "found no table"},
        {"0 1\n-1 2\n", "no usable point"},
        {table() + "0.06\t1,234\t0.5\n", "may group thousands"},
        {"ASCII data\n1 2 3 4 5\n1 2 3 4 5\n", "NIST 2-D"},
        {"FileFormatVersion 1.0\n" + table(), "ends before BEGIN_DATA"},
        {"\x89HDF\r\n\x1A\n", "HDF5"},
        {std::string("PK\3\4\0\0\n", 7) + table(), "binary"},
    };
    for (const auto& bad : cases)
        EXPECT_THAT(refusal([&] { read_columns(bad.first); }),
                    testing::AllOf(HasSubstr("f.dat"), HasSubstr(bad.second)));
    EXPECT_THAT(refusal([] { io::parse_measurement(table(), "f.dat", 1); }), HasSubstr("there is no entry 1"));
}

TEST(Units, ReciprocalLengthsAreKnownInTheirUsualSpellings) {
    for (const char* unit : {"1/A", "1/angstrom", "A^-1", "Å⁻¹", "1/Ang", "Angstroms^{-1}"})
        EXPECT_EQ(io::reciprocal_length(unit), 1) << unit;
    for (const char* unit : {"1/nm", "nm-1", "nm^{-1}", "nm⁻¹", "1 / nm", "nm**-1", "n_m^-1"})
        EXPECT_EQ(io::reciprocal_length(unit), 10) << unit;
    EXPECT_EQ(io::reciprocal_length("1/µm"), 1e4);
    for (const char* unit : {"nm", "1/A^2", "a.u.", "Counts", "counts/cm", "1/deg", ""})
        EXPECT_EQ(io::reciprocal_length(unit), std::nullopt) << unit;
    EXPECT_THAT(io::reciprocal_lengths_in("100nm-1 spheres, sample 21/A, 5 nm-12"), IsEmpty());
}

}  // namespace
}  // namespace concord::test

// PVP files, against bytes that are laid out here from the format's description.
#include "core/io/arrays/pvp.hpp"

#include "tests/support/on_devices.hpp"
#include "tests/support/scratch.hpp"

namespace concord::test {
namespace {

using io::PvpKind;
using testing::ElementsAre;
using testing::HasSubstr;

template <typename... T>
std::string packed(T... values) {
    return (std::string(reinterpret_cast<const char*>(&values), sizeof(values)) + ...);
}

/// Two frames of one row, three columns and one feature.
std::string activity_header(int kind, int record_size, int value_size, int value_type) {
    return packed(80, 20, kind, 3, 1, 1, 1, record_size, value_size, value_type, 1, 1, 3, 1, 0, 0, 1, 2, 0.0);
}

const std::string dense_pvp = activity_header(4, 3, 4, 3) + packed(0.0, 0.F, 1.5F, 0.F, 1.0, -2.F, 0.F, 4.F);
const std::string sparse_pvp = activity_header(6, 0, 8, 4) + packed(0.0, 1, 1, 1.5F, 1.0, 2, 0, -2.F, 2, 4.F);
const std::string binary_pvp = activity_header(2, 0, 4, 2) + packed(0.0, 1, 1, 1.0, 2, 0, 2);

/// Two arbors of one kernel, whose patch has one row and two columns.
std::string weight_frame(int kind, int value_size, int extended, const std::string& first, const std::string& second) {
    const std::string patch = packed(std::uint16_t{2}, std::uint16_t{1}, 0);
    return packed(104, 26, kind, 1, 1, 1, 2, 8 + 2 * value_size, value_size, value_size == 1 ? 1 : 3, 1, 1, extended,
                  extended, 0, 0, 1, 2, 0.0) +
           packed(2, 1, 1, -1.F, 4.F, 1) + patch + first + patch + second;
}

const std::string weights_pvp = weight_frame(5, 4, 1, packed(-1.F, 0.F), packed(1.F, 4.F));
const std::string compressed_pvp = weight_frame(3, 1, 1, packed('\0', '\x33'), packed('\x66', '\xFF'));

class Pvp : public testing::Test {
protected:
    arrays::Array opened(const std::string& bytes) {
        return io::PvpFile(folder_.write("f.pvp", bytes), warnings).read();
    }

    static std::string written(const arrays::Array& array, io::PvpFormat format) {
        std::string bytes;
        io::write_pvp(array, format, [&](std::string_view part) { bytes += part; });
        return bytes;
    }

    std::vector<std::string> warnings;

private:
    Scratch folder_;
};

TEST_F(Pvp, ActivityIsReadAndWrittenDenseSparseAndBinary) {
    for (const auto& [kind, bytes] : {std::pair{PvpKind::Dense, dense_pvp}, {PvpKind::Sparse, sparse_pvp}}) {
        EXPECT_THAT(opened(bytes).shape(), ElementsAre(2, 1, 3, 1));
        EXPECT_THAT(opened(bytes).to_vector<double>(), ElementsAre(0, 1.5, 0, -2, 0, 4));
        EXPECT_EQ(written(opened(bytes), {kind}), bytes);
    }
    EXPECT_THAT(opened(binary_pvp).to_vector<double>(), ElementsAre(0, 1, 0, 1, 0, 1));
    EXPECT_EQ(written(opened(binary_pvp), {PvpKind::Binary}), binary_pvp);
    EXPECT_THAT(opened(activity_header(4, 3, 4, 2) + packed(0.0, 1, 2, 3, 1.0, -4, 5, 16777217)).to_vector<double>(),
                ElementsAre(1, 2, 3, -4, 5, 16777217));
    EXPECT_THAT(opened(activity_header(4, 3, 1, 1) + packed(0.0, '\1', '\2', '\3', 1.0, '\4', '\5', '\xFF'))
                    .to_vector<double>(),
                ElementsAre(1, 2, 3, 4, 5, 255));
    EXPECT_THAT(warnings, testing::IsEmpty());
    EXPECT_EQ(opened(binary_pvp + packed(2.0, 0)).shape()[0], 3);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("counts 2 frames, and the file has 3")));
}

TEST_F(Pvp, WeightsAreThoseOfTheLastFrameCompressedOrNot) {
    const std::string older = weight_frame(5, 4, 64, packed(9.F, 9.F), packed(9.F, 9.F));
    for (const std::string& bytes : {weights_pvp, compressed_pvp, older + weights_pvp}) {
        EXPECT_THAT(opened(bytes).shape(), ElementsAre(2, 1, 1, 1, 1, 2, 1));
        EXPECT_THAT(opened(bytes).to_vector<double>(), ElementsAre(-1, 0, 1, 4));
    }
    EXPECT_EQ(written(opened(weights_pvp), {PvpKind::SharedWeights}), weights_pvp);
    EXPECT_EQ(written(opened(weights_pvp), {PvpKind::LocalWeights, true}), compressed_pvp);
}

TEST_F(Pvp, EqualWeightsSurviveCompressionAndKernelsNeedNotBeSquare) {
    const auto equal = arrays::Array::of(std::vector<float>(12, 0.3F), {1, 2, 3, 2, 1, 1, 1});
    const arrays::Array back = opened(written(equal, {PvpKind::LocalWeights, true}));
    EXPECT_EQ(back.shape(), equal.shape());
    EXPECT_THAT(back.to_vector<float>(), testing::Each(0.3F));
}

TEST_F(Pvp, EveryCutIsRefusedAndNoDamagedWordCrashes) {
    for (const std::string& bytes : {dense_pvp, sparse_pvp, binary_pvp, weights_pvp, compressed_pvp}) {
        for (std::size_t size = 0; size < bytes.size(); ++size)
            ASSERT_THAT(refusal([&] { opened(bytes.substr(0, size)); }), HasSubstr("f.pvp: the file is cut short"))
                << size;
        for (std::size_t at = 0; at + 4 <= bytes.size(); at += 4) {
            for (const int word : {-1, 0, 7, INT32_MAX, INT32_MIN}) {
                try {
                    EXPECT_LT(opened(std::string(bytes).replace(at, 4, packed(word))).layout.size(), 100);
                } catch (const InputError& error) {
                    EXPECT_THAT(error.what(), HasSubstr("f.pvp"));
                }
            }
        }
    }
    EXPECT_THAT(refusal([&] { opened(activity_header(2, 0, 4, 2) + packed(0.0, 1, 3, 1.0, 0)); }),
                HasSubstr("under 3 in frame 1, and found 3"));
}

TEST_F(Pvp, WhatAFormatCannotHoldIsRefused) {
    EXPECT_THAT(refusal([&] { written(opened(dense_pvp), {PvpKind::Binary}); }), HasSubstr("value 1 is 1.5"));
    EXPECT_THAT(refusal([&] { written(opened(weights_pvp), {}); }), HasSubstr("--shared or --local"));
    EXPECT_THAT(refusal([&] {
                    written(arrays::Array::of(std::vector{1e300}, {1, 1, 1, 1}), {});
                }),
                HasSubstr("too large"));
}

}  // namespace
}  // namespace concord::test

// The files here are written from the format's description, by hand.
#include "core/io/arrays/array_file.hpp"

#include <cmath>
#include <random>

#include "core/io/arrays/npy.hpp"
#include "tests/support/on_devices.hpp"
#include "tests/support/scratch.hpp"

namespace concord::test {
namespace {

using namespace std::string_literals;
using arrays::Array;
using testing::ElementsAre;
using testing::HasSubstr;

/// 1 to 6, as int32.
std::string six(bool is_big_endian) {
    std::string bytes;
    for (char number = 1; number <= 6; ++number) bytes += is_big_endian ? "\0\0\0"s + number : number + "\0\0\0"s;
    return bytes;
}

std::string npy(const std::string& header, const std::string& elements, char version = 1) {
    return "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) + std::string(version == 1 ? 1 : 3, '\0') +
           header + elements;
}

std::string header(const std::string& type, const std::string& shape, const std::string& is_fortran = "False") {
    std::string text = "{'descr': '" + type + "', 'fortran_order': " + is_fortran + ", 'shape': " + shape + ", }";
    text.resize(117, ' ');
    return text + "\n";
}

class ArrayFiles : public testing::Test {
protected:
    Array read(const std::string& content) {
        folder.write("a.npy", content);
        return io::read_npy(folder / "a.npy", warnings);
    }

    std::string written(const std::string& name, const Array& array, std::endian order = std::endian::little) const {
        FileBatch batch;
        io::add_array_file(batch, folder / name, array, order);
        batch.commit();
        return folder.read(name);
    }

    Scratch folder;
    std::vector<std::string> warnings;
};

TEST_F(ArrayFiles, EitherOrderAndByteOrderIsReadAndWritten) {
    for (const std::string is_fortran : {"False", "True"}) {
        const std::string little = npy(header("<i4", "(2, 3)", is_fortran), six(false));
        const std::string big = npy(header(">i4", "(2, 3)", is_fortran), six(true));
        for (const std::string& content : {little, big}) {
            const Array array = read(content);
            EXPECT_EQ(array.to_vector<int>(),
                      (is_fortran == "True" ? std::vector{1, 3, 5, 2, 4, 6} : std::vector{1, 2, 3, 4, 5, 6}));
            EXPECT_EQ(written("b.npy", array), little);
            EXPECT_EQ(written("b.npy", array, std::endian::big), big);
        }
    }
    EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(ArrayFiles, OtherWritersHeadersAreRead) {
    for (const char version : {'\1', '\2', '\3'}) {
        const Array array =
            read(npy("{\"shape\":(6L,),\"fortran_order\":False,\"descr\":\"<i4\"} \n", six(false), version));
        EXPECT_THAT(array.to_vector<int>(), ElementsAre(1, 2, 3, 4, 5, 6));
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(array.bytes.data()) % 4, 0);
    }
}

TEST_F(ArrayFiles, WhatFollowsTheArrayIsMentioned) {
    EXPECT_THAT(read(npy(header("<i4", "()"), six(false))).to_vector<int>(), ElementsAre(1));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("20 bytes follow")));
}

TEST_F(ArrayFiles, BadFilesAreRefusedByNameAndCause) {
    for (const auto& [content, cause] : std::vector<std::pair<std::string, std::string>>{
             {"", "is empty"},
             {"1,2,3\n", "not a .npy file"},
             {"PK\3\4", ".npz"},
             {npy(header("<i4", "(7,)"), six(false)),
              "claims int32 of shape (7,), which is 28 bytes, but it holds only 24"},
             {npy(header("<i4", "(4294967296, 4294967296)"), ""), "over the limit"},
             {npy(header("<i4", "(99999999999999999999, 0)"), ""), "over the limit"},
             {npy(header("<i4", "(-6,)"), six(false)), "damaged"},
             {npy(header("<i4", "(1, 1, 1, 1, 1, 1, 1, 1, 1)"), six(false)), "9 dimensions"},
             {npy(header("<u4", "(6,)"), six(false)), "type '<u4'"},
             {npy(header("", "(6,)"), six(false)), "type ''"},
             {npy("{'descr': '<i4', 'shape': (6,)}", six(false)), "lacks"},
             {npy(header("<i4", "(6,)"), six(false), 4), "version 4"}}) {
        EXPECT_THAT(refusal([&, &bytes = content] { read(bytes); }),
                    testing::AllOf(HasSubstr("a.npy: "), HasSubstr(cause)));
    }
}

TEST_F(ArrayFiles, EveryTruncationIsRefusedAndNoDamageReachesPastTheFile) {
    const std::string whole = npy(header("<i4", "(2, 3)"), six(false));
    for (std::size_t size = 1; size < whole.size(); ++size)
        ASSERT_THAT(refusal([&] { read(whole.substr(0, size)); }), HasSubstr("truncated")) << size;
    std::mt19937 random(1);
    for (int trial = 0; trial < 500; ++trial) {
        std::string damaged = whole;
        damaged[random() % 72] = "019(),'{} \0\xFF"[random() % 12];
        refusal([&] { EXPECT_LE(read(damaged).to_vector<int>().size(), 6); });
    }
}

TEST_F(ArrayFiles, CsvKeepsEveryDigitAndEveryRow) {
    EXPECT_EQ(written("a.csv", Array::of(std::vector<std::int64_t>{9007199254740993, -1, 2, 3}, {2, 2})),
              "column_0,column_1\n9007199254740993,-1\n2,3\n");
    EXPECT_EQ(written("a.CSV", Array::of(std::vector{0.1F, NAN, -INFINITY}, {3})),
              "value\n0.10000000149011612\nnan\n-inf\n");
    EXPECT_EQ(written("a.csv", Array::of(std::vector{2.5}, {})), "value\n2.5\n");
    EXPECT_EQ(written("a.csv", Array::of(std::vector<double>{}, {0, 1})), "column_0\n");
    EXPECT_THAT(refusal([] { io::check_array_file("a.csv", {1, 2, 3}); }), HasSubstr("at most 2 dimensions"));
    EXPECT_THAT(refusal([] { io::check_array_file("a.txt", {}); }), HasSubstr(".npy or .csv"));
}

}  // namespace
}  // namespace concord::test

// The fuzzer's seeds, and each input that once broke a parser.
#include "core/platform/files.hpp"
#include "shell.hpp"
#include "tests/fuzz/parsers/parsers.hpp"

namespace concord::test {
namespace {

TEST(KeptInputs, AreReadOrRefusedAndSoIsEveryStartOfThem) {
    int read = 0;
    for (const auto& folder : std::filesystem::directory_iterator(project_file("tests/data/inputs"))) {
        const auto parse = parsers().at(folder.path().filename());
        for (const auto& file : std::filesystem::directory_iterator(folder)) {
            const std::string bytes = read_file(file, 1);
            for (std::size_t size = bytes.size(); size > 0; size -= 1 + size / 200) {
                try {
                    parse(std::string_view(bytes).substr(0, size));
                    ++read;
                } catch (const InputError& error) {
                    ASSERT_FALSE(error.cause().empty()) << file;
                }
            }
        }
    }
    EXPECT_GT(read, 10);
}

TEST(KeptInputs, APvpFileWithoutFramesIsHeldToTheLimit) {
    const std::string bytes = read_file(project_file("tests/data/inputs/pvp/no-frames-of-a-vast-size.pvp"), 1);
    EXPECT_THAT([&] { parsers().at("pvp")(bytes); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("over the limit")));
}

}  // namespace
}  // namespace concord::test

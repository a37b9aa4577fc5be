// libFuzzer's entry, for the parser that CONCORD_PARSER names. tools/fuzz.sh runs it.
#include <cstdint>

#include "core/base/errors.hpp"
#include "tests/fuzz/parsers/parsers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    static const auto parse = concord::test::parsers().at(std::getenv("CONCORD_PARSER"));
    try {
        parse({reinterpret_cast<const char*>(bytes), size});
    } catch (const concord::InputError&) {
        // A refusal is an answer.
    }
    return 0;
}

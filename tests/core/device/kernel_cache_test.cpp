#include <thread>

#include "core/device/cpu/cpu_device.hpp"
#include "core/kernel/builder.hpp"
#include "tests/support/on_devices.hpp"
#include "tests/support/scratch.hpp"

namespace concord::test {
namespace {

namespace fs = std::filesystem;
using device::KernelCache;

/// On a fresh device, so that only the disk remembers.
double triple_of_seven(const fs::path& cache) {
    kernel::Builder builder;
    const int memory = builder.buffer(kernel::Type::Float64);
    builder.store(memory, 0, builder.load(memory, 0) * 3);
    device::Buffer buffer(kernel::Type::Float64);
    buffer.assign(std::vector{7.0});
    device::open_cpu(1, KernelCache(cache))->compile(builder.kernel())->launch(1, std::array{&buffer});
    return buffer.read<double>()[0];
}

TEST(KernelCache, ASoundEntryIsReusedAndADamagedOneIsReplaced) {
    const Scratch folder;
    ASSERT_EQ(triple_of_seven(folder.path()), 21);
    const fs::path entry = *fs::directory_iterator(folder.path());
    const std::string name = entry.filename().string();
    const auto long_ago = fs::last_write_time(entry) - std::chrono::hours(1);
    fs::last_write_time(entry, long_ago);
    EXPECT_EQ(triple_of_seven(folder.path()), 21);
    EXPECT_EQ(fs::last_write_time(entry), long_ago);

    const std::string sound = folder.read(name);
    std::string flipped = sound;
    flipped[sound.size() / 3] ^= 1;
    for (const std::string& damaged : {std::string(), sound.substr(0, sound.size() / 2), flipped, sound + "x"}) {
        folder.write(name, damaged);
        EXPECT_EQ(triple_of_seven(folder.path()), 21);
        EXPECT_EQ(folder.read(name), sound);
    }
}

TEST(KernelCache, AFolderThatCannotBeMadeCostsOnlyTime) {
    const Scratch folder;
    EXPECT_EQ(triple_of_seven(folder.write("file", "") / "cache"), 21);
}

TEST(KernelCache, AReaderNeverSeesHalfOfAnotherWritersEntry) {
    const Scratch folder;
    const KernelCache cache(folder.path());
    const std::string first(200'000, 'a');
    const std::string second(100'000, 'b');
    cache.store("key", first);
    const auto work = [&](const std::string& code) {
        for (int turn = 0; turn < 150; ++turn) {
            cache.store("key", code);
            const std::optional<std::string> found = cache.find("key");
            ASSERT_TRUE(found == first || found == second);
        }
    };
    std::thread other(work, first);
    work(second);
    other.join();
}

TEST(KernelCache, TheOldestEntriesGoWhenItIsFull) {
    const Scratch folder;
    const KernelCache cache(folder.path(), 2500);
    cache.store("old", std::string(1000, 'a'));
    fs::last_write_time(folder / "old.kernel", fs::file_time_type::clock::now() - std::chrono::hours(1));
    cache.store("b", std::string(1000, 'b'));
    cache.store("c", std::string(1000, 'c'));
    EXPECT_FALSE(cache.find("old"));
    EXPECT_TRUE(cache.find("b") && cache.find("c"));
}

}  // namespace
}  // namespace concord::test

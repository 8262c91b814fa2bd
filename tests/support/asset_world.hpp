#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <hitchless/loaders.hpp>

#include "support/world.hpp"

namespace hitchless::test {

/// An asset with only a worker stage: its file's text, unless that is "bad".
struct Note {
    static Result<Note> decode(AssetFile& file) {
        const Buffer bytes = file.take_bytes();
        if (bytes.text() == "bad") return fail(ErrorCode::corrupt, "not a note");
        return Note{std::string(bytes.text())};
    }

    std::string text;
};

/// Files in memory that remember each read, and can hold one at a gate.
class SpySource final : public MemorySource {
public:
    Result<StoredFile> read(const std::string& path, std::size_t max_bytes,
                            BufferAllocator& allocator) override {
        if (path == "gated") gate.pass();
        const std::scoped_lock lock(mutex_);
        reads_.push_back(path);
        return MemorySource::read(path, max_bytes, allocator);
    }

    std::vector<std::string> reads() {
        const std::scoped_lock lock(mutex_);
        return reads_;
    }

    Gate gate;  ///< Holds reads of the file "gated".

private:
    std::mutex mutex_;
    std::vector<std::string> reads_;
};

/// A `World` with `Assets` over files in memory, and by default no cache.
class AssetWorld : public World {
public:
    explicit AssetWorld(AssetsOptions options = {.cache_bytes = 0}) { start(options); }

    void start(AssetsOptions options) {
        assets.emplace(runtime, options);
        assets->mount(files);
    }

    void write(std::string_view path, std::string contents) const {
        ASSERT_TRUE(files->write(path, std::move(contents)));
    }

    /// Writes `count` files with the same contents, and returns their paths.
    std::vector<std::string> write_many(std::size_t count, const std::string& contents) const {
        std::vector<std::string> paths;
        while (paths.size() < count)
            write(paths.emplace_back(std::to_string(paths.size())), contents);
        return paths;
    }

    using World::finish;

    template <class T>
    Result<Asset<T>> finish(const Load<T>& load) {
        tick_until([&] { return load.done(); });
        return load.result();
    }

    /// The text of the note at `path`, or the message of its error.
    std::string text_of(std::string_view path) {
        const Result<Asset<Note>> note = finish(assets->load<Note>(path));
        return note ? (*note)->text : note.error().message();
    }

    /// Lets releases, and whatever they release in turn, run their course.
    void settle() {
        for (int round = 0; round < 6; ++round) {
            EXPECT_TRUE(finish(runtime.run([] {}, Priority::low)));
        }
    }

    void TearDown() override {
        files->gate.open();
        World::TearDown();
        scope.cancel_all();
    }

    std::shared_ptr<SpySource> files = std::make_shared<SpySource>();
    std::optional<Assets> assets;
};

}  // namespace hitchless::test

#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <hitchless/core/buffer.hpp>
#include <hitchless/core/future.hpp>

namespace hitchless {

class Runtime;

namespace detail {
class SaveQueue;
}
namespace platform {
class FileSystem;
}

/// Where the slots are kept: set one of the two. Trivially copyable; the text is copied at once.
struct SaveOptions {
    /// Keeps them in this user's data folder, under the game's name.
    std::string_view game{};

    /// Keeps them in this folder instead, which the first write makes.
    std::string_view folder{};
};

using SaveTime = std::chrono::sys_time<std::chrono::microseconds>;

struct SaveInfo {
    std::uint64_t size = 0;      ///< Of the game's data.
    SaveTime time{};             ///< When `write` was called, by the system's clock.
    std::uint64_t checksum = 0;  ///< Of the game's data alone, and the same on every platform.

    /// The newest copy is damaged or gone, and this is the one before it.
    bool older = false;
};

struct Save {
    Buffer data;
    SaveInfo info;
};

struct SaveSlot {
    std::string name;

    /// Or why the slot cannot be opened. From the header alone: `read` also checks the data.
    Result<SaveInfo> info;
};

/// Named saves that outlast a crash, a power cut and a full disk. See docs/saves.md.
///
/// Make it on the main thread; its calls are for any thread, and never block while the runtime
/// lives. Calls on one slot take effect in order, also between objects with one runtime and folder.
///
/// A write or a removal always runs to its end: dropping or cancelling its future does not stop it,
/// and destroying the runtime waits for it. If it fails, that is also logged.
class SaveSlots {
public:
    /// A slot's name is any text from one byte up to this many.
    static constexpr std::size_t max_name_bytes = 120;

    /// Touches no file. Wrong options fail each later call.
    SaveSlots(Runtime& runtime, SaveOptions options);

    /// Takes `data` without copying it, and frees it on a worker. Success means that the save is on
    /// the disk. A write that is still queued gives way to the next one to its slot, and then ends
    /// as that one does.
    Future<> write(std::string_view slot, std::string&& data) const;
    Future<> write(std::string_view slot, std::vector<std::byte>&& data) const;
    Future<> write(std::string_view slot, std::vector<std::uint8_t>&& data) const;
    Future<> write(std::string_view slot, std::vector<char>&& data) const;
    Future<> write(std::string_view slot, Buffer&& data) const;

    template <class Data>
        requires std::is_class_v<Data>
    Future<> write(std::string_view /*slot*/, const Data& /*data*/) const {
        static_assert(sizeof(Data) == 0,
                      "write() owns the data and never copies it: pass std::move(data), where data "
                      "is a std::string, a vector of bytes or a Buffer");
        return {};
    }

    /// The newest good copy. Only `not_found` means that there is no save: `corrupt` is for a slot
    /// with no good copy, `unsupported` for a newer format and `io` for one that cannot be read.
    [[nodiscard("dropping the future cancels the read")]]
    Future<Save> read(std::string_view slot) const;

    /// All slots, in byte order of their names.
    [[nodiscard("dropping the future cancels the listing")]]
    Future<std::vector<SaveSlot>> list() const;

    /// Deletes both copies. Succeeds if there were none.
    Future<> remove(std::string_view slot) const;

    /// The absolute path of the folder, or what is wrong with the options.
    const Result<std::string>& folder() const noexcept;

    /// For the library. `files` must outlive the runtime.
    SaveSlots(Runtime& runtime, SaveOptions options, platform::FileSystem& files);
    explicit SaveSlots(std::shared_ptr<detail::SaveQueue> queue) noexcept
        : queue_(std::move(queue)) {}

private:
    detail::SaveQueue& queue() const noexcept;

    std::shared_ptr<detail::SaveQueue> queue_;
};

}  // namespace hitchless

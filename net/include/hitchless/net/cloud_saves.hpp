#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <hitchless/core/save_slots.hpp>
#include <hitchless/net/delivery.hpp>

namespace hitchless {

namespace detail {
class Services;
}

/// How this device's copy of a save stands to the server's.
enum class SaveState : std::uint8_t {
    synced,     ///< They are the same.
    queued,     ///< This device's is newer, and waits to be uploaded.
    unchecked,  ///< The server could not be asked, and may have a newer one.
    remote,     ///< In a listing: the server's is newer, or the only one. `read` fetches it.
    conflict,   ///< In a listing: both have changed.
};

struct CloudSave {
    Buffer data;
    SaveInfo info;
    SaveState state = SaveState::synced;
};

struct CloudSlot {
    std::string name;
    Result<SaveInfo> info;  ///< Or why this device's copy cannot be opened.
    SaveState state = SaveState::synced;
};

struct CloudListing {
    std::vector<CloudSlot> slots;  ///< In byte order of their names.
    bool complete = true;          ///< False if the server could not be asked.
};

/// Two saves of which neither was made from the other.
struct SaveConflict {
    std::string slot;
    std::optional<Save> mine;  ///< Empty if this device removed the slot.
    Save theirs;
    std::string version;  ///< The server's name for `theirs`.

    /// `theirs` is not what its writer sent, and `resolve` refuses to keep it.
    bool theirs_damaged = false;
};

enum class Keep : bool { mine, theirs };

/// A save that gave way to another. It stays on this device until it is discarded.
struct LosingSave {
    std::string id;
    Result<SaveInfo> info;
};

/// Save slots that follow the player from device to device, from `Online::saves`. See
/// docs/cloud-saves.md. Main thread.
///
/// Changes go to the disk first, always run to their end, and never replace a save on the server
/// that the game has not been given. Reads are cancelled with their futures.
class CloudSaves {
public:
    /// A larger save is kept on this device, and its delivery fails.
    static constexpr std::size_t max_bytes = std::size_t{16} << 20;

    /// Takes what `SaveSlots::write` takes: a `std::string`, a vector of bytes or a `Buffer`,
    /// moved in.
    template <class Data>
    Delivery write(std::string_view slot, Data&& data) const {
        return upload_after(slot, local().write(slot, std::forward<Data>(data)));
    }

    /// The newer of this device's copy and the server's, or this device's if the server cannot be
    /// asked. Only `not_found` means that there is no save. After `conflict`, call `conflict`.
    [[nodiscard("dropping the future cancels the read")]]
    Future<CloudSave> read(std::string_view slot) const;

    /// The slots here and on the server. It fails rather than give none without the server's word.
    [[nodiscard("dropping the future cancels the listing")]]
    Future<CloudListing> list() const;

    /// Removes the slot here, and on the server unless that has a newer save, which is a conflict.
    Delivery remove(std::string_view slot) const;

    /// Both copies of a conflict that a read or an upload has found, or `not_found`. Works offline.
    [[nodiscard("dropping the future cancels the read")]]
    Future<SaveConflict> conflict(std::string_view slot) const;

    /// Keeps one copy, and puts the other among the `losers`. It fails with `conflict` if a still
    /// newer save of theirs has been found since.
    Delivery resolve(const SaveConflict& conflict, Keep keep) const;

    /// Replaces both copies with `merged`, and puts both among the `losers`.
    template <class Data>
        requires std::is_class_v<std::remove_cvref_t<Data>>
    Delivery resolve(const SaveConflict& conflict, Data&& merged) const {
        static_assert(
            std::is_same_v<Data, std::remove_cvref_t<Data>> && !std::is_trivially_copyable_v<Data>,
            "resolve() owns the data and never copies it: pass std::move(data), where "
            "data is a std::string, a vector of bytes or a Buffer");
        auto owner = std::make_shared<const std::remove_cvref_t<Data>>(std::forward<Data>(merged));
        const auto bytes = std::as_bytes(std::span(owner->data(), owner->size()));
        return merge(conflict, bytes, std::move(owner));
    }

    /// The saves of `slot` that gave way on this device, oldest first.
    [[nodiscard("dropping the future cancels the listing")]]
    Future<std::vector<LosingSave>> losers(std::string_view slot) const;

    [[nodiscard("dropping the future cancels the read")]]
    Future<Save> read_loser(std::string_view id) const;
    Future<> discard_loser(std::string_view id) const;

    /// Moves the saves of a release that had no cloud saves into this account. Await it at each
    /// start, before the first read. A slot that cannot be read stays, and gives the error.
    [[nodiscard("dropping the future stops it between two slots")]]
    Future<> adopt(const SaveSlots& old) const;

    /// The same for the saves that another account has on this device, as after a change of back
    /// end or of credentials. Its server keeps what it has.
    [[nodiscard("dropping the future stops it between two slots")]]
    Future<> adopt(const CloudSaves& old) const {
        return adopt(old.local());
    }

    /// For the library.
    explicit CloudSaves(std::shared_ptr<detail::Services> services) noexcept
        : services_(std::move(services)) {}

private:
    detail::Services& services() const noexcept;
    const SaveSlots& local() const noexcept;
    Delivery upload_after(std::string_view slot, Future<> stored) const;
    Delivery merge(const SaveConflict& conflict, std::span<const std::byte> bytes,
                   std::shared_ptr<const void> owner) const;

    std::shared_ptr<detail::Services> services_;
};

}  // namespace hitchless

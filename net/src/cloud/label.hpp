#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <hitchless/core/save_slots.hpp>

namespace hitchless::detail {

/// Tells one write of a slot from all others, and is the same on every device. Never 0.
using Fingerprint = std::uint64_t;

Fingerprint fingerprint_of(const SaveInfo& info) noexcept;

/// What is stored on the server with a save, as `SaveUpload::label`. docs/cloud-saves.md lays it
/// out.
struct SaveLabel {
    /// Any other text gives a label that is not `valid()`.
    static SaveLabel parse(std::string_view text);

    /// The label of `device`'s save that replaces the one with this label.
    SaveLabel successor(std::uint64_t device, std::uint64_t new_nonce, const SaveInfo& save) const;

    std::string text() const;
    bool valid() const noexcept { return generation != 0; }

    /// Whether this save is `save`, or is known to have been made from it.
    bool descends_from(Fingerprint save) const noexcept;

    /// Random, and shared by one device's attempts to replace one version.
    std::uint64_t nonce = 0;
    std::uint64_t generation = 0;  ///< The uploads that led to this one, with itself.
    SaveInfo info;                 ///< The time and the checksum.

    /// The last save of each device that took part in those uploads, newest first.
    std::vector<std::pair<std::uint64_t, Fingerprint>> lineage;
};

}  // namespace hitchless::detail

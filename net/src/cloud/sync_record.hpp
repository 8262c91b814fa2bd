#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cloud/label.hpp"
#include "outbox/outbox_file.hpp"

namespace hitchless::detail {

/// A save on the server, and the local copy that stands for it.
struct KnownSave {
    std::string version;  ///< Empty for none.
    std::string label;
    Fingerprint copy = 0;

    friend bool operator==(const KnownSave&, const KnownSave&) = default;
};

/// What this device knows of one slot on the server. No row says that an upload is due: it is due
/// when the slot's file is not `base.copy`, so no crash can come between the two.
///
/// The empty record is always safe. At worst it leads to a conflict.
struct SyncRecord {
    /// All three halt on a failure. A damaged row gives the empty record.
    static SyncRecord load(OutboxFile& file, const std::string& slot);
    static std::vector<std::string> slots(OutboxFile& file);
    void store(OutboxFile& file, const std::string& slot) const;

    /// Changes with each new version in `base` or `theirs`. What the server said under another
    /// revision is out of date. It is random, since a count would start again if the row were lost.
    std::uint64_t revision = 0;

    KnownSave base;      ///< What the next upload or removal replaces.
    KnownSave incoming;  ///< Becomes the base once the slot's file is its copy.
    KnownSave theirs;    ///< Of a conflict. Its copy is in the folder "theirs".

    std::uint64_t nonce = 0;  ///< Of the uploads over `base` that may have gone out.

    /// The slot's previous copy when the server last got or gave its newest. If the slot ever falls
    /// back to this one, it is older than the server's.
    Fingerprint behind = 0;

    Fingerprint damaged = 0;  ///< A file whose header is sound and whose data is not.
    bool removed = false;     ///< The game removed the slot, and the server may still have it.

    friend bool operator==(const SyncRecord&, const SyncRecord&) = default;
};

}  // namespace hitchless::detail

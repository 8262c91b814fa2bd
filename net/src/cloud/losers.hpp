#pragma once

#include <string_view>
#include <vector>

#include <hitchless/net/cloud_saves.hpp>

#include "outbox/store.hpp"

namespace hitchless::detail {

/// The saves that gave way to others. For one call of a `Store`; a failure of the disk halts.
class Losers {
public:
    explicit Losers(Disk& disk) : disk_(disk), folder_(disk.slots_in("losers")) {}

    /// Keeping a save twice leaves one copy.
    void keep(std::string_view slot, const Save& save);

    std::vector<LosingSave> of(std::string_view slot);
    Result<Save> read(std::string_view id);
    void discard(std::string_view id);

private:
    Disk& disk_;
    SlotFolder folder_;
};

}  // namespace hitchless::detail

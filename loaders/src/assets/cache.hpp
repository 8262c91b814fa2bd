#pragma once

#include <cstddef>

#include "assets/record.hpp"

namespace hitchless::detail {

/// The loaded records that no handle holds, least recently used first. Main thread.
class Cache {
public:
    explicit Cache(std::size_t limit) noexcept : limit_(limit) {}

    /// Evicts others to make room. False if `record` alone is over the limit. Its value and weight
    /// must not change until it is removed.
    bool add(Record& record) noexcept {
        remove(record);
        if (record.weight() > limit_) return false;
        while (record.weight() > limit_ - weight_) (*records_.begin()).evict();
        records_.push_back(record);
        weight_ += record.weight();
        record.kind().cached_bytes += record.value()->bytes();
        return true;
    }

    void remove(Record& record) noexcept {
        if (!record.ListNode<InCache>::linked()) return;
        record.ListNode<InCache>::unlink();
        weight_ -= record.weight();
        record.kind().cached_bytes -= record.value()->bytes();
    }

private:
    std::size_t limit_;
    std::size_t weight_ = 0;
    IntrusiveList<Record, InCache> records_;
};

}  // namespace hitchless::detail

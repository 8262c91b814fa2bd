#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <string_view>
#include <unordered_map>

#include "assets/record.hpp"

namespace hitchless::detail {

/// The newest record of each kind and path. It owns nothing.
class RecordTable {
public:
    Record* find(const Kind& kind, std::string_view path) const {
        const Key key = key_of(kind, path);
        const Shard& shard = shards_[shard_of(key)];
        const auto found = shard.find(key);
        return found != shard.end() ? found->second : nullptr;
    }

    /// No other record of its kind and path may be listed.
    void insert(Record& record) {
        const Key key = key_of(record.kind(), record.path());
        shards_[shard_of(key)].emplace(key, &record);
    }

    /// Does nothing if `record` is not listed.
    void erase(const Record& record) noexcept {
        const Key key = key_of(record.kind(), record.path());
        Shard& shard = shards_[shard_of(key)];
        const auto found = shard.find(key);
        if (found != shard.end() && found->second == &record) shard.erase(found);
    }

private:
    struct Key {
        bool operator==(const Key&) const = default;

        std::size_t hash;
        const Kind* kind;
        std::string_view path;  ///< The record's own.
    };

    struct StoredHash {
        std::size_t operator()(const Key& key) const noexcept { return key.hash; }
    };

    // Pooled for the reason given at `least_path_capacity`.
    using Shard = std::unordered_map<Key, Record*, StoredHash, std::equal_to<>,
                                     PoolAllocator<std::pair<const Key, Record*>>>;

    /// One big table would spend a whole frame's budget each time that it grew.
    static constexpr std::size_t shard_count = 64;

    static Key key_of(const Kind& kind, std::string_view path) noexcept {
        return {std::hash<std::string_view>()(path), &kind, path};
    }
    static std::size_t shard_of(const Key& key) noexcept { return key.hash % shard_count; }

    std::array<Shard, shard_count> shards_;
};

}  // namespace hitchless::detail

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <hitchless/loaders/detail/entry.hpp>

namespace hitchless::detail {

class Record;
class RecordTable;
struct Kind;

/// "The main-thread stage of `parent` asked for `child`." Listed in both.
struct Dependency : ListNode<Dependency> {
    Dependency(Record& parent_record, Record& child_record);
    ~Dependency();

    /// Passes the parent's priority down.
    void set_priority(Priority new_priority);

    Record& parent;
    Priority priority;
    Ref<Record, KeepWanted> child;
};

/// A record's place among the others. There are no cycles.
struct Relations {
    /// A longer chain is taken for a loader that never stops asking.
    static constexpr std::uint32_t max_depth = 256;

    std::list<Dependency> children;      ///< Of the attempt under way.
    std::list<Dependency> old_children;  ///< Of earlier attempts; kept only for hot reload.
    IntrusiveList<Dependency> parents;

    /// Without hot reload: the kinds and paths that its value was made from, and so may hold.
    std::vector<std::pair<std::shared_ptr<Kind>, std::string>> made_from;

    std::array<std::uint32_t, priority_count> parents_by_priority{};
    std::uint32_t depth = 0;
};

/// Why `parent` may not depend on `child`: the chain that would form a cycle, or its depth.
std::optional<Error> refuse_dependency(const Record& parent, const Record& child);

/// The same for a cycle through `made_from`, which only a reload can close. The assets in it would
/// hold each other for ever.
std::optional<Error> refuse_held_cycle(const Record& parent, const Record& child,
                                       const RecordTable& table);

/// From 0 to 1, and below 1 until `record` is done.
double progress_of(const Record& record);

}  // namespace hitchless::detail

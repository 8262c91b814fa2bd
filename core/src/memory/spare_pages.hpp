#pragma once

#include <cstddef>
#include <iterator>
#include <map>
#include <set>
#include <span>
#include <utility>

namespace hitchless::detail {

/// Runs of pages that have been touched and are now free. Neighbours merge and runs split, so
/// memory that held one size of asset serves any other.
class SparePages {
public:
    using Run = std::span<std::byte>;

    std::size_t bytes() const noexcept { return bytes_; }

    void add(Run run) {
        const auto after = by_address_.lower_bound(run.data());
        if (after != by_address_.begin()) {
            const auto before = std::prev(after);
            if (before->first + before->second == run.data()) run = joined(remove(before), run);
        }
        if (after != by_address_.end() && after->first == run.data() + run.size()) {
            run = joined(run, remove(after));
        }
        by_address_.emplace(run.data(), run.size());
        by_size_.emplace(run.size(), run.data());
        bytes_ += run.size();
    }

    /// From the shortest run that is long enough; empty if there is none.
    Run take(std::size_t size) {
        const auto fit = by_size_.lower_bound({size, nullptr});
        if (fit == by_size_.end()) return {};
        const Run run = remove(by_address_.find(fit->second));
        if (run.size() > size) add(run.subspan(size));
        return run.first(size);
    }

    /// At most `most` bytes of the shortest run, which is the least useful. Needs `bytes() > 0`.
    Run take_least_useful(std::size_t most) {
        const std::size_t shortest = by_size_.begin()->first;
        return take(shortest < most ? shortest : most);
    }

private:
    using Runs = std::map<std::byte*, std::size_t>;

    static Run joined(Run first, Run second) noexcept {
        return {first.data(), first.size() + second.size()};
    }

    Run remove(Runs::iterator entry) noexcept {
        const Run run(entry->first, entry->second);
        by_address_.erase(entry);
        by_size_.erase({run.size(), run.data()});
        bytes_ -= run.size();
        return run;
    }

    Runs by_address_;
    std::set<std::pair<std::size_t, std::byte*>> by_size_;
    std::size_t bytes_ = 0;
};

}  // namespace hitchless::detail

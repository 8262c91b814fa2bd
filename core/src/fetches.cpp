#include <cstdint>
#include <map>
#include <string>

#include <hitchless/core/fetches.hpp>

#include "reporting.hpp"

namespace hitchless {

struct Fetches::Table {
    using Key = std::pair<std::uintptr_t, std::string>;

    static Key key_of(const void* owner, std::string_view key) {
        return {reinterpret_cast<std::uintptr_t>(owner), std::string(key)};
    }

    std::map<Key, std::shared_ptr<Entry>> entries;
};

bool Fetches::Entry::take_up() noexcept {
    if (!done()) return false;
    if (taken_up) std::exchange(taken_up, nullptr)();
    return true;
}

Fetches::Fetches(std::size_t buffer_bytes) noexcept : buffer_bytes_(buffer_bytes) {}

Fetches::~Fetches() = default;

Failure Fetches::later() {
    static const Error& error = detail::lasting_error(
        ErrorCode::cancelled, "it is being fetched, and the load starts again once it has arrived");
    return fail(error);
}

bool Fetches::has(const void* owner, std::string_view key) const {
    return table_ && table_->entries.contains(Table::key_of(owner, key));
}

std::size_t Fetches::count() const noexcept {
    return table_ ? table_->entries.size() : 0;
}

void Fetches::resume(Priority priority) noexcept {
    priority_ = priority;
    // Now, since the load may take another path this time, and wait for the room that this holds.
    if (awaited_ && !awaits_anothers_) awaited_->take_up();
    awaited_.reset();
    awaits_anothers_ = false;
}

bool Fetches::wait_with(const Fetches& other) noexcept {
    if (!other.waiting() || other.awaited_->done()) return false;
    awaited_ = other.awaited_;
    awaits_anothers_ = true;
    return true;
}

void Fetches::reprioritize(Priority priority) noexcept {
    if (awaits_anothers_ || std::exchange(awaited_->priority, priority) == priority) return;
    if (awaited_->reprioritize) awaited_->reprioritize(priority);
}

void Fetches::clear() noexcept {
    awaited_.reset();
    table_.reset();
}

std::shared_ptr<Fetches::Entry>& Fetches::slot(const void* owner, std::string_view key) {
    if (!table_) table_ = std::make_unique<Table>();
    return table_->entries[Table::key_of(owner, key)];
}

}  // namespace hitchless

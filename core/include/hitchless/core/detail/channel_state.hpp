#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <hitchless/core/detail/counted.hpp>
#include <hitchless/core/detail/frame_pool.hpp>
#include <hitchless/core/detail/permits.hpp>

namespace hitchless::detail {

const Error& channel_closed_error() noexcept;

/// A channel's items. One stays here until its receiver resumes; until then the receiver holds
/// only a permit for it.
template <class T>
class ChannelState final : public Shared, public Pooled {
public:
    explicit ChannelState(std::size_t capacity) noexcept : room(capacity) {
        if (capacity == 0) misuse("a channel needs a capacity of at least 1");
    }
    ~ChannelState() override {
        while (Item* item = items_.pop_front()) delete item;
    }

    /// Needs a permit from `room`.
    template <class Value>
    void push(Value&& value) {
        items_.push_back(*new Item(std::forward<Value>(value)));
        ++size_;
        stock.give();
    }

    /// Needs a permit from `stock`.
    T pop() {
        const std::unique_ptr<Item> item(items_.pop_front());
        if (--size_ == 0 && closed_) stock.close();
        if (overdraft_ > 0) {
            --overdraft_;
        } else {
            room.give();
        }
        return std::move(item->value);
    }

    /// Undoes a `pop`. If its room has been taken since, the next to come free is kept instead.
    void put_back(T&& value) {
        items_.push_front(*new Item(std::move(value)));
        ++size_;
        if (!room.try_take()) ++overdraft_;
        stock.give();
    }

    /// Receivers wait on while items are left, since one that holds a permit may yet be cancelled.
    void close() noexcept {
        closed_ = true;
        room.close();
        if (size_ == 0) stock.close();
    }

    void abandon() noexcept {
        close();
        stock.close();
    }

    bool closed() const noexcept { return closed_; }
    std::size_t size() const noexcept { return size_; }

    Permits room;
    Permits stock{0};

private:
    struct Item final : ListNode<Item>, PooledAnyAlignment {
        explicit Item(const T& original) : value(original) {}
        explicit Item(T&& original) : value(std::move(original)) {}

        T value;
    };

    IntrusiveList<Item> items_;
    std::size_t size_ = 0;
    std::size_t overdraft_ = 0;
    bool closed_ = false;
};

}  // namespace hitchless::detail

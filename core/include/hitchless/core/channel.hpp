#pragma once

#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

#include <hitchless/core/detail/channel_state.hpp>
#include <hitchless/core/detail/fragile_temporary.hpp>
#include <hitchless/core/detail/owner.hpp>

namespace hitchless {

/// A bounded queue between tasks. Each item goes to one receiver, in the order sent. An item leaves
/// the channel only as its receiver resumes, so a receive that is cancelled takes nothing.
///
/// Destroying it closes it and wakes every waiter. Main thread only.
template <class T>
class Channel {
    static_assert(!detail::is_result<T>, "Results never nest; put this one in a struct.");
    using State = detail::ChannelState<T>;

public:
    class Send;
    class Receive;

    /// `capacity` is at least 1. Memory is taken only for the items that are held.
    explicit Channel(std::size_t capacity) : state_(new State(capacity)) {}

    /// `co_await` waits for room and gives a `Result<>`: `cancelled` if the channel is closed.
    template <class Value = T>
        requires std::is_convertible_v<Value, T>
    [[nodiscard("co_await it, or call try_send")]] detail::MarkedFor<Send, Value> send(
        Value&& item) const {
        return Send(*state_, std::forward<Value>(item));
    }

    /// `co_await` gives a `Result<T>`: `cancelled` once the channel is closed and empty.
    Receive receive() const noexcept { return Receive(*state_); }

    /// False, leaving `item` untouched, if the channel is full or closed.
    template <class Value = T>
        requires std::is_convertible_v<Value, T>
    [[nodiscard("false means that the item was not sent")]] bool try_send(Value&& item) const {
        if (closed() || !state_->room.try_take()) return false;
        state_->push(std::forward<Value>(item));
        return true;
    }

    /// Nothing if the channel is empty, or its items are promised to receivers that have woken.
    std::optional<T> try_receive() const {
        if (!state_->stock.try_take()) return std::nullopt;
        return state_->pop();
    }

    /// Fails all waiting and later sends. Items that were sent can still be received.
    void close() const noexcept { state_->close(); }

    bool closed() const noexcept { return state_->closed(); }
    std::size_t size() const noexcept { return state_->size(); }
    bool empty() const noexcept { return size() == 0; }

private:
    detail::Owner<State> state_;
};

/// Holds the item until it is sent, so a send that timed out can be awaited again.
template <class T>
class Channel<T>::Send {
public:
    Send(State& channel, T item) : channel_(&channel), item_(std::move(item)) {}
    Send(Send&&) noexcept = default;
    Send& operator=(Send&&) noexcept = default;

    class Awaiter : public detail::Permits::Claim {
    public:
        Awaiter(detail::Strand& strand, Send& send) noexcept
            : Claim(send.channel_->room, strand, "room in a channel"), send_(send) {}

        Result<> await_resume() {
            if (send_.channel_->closed()) return fail(detail::channel_closed_error());
            send_.channel_->push(std::move(*send_.item_));
            send_.item_.reset();
            use();
            return {};
        }

    private:
        Send& send_;
    };

    Awaiter awaiter(detail::Strand& strand) noexcept {
        if (!item_) detail::misuse("this item was already sent");
        return {strand, *this};
    }

private:
    detail::Ref<State> channel_;
    std::optional<T> item_;
};

template <class T>
class [[nodiscard("co_await it, or call try_receive")]] Channel<T>::Receive {
public:
    explicit Receive(State& channel) noexcept : channel_(&channel) {}

    class Awaiter : public detail::Permits::Claim {
    public:
        Awaiter(detail::Strand& strand, State& channel) noexcept
            : Claim(channel.stock, strand, "an item from a channel"), channel_(channel) {}

        Result<T> await_resume() {
            if (!use()) return fail(detail::channel_closed_error());
            return channel_.pop();
        }

    private:
        State& channel_;
    };

    Awaiter awaiter(detail::Strand& strand) const noexcept { return {strand, *channel_}; }

    /// For the library. Returns an item that reached no task to the front of the channel.
    void put_back(Result<T>&& item) const {
        if (item) channel_->put_back(std::move(*item));
    }

private:
    detail::Ref<State> channel_;
};

}  // namespace hitchless

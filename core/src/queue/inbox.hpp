#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include <hitchless/core/detail/intrusive_list.hpp>

namespace hitchless::detail {

enum class Pushed : std::uint8_t {
    queued,
    wake_consumer,  ///< Queued, and the consumer is asleep: this caller must wake it.
    refused,        ///< The inbox is closed, and the item is still the caller's.
};

/// The model checker specialises this for its own items.
template <class T>
struct InboxHead {
    using Type = std::atomic<ListNode<T>*>;
};

/// A lock-free queue for many producers and one consumer at a time, of items that are their own
/// nodes. It is a stack that the consumer takes whole, so a producer that is preempted at any
/// point hides nothing that others have pushed, and no node is ever popped alone (no ABA).
template <class T>
class Inbox {
    using Node = ListNode<T>;

public:
    /// Items taken from the inbox, newest first.
    class Batch {
    public:
        Batch() = default;
        bool empty() const noexcept { return newest_ == nullptr; }

        /// Needs `!empty()`.
        T& pop_newest() noexcept {
            Node* node = newest_;
            newest_ = node->next_;
            return static_cast<T&>(*node);
        }

        /// Empties the batch into a list, oldest first.
        IntrusiveList<T> take_in_order() noexcept {
            IntrusiveList<T> items;
            while (!empty()) items.push_front(pop_newest());
            return items;
        }

    private:
        friend Inbox;
        explicit Batch(Node* newest) noexcept : newest_(newest) {}

        Node* newest_ = nullptr;
    };

    /// Any thread. Once it has queued the item it touches neither the item nor the inbox.
    Pushed push(T& item) noexcept {
        Node& node = item;
        // Relaxed: the old head is compared and stored, never read through.
        Node* head = head_.load(std::memory_order_relaxed);
        do {
            if (head == &closed_) {
                // Acquire: pairs with `close`, since the caller now cleans up after the consumer.
                static_cast<void>(head_.load(std::memory_order_acquire));
                return Pushed::refused;
            }
            node.next_ = head == &asleep_ ? nullptr : head;
            // Release: publishes the item. Each push is a read-modify-write, so taking the newest
            // item acquires all older ones too.
        } while (!head_.compare_exchange_weak(head, &node, std::memory_order_release,
                                              std::memory_order_relaxed));
        return head == &asleep_ ? Pushed::wake_consumer : Pushed::queued;
    }

    /// Consumer, while open. Acquire: pairs with `push`.
    Batch take() noexcept { return Batch(head_.exchange(nullptr, std::memory_order_acquire)); }

    /// Consumer, while open. Relaxed: no item is read.
    bool empty() const noexcept { return head_.load(std::memory_order_relaxed) == nullptr; }

    /// Consumer. Takes what is left, and refuses all later pushes. Release: see `push`.
    Batch close() noexcept { return Batch(head_.exchange(&closed_, std::memory_order_acq_rel)); }

    /// Consumer. If the inbox is empty, marks it so that exactly one later push says to wake it.
    /// Relaxed, like `cancel_sleep`: the mark carries no data.
    bool begin_sleep() noexcept { return replace(nullptr, &asleep_); }

    /// Consumer. False if a push has taken the mark, in which case a wake-up is on its way.
    bool cancel_sleep() noexcept { return replace(&asleep_, nullptr); }

private:
    bool replace(Node* expected, Node* desired) noexcept {
        return head_.compare_exchange_strong(expected, desired, std::memory_order_relaxed);
    }

    static constexpr std::size_t cache_line = 64;

    alignas(cache_line) typename InboxHead<T>::Type head_{nullptr};
    Node asleep_;  // Only the addresses of these two are used.
    Node closed_;
};

}  // namespace hitchless::detail

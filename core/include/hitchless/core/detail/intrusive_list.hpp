#pragma once

namespace hitchless::detail {

template <class T, class Tag>
class IntrusiveList;
template <class T>
class Inbox;

/// Derive from this to be held by an `IntrusiveList`; use one `Tag` per list held at once.
/// A node leaves its list when it is destroyed.
template <class Tag>
class ListNode {
public:
    ListNode() = default;
    ListNode(const ListNode&) = delete;
    ListNode& operator=(const ListNode&) = delete;
    ~ListNode() { unlink(); }

    bool linked() const noexcept { return previous_ != nullptr; }

    void unlink() noexcept {
        if (!linked()) return;
        previous_->next_ = next_;
        next_->previous_ = previous_;
        previous_ = nullptr;
    }

private:
    template <class, class>
    friend class IntrusiveList;
    template <class>
    friend class Inbox;

    ListNode* previous_ = nullptr;
    ListNode* next_ = nullptr;
};

/// A list that owns nothing and never allocates.
template <class T, class Tag = T>
class IntrusiveList {
    using Node = ListNode<Tag>;

public:
    /// Invalid once the item it points to leaves the list.
    class Iterator {
    public:
        explicit Iterator(Node* node) noexcept : node_(node) {}
        T& operator*() const noexcept { return static_cast<T&>(*node_); }
        void operator++() noexcept { node_ = node_->next_; }
        bool operator==(const Iterator&) const = default;

    private:
        Node* node_;
    };

    IntrusiveList() noexcept { head_.previous_ = head_.next_ = &head_; }
    IntrusiveList(IntrusiveList&& other) noexcept : IntrusiveList() { append(other); }
    ~IntrusiveList() {
        while (!empty()) head_.next_->unlink();
    }

    bool empty() const noexcept { return head_.next_ == &head_; }
    Iterator begin() const noexcept { return Iterator(head_.next_); }
    Iterator end() const noexcept { return Iterator(const_cast<Node*>(&head_)); }

    /// `item` must not be in a list.
    void push_back(T& item) noexcept { insert_before(head_, item); }
    void push_front(T& item) noexcept { insert_before(*head_.next_, item); }

    /// Null when empty.
    T* pop_front() noexcept { return pop(head_.next_); }
    T* pop_back() noexcept { return pop(head_.previous_); }

    /// Moves all of `other` to the end of this list.
    void append(IntrusiveList& other) noexcept {
        if (other.empty()) return;
        other.head_.next_->previous_ = head_.previous_;
        other.head_.previous_->next_ = &head_;
        head_.previous_->next_ = other.head_.next_;
        head_.previous_ = other.head_.previous_;
        other.head_.previous_ = other.head_.next_ = &other.head_;
    }

    /// Moves all items to a new list, which stays valid while callbacks add to this one.
    IntrusiveList take_all() noexcept { return IntrusiveList(static_cast<IntrusiveList&&>(*this)); }

private:
    static void insert_before(Node& position, Node& node) noexcept {
        node.previous_ = position.previous_;
        node.next_ = &position;
        position.previous_->next_ = &node;
        position.previous_ = &node;
    }

    T* pop(Node* node) noexcept {
        if (node == &head_) return nullptr;
        node->unlink();
        return static_cast<T*>(node);
    }

    Node head_;
};

}  // namespace hitchless::detail

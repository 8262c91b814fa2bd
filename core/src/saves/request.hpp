#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <hitchless/core/detail/future_state.hpp>
#include <hitchless/core/detail/intrusive_list.hpp>

#include "saves/slot_folder.hpp"
#include "trace/span.hpp"

namespace hitchless::detail {

using SaveData = std::variant<std::string, std::vector<std::byte>, std::vector<std::uint8_t>,
                              std::vector<char>, Buffer>;

/// The producing end of a future. Unlike a `Promise`, it can be made after the runtime has gone.
template <class T = void>
using Reply = Ref<FutureState<T>>;

/// Any thread. Logs an error in a later tick or, if there is none, to standard error.
void log_later(Dispatcher& dispatcher, std::string message);

/// Another module's work on a folder of slots, in order with the calls on them. It is never
/// skipped. `refuse` is called if the folder cannot be made and locked, or if `perform` throws.
class FolderCall {
public:
    virtual ~FolderCall() = default;
    virtual void perform(SlotFolder& folder, BufferAllocator& allocator) = 0;
    virtual void refuse(const Error& error) = 0;
};

/// One call on the slots. It is made on its caller's thread, and ended on a worker by `perform` or
/// `refuse`.
class SaveRequest : public ListNode<SaveRequest> {
public:
    struct Write {
        SaveData data;
        SaveTime time;
        std::vector<Reply<>> replies;  ///< Its own, after those of the writes that it replaced.
    };
    struct Remove {
        Reply<> reply;
    };
    struct Read {
        Reply<Save> reply;
    };
    struct List {
        Reply<std::vector<SaveSlot>> reply;
    };
    using Call = std::unique_ptr<FolderCall>;
    using Action = std::variant<Write, Remove, Read, List, Call>;

    /// A listing has the empty `slot`, and so may a `Call`.
    SaveRequest(Dispatcher& dispatcher, std::string_view slot, Action action);

    const std::string& slot() const noexcept { return slot_; }
    bool is_write() const noexcept { return std::holds_alternative<Write>(action_); }
    bool makes_folder() const noexcept {
        return is_write() || std::holds_alternative<Call>(action_);
    }

    /// Whether the slot's name is valid.
    Result<> check() const;

    /// False for a read or a listing whose result would go unused.
    bool needed() const noexcept;

    /// For two writes. This one takes the other's data and replies, and leaves it the old data.
    void take_over(SaveRequest& newer);

    /// With the folder locked.
    void perform(SlotFolder& folder, BufferAllocator& allocator);

    /// `not_found` means that there is no folder, which is no failure for a listing or a removal.
    void refuse(const Error& error);

private:
    void finish(Write& write, const Result<>& result);
    void finish(Remove& remove, const Result<>& result);
    template <class T>
    void answer(const Reply<T>& reply, Result<T> result) noexcept;
    void log_failure(std::string_view verb, const Result<>& result) const;

    Dispatcher& dispatcher_;
    std::string slot_;
    Action action_;
    Span span_;
};

}  // namespace hitchless::detail

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include <hitchless/core/runtime.hpp>

#include "online/answer.hpp"
#include "outbox/halt.hpp"
#include "outbox/outbox_file.hpp"
#include "saves/request.hpp"

namespace hitchless::detail {

/// One account's files, lent to a call on a worker. No other call or process touches them
/// meanwhile.
struct Disk {
    /// The slots in another folder of the account, which this makes. Halts on a failure.
    SlotFolder slots_in(std::string_view name) const;

    void log(const Error& error) const { log_later(dispatcher, error.message()); }

    const std::string& folder;
    OutboxFile& outbox;
    SlotFolder& saves;
    BufferAllocator& allocator;
    Dispatcher& dispatcher;
};

/// Runs work on one account's files. It joins the queue of the account's save slots, and so runs in
/// order with their calls, under their lock, and before the runtime's destructor returns. Main
/// thread.
class Store {
public:
    using OnFailure = std::function<void(const Error&)>;

    template <class Function>
    using Value = ValueOf<std::invoke_result_t<Function&, Disk&>>;

    /// With an error for a folder, every call fails with it.
    Store(Runtime& runtime, Result<std::string> folder);

    const Result<std::string>& folder() const noexcept { return folder_; }
    const SaveSlots& saves() const noexcept { return saves_; }

    /// Calls `function(disk)` on a worker and destroys it there, unless the future is dropped
    /// first. No write to `slot` overtakes it. It gives `not_found` only by returning that.
    template <class Function>
    Future<Value<Function>> ask(std::string_view slot, Function function) const {
        return start(slot, std::move(function), false, {});
    }

    /// Like `ask`, but it always runs, and `on_failure` is told on the worker if it halts or cannot
    /// run.
    template <class Function>
    Future<Value<Function>> change(std::string_view slot, Function function,
                                   OnFailure on_failure = {}) const {
        return start(slot, std::move(function), true, std::move(on_failure));
    }

private:
    struct Files;

    class Call : public FolderCall {
    public:
        Call(std::shared_ptr<Files> files, bool always, OnFailure on_failure)
            : files_(std::move(files)), always_(always), on_failure_(std::move(on_failure)) {}

    private:
        void perform(SlotFolder& folder, BufferAllocator& allocator) final;
        void refuse(const Error& error) final;

        virtual bool wanted() const noexcept = 0;
        virtual void run(Disk& disk) = 0;
        virtual void answer_with(const Error& error) = 0;

        std::shared_ptr<Files> files_;
        bool always_;
        OnFailure on_failure_;
    };

    template <class Function>
    class CallOf;

    template <class Function>
    Future<Value<Function>> start(std::string_view slot, Function function, bool always,
                                  OnFailure on_failure) const {
        Answer<Value<Function>> answer(dispatcher_);
        Future<Value<Function>> future = answer.future();
        push(slot, std::make_unique<CallOf<Function>>(std::move(function), std::move(answer),
                                                      files_, always, std::move(on_failure)));
        return future;
    }

    void push(std::string_view slot, SaveRequest::Call call) const;

    std::shared_ptr<Dispatcher> dispatcher_;
    Result<std::string> folder_;
    std::shared_ptr<SaveQueue> queue_;
    SaveSlots saves_;
    std::shared_ptr<Files> files_;
};

template <class Function>
class Store::CallOf final : public Call {
public:
    CallOf(Function function, Answer<Value<Function>> answer, std::shared_ptr<Files> files,
           bool always, OnFailure on_failure)
        : Call(std::move(files), always, std::move(on_failure)),
          function_(std::move(function)),
          answer_(std::move(answer)) {}

private:
    bool wanted() const noexcept override { return answer_.wanted(); }
    void answer_with(const Error& error) override { answer_.set(fail(error)); }

    void run(Disk& disk) override {
        if constexpr (std::is_void_v<std::invoke_result_t<Function&, Disk&>>) {
            function_(disk);
            answer_.set({});
        } else {
            answer_.set(function_(disk));
        }
    }

    Function function_;
    Answer<Value<Function>> answer_;
};

}  // namespace hitchless::detail

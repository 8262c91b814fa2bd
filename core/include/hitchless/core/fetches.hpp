#pragma once

#include <coroutine>
#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

#include <hitchless/core/future.hpp>
#include <hitchless/core/priority.hpp>

namespace hitchless {

/// Slow work that a source has started. The future is dropped once the load no longer wants it.
template <class T>
struct Fetch {
    Future<T> future;

    /// Told when the load's priority changes. Runs on the main thread, and must not block.
    std::function<void(Priority)> reprioritize{};

    /// Told, on a worker, when the load goes on with the result: time to fetch more for others.
    std::function<void()> taken_up{};
};

/// How a `Source` waits without holding a worker. It asks here for a result; if that has not
/// arrived it returns `Fetches::later()`, and is called again, from the top, once it has:
///
///     const Result<Buffer>* bytes = fetches.get<Buffer>(this, path, [&] { return start(path); });
///     if (bytes == nullptr) return Fetches::later();
///
/// One of these serves one load, or one try at opening. Use it only during the call that gave it.
class Fetches {
public:
    /// The result of the `Future<T>` or `Fetch<T>` that `start()` gave when this load first asked
    /// for `key` of `owner`, or null until that is done. It lasts until the load has been decoded.
    /// A load waits for one thing at a time: after one null, nothing more starts in that call.
    template <class T, class Start>
    const Result<T>* get(const void* owner, std::string_view key, Start&& start) {
        if (waiting()) return nullptr;
        std::shared_ptr<Entry>& entry = slot(owner, key);
        if (!entry) entry = std::make_shared<EntryOf<T>>(Fetch<T>{start()}, priority_);
        if (entry->take_up()) return &static_cast<EntryOf<T>&>(*entry).future.result();
        awaited_ = entry;
        return nullptr;
    }

    /// What to return when `get` gives null.
    static Failure later();

    /// Whether `get` has been asked for this already.
    bool has(const void* owner, std::string_view key) const;

    /// How many things it has been asked for.
    std::size_t count() const noexcept;

    Priority priority() const noexcept { return priority_; }

    /// The most that a source should hold of what it has fetched and no load has taken up.
    std::size_t buffer_bytes() const noexcept { return buffer_bytes_; }

    // The rest is for the library.

    explicit Fetches(std::size_t buffer_bytes) noexcept;
    ~Fetches();

    /// Before each call of a source.
    void resume(Priority priority) noexcept;
    bool waiting() const noexcept { return awaited_ != nullptr; }

    /// Waits for what `other` does. False if that has arrived, or there is no such thing.
    bool wait_with(const Fetches& other) noexcept;

    /// Main thread, while it is waiting.
    void reprioritize(Priority priority) noexcept;
    void clear() noexcept;

    /// `co_await` lasts until what it is waiting for has arrived.
    struct Awaiter;
    Awaiter awaiter(detail::Strand& strand) const noexcept;

private:
    struct Entry {
        virtual ~Entry() = default;
        virtual bool done() const noexcept = 0;
        virtual void suspend(detail::Strand& strand) const noexcept = 0;

        /// False unless it is done.
        bool take_up() noexcept;

        std::function<void(Priority)> reprioritize;
        std::function<void()> taken_up;
        Priority priority = Priority::normal;
    };

    template <class T>
    struct EntryOf final : Entry {
        EntryOf(Fetch<T> fetch, Priority first) : future(std::move(fetch.future)) {
            reprioritize = std::move(fetch.reprioritize);
            taken_up = std::move(fetch.taken_up);
            priority = first;
        }
        bool done() const noexcept override { return future.done(); }
        void suspend(detail::Strand& strand) const noexcept override {
            future.awaiter(strand).await_suspend({});
        }

        Future<T> future;
    };

    struct Table;

    std::shared_ptr<Entry>& slot(const void* owner, std::string_view key);

    std::unique_ptr<Table> table_;  ///< Null until the first fetch, so local loads pay nothing.
    std::shared_ptr<Entry> awaited_;
    std::size_t buffer_bytes_;
    Priority priority_ = Priority::normal;
    bool awaits_anothers_ = false;
};

struct Fetches::Awaiter {
    bool await_ready() const noexcept { return entry.done(); }
    void await_suspend(std::coroutine_handle<> /*task*/) const noexcept { entry.suspend(strand); }
    void await_resume() const noexcept {}

    const Entry& entry;
    detail::Strand& strand;
};

inline Fetches::Awaiter Fetches::awaiter(detail::Strand& strand) const noexcept {
    return {*awaited_, strand};
}

}  // namespace hitchless

#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>

#include <hitchless/core/buffer.hpp>
#include <hitchless/core/detail/dispatch.hpp>

#include "memory/size_classes.hpp"
#include "queue/inbox.hpp"

namespace hitchless::detail {

/// Recycles buffers, because the first touch of fresh memory costs more than most decoding.
/// Workers allocate under a lock. Any thread gives back without one, and what is spare beyond the
/// limit is freed by a job, longest unused first. Spares of the wrong size make way for fresh
/// memory, so that keeping them hardly raises the program's peak.
class BufferPool final : public BufferAllocator,
                         public Buffer::Owner,
                         public std::enable_shared_from_this<BufferPool>,
                         Job {
public:
    BufferPool(std::shared_ptr<Dispatcher> dispatcher, std::size_t spare_limit);

    Result<Buffer> allocate(std::size_t size) override;
    void take_back(std::byte* memory, std::size_t size) noexcept override;

    /// After the workers have gone: frees all spares, and from now on whatever comes back.
    void close() noexcept;

private:
    struct ByAge;

    /// Written over the start of a block while it is spare.
    struct Spare : ListNode<Spare>, ListNode<ByAge> {
        explicit Spare(std::size_t block_size) noexcept : size(block_size) {}
        std::size_t size;
    };

    static constexpr std::size_t largest_block = std::size_t{1} << (sizeof(std::size_t) * 8 - 2);

    void run_on_worker() noexcept override;
    void abandon_on_worker() noexcept override;

    void shelve(Inbox<Spare>::Batch returned) noexcept;
    std::span<std::byte> reclaim(Spare& spare) noexcept;
    std::span<std::byte> take_spare(std::size_t size);
    std::size_t count_fresh(std::size_t fresh_bytes);
    void forget(std::size_t fresh_bytes);
    void trim_to(std::size_t spare_bytes);
    std::byte* take_excess(std::size_t spare_bytes);

    std::shared_ptr<Dispatcher> dispatcher_;
    std::size_t spare_limit_;
    // Sequentially consistent: a trim that is ending and a return that is beginning each change
    // one of these and then read the other, and must not both miss.
    std::atomic<std::size_t> spare_bytes_{0};
    std::atomic<bool> trim_queued_{false};
    Inbox<Spare> returned_;

    std::mutex mutex_;             // Never taken by the main thread while workers live.
    std::size_t owned_bytes_ = 0;  ///< In use or spare.
    std::size_t peak_in_use_ = 0;
    std::array<IntrusiveList<Spare>, size_class_of(largest_block) + 1> by_size_;
    IntrusiveList<Spare, ByAge> by_age_;
};

}  // namespace hitchless::detail

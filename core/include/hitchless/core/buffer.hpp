#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include <hitchless/core/error.hpp>

namespace hitchless {

/// Owns a run of bytes, aligned to 64. It may be destroyed on any thread and at any time, also
/// after its runtime. A runtime's buffers go back to it without a lock and are freed on a worker.
class Buffer {
public:
    static constexpr std::size_t alignment = 64;

    /// Takes back the memory of the buffers that it was given to.
    class Owner {
    public:
        virtual void take_back(std::byte* memory, std::size_t size) noexcept = 0;

    protected:
        ~Owner() = default;
    };

    Buffer() = default;
    Buffer(std::span<std::byte> memory, std::shared_ptr<Owner> owner) noexcept;

    Buffer(Buffer&& other) noexcept { swap(other); }
    Buffer& operator=(Buffer&& other) noexcept {
        Buffer(std::move(other)).swap(*this);
        return *this;
    }
    ~Buffer() {
        if (owner_) owner_->take_back(data_, memory_size_);
    }

    std::byte* data() noexcept { return data_; }
    const std::byte* data() const noexcept { return data_; }
    std::size_t size() const noexcept { return size_; }
    bool empty() const noexcept { return size_ == 0; }

    /// The memory that it occupies, which may be more than `size()`.
    std::size_t memory_size() const noexcept { return memory_size_; }

    // Templates only so that a file that does not call them does not pay to compile `std::span`.
    template <std::same_as<std::byte> Byte = std::byte>
    std::span<Byte> bytes() noexcept {
        return std::span<Byte>(data_, size_);
    }
    template <std::same_as<std::byte> Byte = std::byte>
    std::span<const Byte> bytes() const noexcept {
        return std::span<const Byte>(data_, size_);
    }

    std::string_view text() const noexcept {
        return {reinterpret_cast<const char*>(data()), size_};
    }

    /// Keeps at most the first `size` bytes. Frees nothing.
    void truncate(std::size_t size) noexcept { size_ = size < size_ ? size : size_; }

private:
    void swap(Buffer& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(memory_size_, other.memory_size_);
        std::swap(size_, other.size_);
        owner_.swap(other.owner_);
    }

    std::byte* data_ = nullptr;
    std::size_t memory_size_ = 0;
    std::size_t size_ = 0;
    std::shared_ptr<Owner> owner_;
};

/// Where readers and decoders get their memory.
class BufferAllocator {
public:
    /// `size` uninitialised bytes, or `too_large` when memory has run out.
    virtual Result<Buffer> allocate(std::size_t size) = 0;

protected:
    ~BufferAllocator() = default;
};

/// Memory for a file of `size` bytes, or `too_large` if that is over `max_bytes`.
Result<Buffer> allocate_for_file(std::uint64_t size, std::size_t max_bytes,
                                 BufferAllocator& allocator);

/// Allocates from the heap and reuses nothing. For any thread.
BufferAllocator& heap_allocator() noexcept;

}  // namespace hitchless

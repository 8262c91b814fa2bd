#pragma once

#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include <hitchless/core/runtime.hpp>

#include "memory/buffer_pool.hpp"
#include "pool/pool.hpp"
#include "runner/runner.hpp"

namespace hitchless::detail {

class SaveQueue;

struct RuntimeParts {
    RuntimeParts(const std::shared_ptr<Dispatcher>& dispatcher, const RuntimeOptions& options)
        : runner(*dispatcher, options),
          buffers(std::make_shared<BufferPool>(dispatcher, options.spare_buffer_bytes,
                                               options.allocator)),
          pool(std::in_place, *dispatcher, options.workers, options.worker_priority),
          network(pool->network()),
          workers(pool->workers()) {}

    Runner runner;
    std::shared_ptr<BufferPool> buffers;
    std::optional<Pool> pool;  ///< Empty only while the runtime is being destroyed.
    asio::io_context& network;
    unsigned workers;
    /// By folder. Main thread.
    std::unordered_map<std::string, std::weak_ptr<SaveQueue>> save_queues;
};

}  // namespace hitchless::detail

#include <hitchless/loaders/detail/box.hpp>

namespace hitchless::detail {

Box::~Box() {
    if (!tally_) return;
    tally_->count.fetch_sub(1, std::memory_order_relaxed);
    tally_->bytes.fetch_sub(bytes_, std::memory_order_relaxed);
}

Ref<Box> Box::share(std::unique_ptr<Box> box, Home home, std::size_t estimate,
                    std::shared_ptr<Dispatcher> dispatcher, std::shared_ptr<Tally> tally) {
    box->bytes_ = box->measure().value_or(estimate);
    box->home_ = home;
    // Freeing comes before loading, so that loads find the memory to reuse.
    box->frees_memory = true;
    box->main_priority = Priority::high;
    box->dispatcher_ = std::move(dispatcher);
    if (tally) {
        tally->count.fetch_add(1, std::memory_order_relaxed);
        tally->bytes.fetch_add(box->bytes_, std::memory_order_relaxed);
        box->tally_ = std::move(tally);
    }
    return Ref<Box>(box.release());
}

void Box::drop_now(Ref<Box> box) noexcept {
    if (!box) return;
    Box* held = box.get();
    held->retain();
    box = {};
    if (held->references_.remove()) delete held;
}

void Box::release() noexcept {
    if (!references_.remove()) return;
    // Once queued, the box may be deleted before the call returns.
    const std::shared_ptr<Dispatcher> dispatcher = std::move(dispatcher_);
    if (home_ == Home::main_thread) {
        deliver(*dispatcher, *this);
    } else {
        submit(*dispatcher, *this);
    }
}

}  // namespace hitchless::detail

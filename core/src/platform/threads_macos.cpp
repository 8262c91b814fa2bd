#include <new>

#include <dispatch/dispatch.h>
#include <pthread.h>
#include <pthread/qos.h>

#include "platform/threads.hpp"

namespace hitchless::platform {

void name_this_thread(const char* name) noexcept {
    pthread_setname_np(name);
}

void lower_this_threads_priority() noexcept {
    // The class for work that shows a progress bar. The one below it may be put off for minutes.
    pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0);
}

/// macOS has no unnamed POSIX semaphores.
struct Semaphore::Native {
    dispatch_semaphore_t semaphore = dispatch_semaphore_create(0);
};

Semaphore::Semaphore() : native_(std::make_unique<Native>()) {
    if (native_->semaphore == nullptr) throw std::bad_alloc();
}

Semaphore::~Semaphore() {
    dispatch_release(native_->semaphore);
}

void Semaphore::post() noexcept {
    dispatch_semaphore_signal(native_->semaphore);
}

void Semaphore::wait() noexcept {
    dispatch_semaphore_wait(native_->semaphore, DISPATCH_TIME_FOREVER);
}

bool Semaphore::wait_for(Duration timeout) noexcept {
    const dispatch_time_t deadline = dispatch_time(DISPATCH_TIME_NOW, timeout.count());
    return dispatch_semaphore_wait(native_->semaphore, deadline) == 0;
}

}  // namespace hitchless::platform

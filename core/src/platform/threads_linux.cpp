#include <algorithm>
#include <cerrno>
#include <ctime>

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "platform/threads.hpp"

namespace hitchless::platform {

void name_this_thread(const char* name) noexcept {
    prctl(PR_SET_NAME, name);
}

void lower_this_threads_priority() noexcept {
    // A batch thread never preempts on waking. This also sheds a real-time policy inherited from
    // the main thread. A sandbox may refuse either call, which costs smoothness only.
    const sched_param parameters{};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &parameters);
    // About a tenth of a contended core. Lower saves a few more frames, but starves loads.
    constexpr int nicer_by = 10;
    const auto thread = static_cast<id_t>(gettid());
    setpriority(PRIO_PROCESS, thread, std::max(getpriority(PRIO_PROCESS, thread), 0) + nicer_by);
}

struct Semaphore::Native {
    sem_t semaphore{};
};

Semaphore::Semaphore() : native_(std::make_unique<Native>()) {
    sem_init(&native_->semaphore, 0, 0);
}

Semaphore::~Semaphore() {
    sem_destroy(&native_->semaphore);
}

void Semaphore::post() noexcept {
    sem_post(&native_->semaphore);
}

void Semaphore::wait() noexcept {
    while (sem_wait(&native_->semaphore) != 0 && errno == EINTR) continue;
}

bool Semaphore::wait_for(Duration timeout) noexcept {
    using namespace std::chrono;
    const Duration end = detail::saturating_add(steady_clock::now().time_since_epoch(), timeout);
    const timespec deadline{.tv_sec = end / 1s, .tv_nsec = (end % 1s).count()};
    while (sem_clockwait(&native_->semaphore, CLOCK_MONOTONIC, &deadline) != 0) {
        if (errno != EINTR) return false;
    }
    // ThreadSanitizer does not know sem_clockwait, so the token is taken again in a way it does.
    post();
    wait();
    return true;
}

}  // namespace hitchless::platform

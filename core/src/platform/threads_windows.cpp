#include <array>
#include <bit>
#include <new>

#include "platform/per_thread.hpp"
#include "platform/threads.hpp"
#include "platform/win32.hpp"

namespace hitchless::platform {
namespace {

/// Signalled after `time`, to about half a millisecond. A plain timeout would be rounded up to the
/// clock's tick of 15.6 ms, which is a whole frame. Null before Windows 10 version 1803.
Handle precise_timer(Duration time) noexcept {
    constexpr DWORD high_resolution = 0x2;  // MinGW lacks CREATE_WAITABLE_TIMER_HIGH_RESOLUTION.
    Handle timer(CreateWaitableTimerExW(nullptr, nullptr, high_resolution,
                                        SYNCHRONIZE | TIMER_MODIFY_STATE));
    LARGE_INTEGER due{};
    due.QuadPart = -(time.count() / 100 + 1);  // Negative means from now, in units of 100 ns.
    if (timer && SetWaitableTimer(timer.get(), &due, 0, nullptr, nullptr, FALSE) == FALSE)
        return {};
    return timer;
}

DWORD whole_milliseconds(Duration time) noexcept {
    using std::chrono::milliseconds;
    const Duration longest = milliseconds(INFINITE - 1);
    return static_cast<DWORD>(std::chrono::ceil<milliseconds>(std::min(time, longest)).count());
}

}  // namespace

void name_this_thread(const char* name) noexcept {
    // Looked up, because Windows 10 version 1607 does not let it be linked.
    using SetDescription = HRESULT(WINAPI*)(HANDLE, PCWSTR);
    const FARPROC found =
        GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "SetThreadDescription");
    std::array<wchar_t, 16> wide{};
    for (std::size_t at = 0; at + 1 < wide.size() && name[at] != 0; ++at) {
        wide[at] = static_cast<unsigned char>(name[at]);
    }
    if (found != nullptr) std::bit_cast<SetDescription>(found)(GetCurrentThread(), wide.data());
}

void lower_this_threads_priority() noexcept {
    // Not background mode, which would also put this thread's reads behind every other program's.
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
    // The boost that ends each read or wait would lift it level with the main thread again.
    SetThreadPriorityBoost(GetCurrentThread(), TRUE);
}

void sleep_for(Duration time) noexcept {
    if (time <= Duration::zero()) return;
    const Handle timer = precise_timer(time);
    if (!timer) return Sleep(whole_milliseconds(time));
    WaitForSingleObject(timer.get(), INFINITE);
}

struct Semaphore::Native {
    Handle semaphore{CreateSemaphoreW(nullptr, 0, MAXLONG, nullptr)};
};

Semaphore::Semaphore() : native_(std::make_unique<Native>()) {
    if (!native_->semaphore) throw_last_error("CreateSemaphore");
}

Semaphore::~Semaphore() = default;

void Semaphore::post() noexcept {
    ReleaseSemaphore(native_->semaphore.get(), 1, nullptr);
}

void Semaphore::wait() noexcept {
    WaitForSingleObject(native_->semaphore.get(), INFINITE);
}

bool Semaphore::wait_for(Duration timeout) noexcept {
    timeout = std::max(timeout, Duration::zero());
    const Handle timer = timeout > Duration::zero() ? precise_timer(timeout) : nullptr;
    const std::array handles{native_->semaphore.get(), timer.get()};
    // If both are signalled, the first is the one that counts.
    return WaitForMultipleObjects(timer ? 2 : 1, handles.data(), FALSE,
                                  timer ? INFINITE : whole_milliseconds(timeout)) == WAIT_OBJECT_0;
}

ThreadSlot::ThreadSlot(void(__stdcall* release)(void*)) noexcept : index_(FlsAlloc(release)) {
    // Any thread may call `release` as it ends, so the DLL that holds it must stay loaded.
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       std::bit_cast<const wchar_t*>(release), &module);
}

void* ThreadSlot::get() const noexcept {
    return FlsGetValue(index_);
}

void ThreadSlot::set(void* value) const {
    if (FlsSetValue(index_, value) == FALSE) throw std::bad_alloc();
}

}  // namespace hitchless::platform

#include <new>

#include <hitchless/core/detail/guarded.hpp>

namespace hitchless::detail {

Error error_from(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(exception);
    } catch (const std::bad_alloc&) {
        return {ErrorCode::too_large, "out of memory"};
    } catch (const std::exception& thrown) {
        return {ErrorCode::exception, thrown.what()};
    } catch (...) {
        return Error(ErrorCode::exception);
    }
}

std::exception_ptr exception_from(CallRef call) noexcept {
    try {
        call();
        return nullptr;
    } catch (...) {
        return std::current_exception();
    }
}

}  // namespace hitchless::detail

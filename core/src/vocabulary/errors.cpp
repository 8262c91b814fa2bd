// Made once and never destroyed, so that failing allocates nothing and works during exit.
#include <hitchless/core/detail/channel_state.hpp>
#include <hitchless/core/when_any.hpp>

namespace hitchless::detail {

const Error& empty_race_error() noexcept {
    static const Error& error = *new Error(
        ErrorCode::invalid_argument, "when_any was given an empty range, so nothing could win");
    return error;
}

const Error& channel_closed_error() noexcept {
    static const Error& error = *new Error(ErrorCode::cancelled, "the channel is closed");
    return error;
}

}  // namespace hitchless::detail

#include <hitchless/core/detail/channel_state.hpp>
#include <hitchless/core/when_any.hpp>

#include "reporting.hpp"

namespace hitchless::detail {

const Error& empty_race_error() noexcept {
    static const Error& error = lasting_error(
        ErrorCode::invalid_argument, "when_any was given an empty range, so nothing could win");
    return error;
}

const Error& channel_closed_error() noexcept {
    static const Error& error = lasting_error(ErrorCode::cancelled, "the channel is closed");
    return error;
}

}  // namespace hitchless::detail

#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <hitchless/net/backend.hpp>

namespace hitchless {

/// A name and a value for `Online::track`. It borrows its text, and writes a number as text.
class EventProperty {
public:
    EventProperty(std::string_view name, std::string_view text) noexcept
        : name_(name), text_(text) {}

    template <class Number>
        requires std::is_arithmetic_v<Number>
    EventProperty(std::string_view name, Number number) noexcept : name_(name) {
        if constexpr (std::same_as<Number, bool>) {
            text_ = number ? "true" : "false";
        } else if constexpr (std::same_as<Number, float>) {
            print(number);
        } else if constexpr (std::floating_point<Number>) {
            print(static_cast<double>(number));
        } else if constexpr (std::is_signed_v<Number>) {
            print(std::int64_t{number});
        } else {
            print(std::uint64_t{number});
        }
    }

    std::string_view name() const noexcept { return name_; }
    std::string_view value() const noexcept {
        return digit_count_ > 0 ? std::string_view(digits_.data(), digit_count_) : text_;
    }

private:
    void print(float number) noexcept;
    void print(double number) noexcept;
    void print(std::int64_t number) noexcept;
    void print(std::uint64_t number) noexcept;

    std::string_view name_;
    std::string_view text_;
    std::array<char, 24> digits_{};  // The longest that a double needs.
    std::size_t digit_count_ = 0;
};

/// Takes analytics events in the back end's place. Each method is as `Backend`'s of that name, and
/// needs no sign-in.
class EventSink {
public:
    virtual ~EventSink() = default;

    virtual std::string name() const = 0;
    virtual std::size_t max_events() const = 0;
    virtual Task<Result<>> send_events(std::vector<AnalyticsEvent> events) = 0;
};

}  // namespace hitchless

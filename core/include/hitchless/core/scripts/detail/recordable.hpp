#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <type_traits>

#include <hitchless/core/scripts/detail/playhead.hpp>

/// Which values a script can record, and how.
namespace hitchless::detail {

static_assert(std::endian::native == std::endian::little, "Answers are stored little-endian.");

template <class T>
using BytesOf = std::array<std::byte, sizeof(T)>;

/// Bytes that mean the same in another process. `bit_cast` is a constant expression only for types
/// that hold no pointer, reference or union at any depth.
template <class T>
concept PlainData = requires { sizeof(T); } && std::is_trivially_copyable_v<T> && requires {
    typename std::bool_constant<(static_cast<void>(std::bit_cast<T>(BytesOf<T>{})), true)>;
};

/// `shape` tells types apart in the fingerprint. `recall` gives nothing if the record has run out.
template <class T>
struct Recording;

template <class T>
concept Recordable = requires { Recording<T>::shape; };

template <PlainData T>
struct Recording<T> {
    static constexpr std::uint64_t shape = mixed(sizeof(T), std::is_same_v<T, bool>       ? 1
                                                            : std::is_floating_point_v<T> ? 2
                                                            : std::is_scalar_v<T>         ? 3
                                                                                          : 4);

    static void record(Playhead& playhead, const T& value) {
        if constexpr (!std::is_empty_v<T>) playhead.record(std::as_bytes(std::span(&value, 1)));
    }

    static std::optional<T> recall(Playhead& playhead) noexcept {
        BytesOf<T> bytes{};
        if (!std::is_empty_v<T> && !playhead.recall(bytes)) return std::nullopt;
        if (std::is_same_v<T, bool> && bytes[0] > std::byte{1}) return std::nullopt;
        return std::bit_cast<T>(bytes);
    }
};

template <>
struct Recording<std::string> {
    static constexpr std::uint64_t shape = 5;

    static void record(Playhead& playhead, const std::string& text);
    static std::optional<std::string> recall(Playhead& playhead);
};

template <Recordable T>
    requires(!PlainData<std::optional<T>>)
struct Recording<std::optional<T>> {
    static constexpr std::uint64_t shape = mixed(Recording<T>::shape, 6);

    static void record(Playhead& playhead, const std::optional<T>& value) {
        playhead.record(value ? std::byte{1} : std::byte{0});
        if (value) Recording<T>::record(playhead, *value);
    }

    static std::optional<std::optional<T>> recall(Playhead& playhead) {
        std::byte flag{};
        if (!playhead.recall(flag) || flag > std::byte{1}) return std::nullopt;
        const bool present = flag == std::byte{1};
        std::optional<T> value = present ? Recording<T>::recall(playhead) : std::nullopt;
        if (present != value.has_value()) return std::nullopt;
        return std::optional<std::optional<T>>(std::in_place, std::move(value));
    }
};

template <class T>
constexpr std::uint64_t shape_of() noexcept {
    static_assert(Recordable<T>,
                  "A script can record only what means the same in another process: numbers, "
                  "enums, structs of those, std::string and std::optional. Give an id or an index "
                  "instead of a pointer.");
    if constexpr (Recordable<T>) return Recording<T>::shape;
    return 0;
}

template <class T>
void record_answer(Playhead& playhead, StepTag tag, const T& answer) {
    playhead.record(check_byte(tag));
    Recording<T>::record(playhead, answer);
}

/// Nothing if the next answer in the record is not this step's.
template <class T>
std::optional<T> recall_answer(Playhead& playhead, StepTag tag) {
    std::byte saved{};
    if (!playhead.recall(saved) || saved != check_byte(tag)) return std::nullopt;
    return Recording<T>::recall(playhead);
}

}  // namespace hitchless::detail

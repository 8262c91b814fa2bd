#include "scripts/snapshot_format.hpp"

#include <string>

#include "bytes/checksum.hpp"

namespace hitchless {
namespace detail {
namespace {

using Phase = SavedMachine::Phase;

constexpr std::uint16_t magic = 'H' | 'S' << 8;
constexpr std::uint8_t version = 1;
constexpr std::size_t usual_overhead = 48;

std::uint32_t short_checksum(std::span<const std::byte> bytes) noexcept {
    return static_cast<std::uint32_t>(checksum(bytes));
}

/// Reads a checksum of all of `bytes` that `reader` has passed.
bool intact_so_far(ByteReader& reader, std::span<const std::byte> bytes) noexcept {
    const std::uint32_t expected = short_checksum(bytes.first(bytes.size() - reader.rest().size()));
    return reader.fixed<std::uint32_t>() == expected && !reader.failed();
}

Failure damaged() {
    return fail(ErrorCode::corrupt, "the script snapshot is damaged or cut short");
}

Result<std::string_view> read_header(ByteReader& reader, std::span<const std::byte> bytes) {
    if (reader.fixed<std::uint16_t>() != magic) {
        return fail(ErrorCode::corrupt, "this is not a script snapshot, or its start is damaged");
    }
    const auto saved_version = reader.fixed<std::uint8_t>();
    const std::string_view state = reader.text();
    if (!intact_so_far(reader, bytes)) return damaged();
    if (saved_version != version) {
        return fail(ErrorCode::unsupported,
                    "the script snapshot has format version " + std::to_string(saved_version) +
                        ", and this build reads version " + std::to_string(version));
    }
    return state;
}

}  // namespace

Snapshot encode_snapshot(const SavedMachine& saved, const AnswerLog& answers) {
    Snapshot bytes;
    bytes.reserve(usual_overhead + saved.state.size() + answers.stored_size());
    ByteWriter writer(bytes);
    writer.fixed(magic);
    writer.fixed(version);
    writer.text(saved.state);
    writer.fixed(short_checksum(bytes));

    writer.fixed(static_cast<std::uint8_t>(saved.phase));
    writer.varint(static_cast<std::uint64_t>(saved.amount));
    if (saved.phase == Phase::entering) writer.text(saved.leaving);
    if (saved.phase == Phase::waiting) {
        writer.varint(saved.steps);
        writer.fixed(saved.fingerprint);
        answers.save(writer);
    }
    writer.fixed(short_checksum(bytes));
    return bytes;
}

Result<SavedMachine> decode_snapshot(std::span<const std::byte> bytes, AnswerLog& answers) {
    ByteReader reader(bytes);
    const Result<std::string_view> state = read_header(reader, bytes);
    if (!state) return fail(state.error());

    SavedMachine saved{*state, static_cast<Phase>(reader.fixed<std::uint8_t>())};
    saved.amount = static_cast<std::int64_t>(reader.varint());
    if (saved.phase == Phase::entering) saved.leaving = reader.text();
    if (saved.phase == Phase::waiting) {
        saved.steps = reader.varint();
        saved.fingerprint = reader.fixed<std::uint64_t>();
        answers.load(reader);
        if (saved.steps == 0) reader.fail();
    }
    if (saved.phase > Phase::waiting || saved.amount < 0) reader.fail();
    if (!intact_so_far(reader, bytes) || !reader.rest().empty()) return damaged();
    return saved;
}

}  // namespace detail

Result<std::string_view> saved_state(std::span<const std::byte> snapshot) {
    detail::ByteReader reader(snapshot);
    return detail::read_header(reader, snapshot);
}

}  // namespace hitchless

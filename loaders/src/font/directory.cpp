#include "font/directory.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace hitchless::detail::font {
namespace {

using namespace std::string_view_literals;

/// Damage anywhere else cannot change a bake.
constexpr std::string_view used_tags[] = {"CFF ", "CFF2", "GPOS", "OS/2", "cmap", "glyf",
                                          "head", "hhea", "hmtx", "kern", "loca", "maxp"};

constexpr std::size_t table_record_size = 16;

struct Record {
    std::string_view tag;
    std::uint32_t checksum;
    Table table;
    Table padded;  ///< With the bytes up to a multiple of four.
};

std::uint32_t sum_of(Bytes bytes) {
    std::uint32_t sum = 0;
    std::size_t index = 0;
    for (; index + 4 <= bytes.size(); index += 4) {
        const std::uint8_t* word = bytes.data() + index;
        sum += std::uint32_t{word[0]} << 24 | std::uint32_t{word[1]} << 16 |
               std::uint32_t{word[2]} << 8 | word[3];
    }
    for (; index < bytes.size(); ++index)
        sum += std::uint32_t{bytes[index]} << (24 - index % 4 * 8);
    return sum;
}

/// Tools differ in whether they count the padding, and the whole file's checksum inside `head`.
bool checksum_holds(const Record& record) {
    const std::uint32_t sum = sum_of(record.table.bytes());
    return record.checksum == sum ||
           (record.tag == "head" && record.checksum == sum - record.table.u32(8)) ||
           record.checksum == sum_of(record.padded.bytes());
}

const Record* find(const std::vector<Record>& records, std::string_view tag) {
    const auto found = std::ranges::find(records, tag, &Record::tag);
    return found != records.end() ? &*found : nullptr;
}

Result<Table> directory_of(Table file, int face) {
    const std::string_view signature = file.tag(0);
    if (signature == "wOFF" || signature == "wOF2") return unsupported("WOFF");
    const bool collection = signature == "ttcf";
    if (collection && !file.holds(12, std::uint64_t{4} * file.u32(8))) return truncated();
    const std::uint32_t faces = collection ? file.u32(8) : 1;
    if (face < 0 || std::cmp_greater_equal(face, faces)) {
        return fail(ErrorCode::invalid_argument, "FontOptions::face is " + std::to_string(face) +
                                                     ", but the number of fonts in the file is " +
                                                     std::to_string(faces));
    }
    const Table directory =
        collection ? file.from(file.u32(12 + 4 * static_cast<std::size_t>(face))) : file;
    const std::string_view kind = directory.tag(0);
    if (kind != "\0\1\0\0"sv && kind != "OTTO" && kind != "true") {
        if (collection) return corrupt("the collection's index is damaged");
        return fail(ErrorCode::unsupported, "not a TrueType or OpenType font");
    }
    if (!directory.holds(12, directory.u16(4) * table_record_size)) return truncated();
    return directory;
}

Result<std::vector<Record>> used_records(Table file, Table directory) {
    std::vector<Record> records;
    for (std::size_t index = 0; index < directory.u16(4); ++index) {
        const Table entry = directory.from(12 + index * table_record_size);
        const std::string_view tag = entry.tag(0);
        const std::size_t size = entry.u32(12);
        if (size == 0) continue;
        if (!file.holds(entry.u32(8), size)) return truncated();
        if (std::ranges::count(used_tags, tag) == 0) continue;
        if (find(records, tag) != nullptr) {
            return corrupt("there are two '" + std::string(tag) + "' tables");
        }
        const Bytes rest = file.from(entry.u32(8)).bytes();
        const Table padded(rest.first(std::min((size + 3) / 4 * 4, rest.size())));
        records.push_back({tag, entry.u32(4), Table(rest.first(size)), padded});
    }
    return records;
}

/// How far the sum of the whole file is from what its writer should have made it.
std::uint32_t whole_file_error(Table file) {
    return sum_of(file.bytes()) - 0xb1b0'afba;
}

Result<> verify(Table file, const std::vector<Record>& records) {
    const Record* wrong = nullptr;
    bool any_right = false;
    for (const Record& record : records) {
        const bool holds = checksum_holds(record);
        any_right = any_right || holds;
        if (!holds && record.checksum != 0) wrong = &record;
    }
    // A tool that gets none right does not compute them, and a file that sums up is as written.
    if (wrong == nullptr || !any_right || whole_file_error(file) == 0) return {};
    return corrupt("the '" + std::string(wrong->tag) +
                   "' table fails its checksum; if the font is known to be sound, turn off "
                   "FontOptions::verify_checksums");
}

/// A damaged tag would hide a table that is optional. It shows in that putting the tag back makes
/// the whole file sum up.
Result<> verify_tags(Table file, Table directory, const std::vector<Record>& records) {
    const std::uint32_t error = whole_file_error(file);
    for (const std::string_view tag : used_tags) {
        if (error == 0 || find(records, tag) != nullptr) continue;
        const std::uint32_t damaged =
            sum_of({reinterpret_cast<const std::uint8_t*>(tag.data()), tag.size()}) + error;
        for (std::size_t index = 0; index < directory.u16(4); ++index) {
            if (directory.u32(12 + index * table_record_size) != damaged) continue;
            return corrupt("the name of the '" + std::string(tag) + "' table is damaged");
        }
    }
    return {};
}

}  // namespace

Result<KerningTables> check_directory(Bytes bytes, int face, bool verify_checksums) {
    const Table file(bytes);
    const Result<Table> directory = directory_of(file, face);
    if (!directory) return fail(directory.error());
    const Result<std::vector<Record>> records = used_records(file, *directory);
    if (!records) return fail(records.error());
    const auto table = [&](std::string_view tag) {
        const Record* record = find(*records, tag);
        return record != nullptr ? record->table : Table();
    };

    if (table("head").u32(12) != 0x5f0f'3cf5) return corrupt("the 'head' table is damaged");
    if (verify_checksums) {
        const Result<> verified = verify(file, *records).and_then([&] {
            return verify_tags(file, *directory, *records);
        });
        if (!verified) return fail(verified.error());
    }
    return KerningTables{table("GPOS"), table("kern")};
}

}  // namespace hitchless::detail::font

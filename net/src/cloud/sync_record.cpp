#include "cloud/sync_record.hpp"

#include <bit>

#include "bytes/byte_reader.hpp"
#include "bytes/byte_writer.hpp"
#include "bytes/checksum.hpp"
#include "online/text.hpp"

namespace hitchless::detail {
namespace {

std::int64_t record_checksum(const std::string& slot, std::span<const std::byte> bytes) {
    return std::bit_cast<std::int64_t>(checksum(bytes, checksum_of_text(slot)));
}

}  // namespace

SyncRecord SyncRecord::load(OutboxFile& file, const std::string& slot) {
    SyncRecord record;
    file.read([&](sqlite::Database& database) {
        sqlite::Rows row =
            database.query("SELECT record, checksum FROM saves WHERE slot = ?", slot);
        if (!row.next() || row.integer(1) != record_checksum(slot, row.blob(0))) return;
        ByteReader reader(row.blob(0));
        for (auto* number : {&record.revision, &record.nonce, &record.behind, &record.damaged}) {
            *number = reader.varint();
        }
        record.removed = reader.varint() != 0;
        for (KnownSave* known : {&record.base, &record.incoming, &record.theirs}) {
            known->version = reader.text();
            known->label = reader.text();
            known->copy = reader.varint();
        }
    });
    return record;
}

std::vector<std::string> SyncRecord::slots(OutboxFile& file) {
    std::vector<std::string> names;
    file.read([&](sqlite::Database& database) {
        names.clear();
        for (auto row = database.query("SELECT slot FROM saves"); row.next();) {
            names.push_back(row.text(0));
        }
    });
    return names;
}

void SyncRecord::store(OutboxFile& file, const std::string& slot) const {
    std::vector<std::byte> bytes;
    ByteWriter writer(bytes);
    for (const std::uint64_t number : {revision, nonce, behind, damaged}) writer.varint(number);
    writer.varint(removed ? 1 : 0);
    for (const KnownSave* known : {&base, &incoming, &theirs}) {
        writer.text(known->version);
        writer.text(known->label);
        writer.varint(known->copy);
    }
    file.write([&](sqlite::Database& database) {
        database.execute("REPLACE INTO saves VALUES (?, ?, ?)", slot,
                         std::span<const std::byte>(bytes), record_checksum(slot, bytes));
    });
}

}  // namespace hitchless::detail

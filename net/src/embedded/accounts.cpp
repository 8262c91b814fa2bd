#include "bytes/checksum.hpp"
#include "embedded/tables.hpp"

namespace hitchless::detail::embedded {

Result<Account> sign_in(Database& database, const Credentials& credentials) {
    if (credentials.id.empty()) return fail(ErrorCode::rejected, "the credentials have no id");

    // The id may also open the player's account on a real server, so the file never holds it.
    const auto key = static_cast<std::int64_t>(checksum(
        std::as_bytes(std::span(credentials.id)), static_cast<std::uint64_t>(credentials.kind)));
    database.execute("INSERT OR IGNORE INTO accounts VALUES (lower(hex(randomblob(16))), ?, ?)",
                     key, credentials.name.empty() ? "Player" : credentials.name);
    sqlite::Rows account =
        database.query("SELECT id, name FROM accounts WHERE credentials_checksum = ?", key);
    account.next();
    return Account{account.text(0), account.text(1)};
}

}  // namespace hitchless::detail::embedded

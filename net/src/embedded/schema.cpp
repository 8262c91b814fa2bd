#include <array>

#include "embedded/tables.hpp"

namespace hitchless::detail::embedded {

sqlite::Schema schema() noexcept {
    static constexpr std::array steps{R"(
        CREATE TABLE accounts (
            id TEXT PRIMARY KEY,
            credentials_checksum INTEGER NOT NULL UNIQUE,
            name TEXT NOT NULL);

        -- Among equal scores, the lower turn was reached first.
        CREATE TABLE scores (
            turn INTEGER PRIMARY KEY,
            board TEXT NOT NULL,
            player TEXT NOT NULL,
            value INTEGER NOT NULL,
            subscore INTEGER NOT NULL,
            note TEXT NOT NULL,
            seconds INTEGER NOT NULL,
            UNIQUE (board, player));

        CREATE TABLE last_submissions (
            board TEXT NOT NULL,
            player TEXT NOT NULL,
            origin TEXT NOT NULL,
            sequence INTEGER NOT NULL,
            PRIMARY KEY (board, player, origin)) WITHOUT ROWID;

        CREATE TABLE saves (
            player TEXT NOT NULL,
            slot TEXT NOT NULL,
            version TEXT NOT NULL,
            label TEXT NOT NULL,
            data BLOB NOT NULL,
            PRIMARY KEY (player, slot));

        CREATE TABLE events (
            number INTEGER PRIMARY KEY,
            origin TEXT NOT NULL,
            sequence INTEGER NOT NULL,
            player TEXT NOT NULL,
            name TEXT NOT NULL,
            milliseconds INTEGER NOT NULL,
            UNIQUE (origin, sequence));

        CREATE TABLE event_properties (
            event INTEGER NOT NULL,
            name TEXT NOT NULL,
            value TEXT NOT NULL,
            PRIMARY KEY (event, name)) WITHOUT ROWID;
    )"};
    return {"the file of an embedded back end", 0x484C4245 /* HLBE */, steps};
}

}  // namespace hitchless::detail::embedded

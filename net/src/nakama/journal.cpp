#include "nakama/journal.hpp"

#include <algorithm>

namespace hitchless::detail::nakama {
namespace {

constexpr const char* journal_collection = "hitchless_score_journals";
constexpr std::int64_t journal_format = 1;
constexpr std::size_t max_origins = 100;

OperationId operation_in(const JsonReader& object) {
    return {object.required_text("origin"), object.integer("sequence")};
}

JsonWriter describing(const OperationId& id) {
    return JsonWriter().text("origin", id.origin).integer("sequence", id.sequence);
}

Result<Journal> journal_in(const std::vector<std::optional<api::Object>>& found) {
    Journal journal;
    if (!found[0]) return journal;
    const JsonReader value(found[0]->value);
    if (value.integer("format") != journal_format) {
        return fail(ErrorCode::unsupported, "the board's journal is in a format that is not 1");
    }
    for (const JsonReader& id : value.objects("counted"))
        journal.counted.push_back(operation_in(id));
    if (value.has("claim")) {
        const JsonReader claim = value.required_object("claim");
        // Revoking an empty token would end every session of the account.
        journal.claim = {operation_in(claim), claim.required_text("token")};
    }
    journal.turn = value.integer("turn");
    journal.version = found[0]->version;
    return journal;
}

}  // namespace

bool Journal::has_counted(const OperationId& id) const {
    return std::ranges::any_of(counted, [&](const OperationId& last) {
        return last.origin == id.origin && last.sequence >= id.sequence;
    });
}

void Journal::close(bool has_counted) {
    if (has_counted) {
        std::erase_if(counted, [&](const auto& last) { return last.origin == claim->id.origin; });
        if (counted.size() >= max_origins) counted.erase(counted.begin());
        counted.push_back(claim->id);
    }
    claim.reset();
}

Call<Journal> read_journal(const std::string& board, const std::string& user) {
    return api::read_objects({{journal_collection, board}}, user).then(journal_in);
}

Call<Journal> write_journal(const std::string& board, Journal journal) {
    std::vector<JsonWriter> counted(journal.counted.size());
    std::ranges::transform(journal.counted, counted.begin(), describing);
    JsonWriter value;
    value.integer("format", journal_format).integer("turn", ++journal.turn);
    value.objects("counted", counted);
    if (journal.claim) {
        value.object("claim", describing(journal.claim->id).text("token", journal.claim->token));
    }
    return api::write_objects({{{journal_collection, board}, value.finish(), journal.version}})
        .then([journal](std::string version) {
            Journal stored = journal;
            stored.version = std::move(version);
            return stored;
        });
}

}  // namespace hitchless::detail::nakama

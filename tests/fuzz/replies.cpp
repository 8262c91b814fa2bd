#include <sstream>

#include "fuzz/target.hpp"
#include "nakama/journal.hpp"
#include "nakama/save_layout.hpp"
#include "support/folders.hpp"

namespace hitchless::fuzz {
namespace {

namespace nakama = detail::nakama;
namespace api = nakama::api;

/// What `call` makes of `body`. Nothing may be thrown.
template <class T>
Result<T> answer(const nakama::Call<T>& call, std::string_view body) {
    Result<T> value = fail(ErrorCode::corrupt);
    const Result<> read = nakama::read_reply(200, body, call.request.access, [&](const auto& json) {
        return nakama::without_value(value = call.read(json));
    });
    require(read.has_value() == value.has_value(), "a reply that was read has a value");
    return value;
}

/// Every reader gets every body.
void reply(std::string_view body) {
    const Credentials credentials{.id = "0123456789", .name = {}};
    answer(*api::authenticate(credentials, api::Creation::allowed), body);
    answer(api::get_account(), body);
    answer(*api::read_own_record("sum", "me"), body);
    for (const auto kind : {ScoreQuery::Kind::top, ScoreQuery::Kind::around_me}) {
        answer(*api::list_records({"sum", kind, 10, {}, {}}, "me"), body);
    }
    answer(nakama::read_journal("sum", "me"), body);
    answer(nakama::commit_removal("gone", "*"), body);
    answer(nakama::list_manifests("me", {}), body);
    answer(nakama::list_receipts("me", {}), body);
    for (const char* slot : {"large", "caf\xC3\xA9"}) {
        const auto transfer = answer(nakama::begin_transfer(slot, "me", &heap_allocator()), body);
        if (!transfer || !transfer->manifest.has_save) continue;
        if (nakama::parts_in(transfer->manifest.info.size) > 1) {
            answer(nakama::read_part(*transfer, 1, "me"), body);
        }
        const Result<RemoteSave> save = nakama::finish_transfer(*transfer);
        if (save) require(save->data.size() == save->info.size, "a save has its stated size");
    }
    require(!nakama::read_reply(400, body, nakama::Access::token, {}), "a failure is an error");
}

Seeds reply_seeds() {
    Seeds seeds{
        R"({"token":"a.b.c","refresh_token":"d.e.f"})",
        R"({"user":{"id":"me","username":"Ace"}})",
        R"({"acks":[{"version":"1"}]})",
        R"({"code":3,"message":"Storage write rejected - version check failed."})",
    };
    for (const std::string list : {"records", "owner_records"}) {
        seeds.push_back("{\"" + list +
                        R"(":[{"owner_id":"me","username":"Ace","score":"5",)"
                        R"("rank":"1","metadata":"{\"note\":\"n\",\"hitchless_id\":\"a-1\"}",)"
                        R"("update_time":"2026-01-02T03:04:05Z"}],"next_cursor":"c"})");
    }
    std::vector<nakama::JsonWriter> objects;
    std::istringstream golden(
        test::contents_of(HITCHLESS_TESTS_FOLDER "/net/nakama/version_1.txt"));
    for (std::string collection, key, value; std::getline(golden, collection, '/') >> key >> value;
         golden.ignore()) {
        nakama::JsonWriter& object = objects.emplace_back();
        object.text("collection", collection).text("key", key).text("value", value);
        object.text("version", "1").text("user_id", "me");
        seeds.push_back(nakama::JsonWriter().objects("objects", {object}).finish());
    }
    seeds.push_back(nakama::JsonWriter().objects("objects", objects).finish());
    return seeds;
}

}  // namespace

std::vector<Target> reply_targets() {
    return {{"reply", reply, reply_seeds}};
}

}  // namespace hitchless::fuzz

#include <algorithm>

#include "nakama/api.hpp"

namespace hitchless::detail::nakama::api {
namespace {

JsonWriter naming(const ObjectId& id) {
    return JsonWriter().text("collection", id.collection).text("key", id.key);
}

std::vector<Object> objects_in(const JsonReader& reply) {
    reply.expect("objects");
    std::vector<Object> objects;
    for (const JsonReader& object : reply.objects("objects")) {
        objects.push_back({{object.required_text("collection"), object.required_text("key")},
                           object.required_text("value"),
                           object.required_text("version")});
    }
    return objects;
}

}  // namespace

Call<std::string> write_objects(const std::vector<Object>& objects) {
    std::vector<JsonWriter> writes;
    for (const Object& object : objects) {
        JsonWriter& write = writes.emplace_back(naming(object.id)).text("value", object.value);
        if (!object.version.empty()) write.text("version", object.version);
    }
    return {{"PUT", "/v2/storage", JsonWriter().objects("objects", writes).finish()},
            [count = objects.size()](const JsonReader& reply) {
                const std::vector<JsonReader> acks = reply.objects("acks");
                if (acks.size() != count) throw Malformed{"it does not acknowledge the write"};
                return acks.front().required_text("version");
            }};
}

Call<std::vector<std::optional<Object>>> read_objects(std::vector<ObjectId> ids,
                                                      const std::string& user) {
    std::vector<JsonWriter> reads;
    reads.reserve(ids.size());
    for (const ObjectId& id : ids) reads.push_back(naming(id).text("user_id", user));
    return {{"POST", "/v2/storage", JsonWriter().objects("object_ids", reads).finish()},
            [ids = std::move(ids)](const JsonReader& reply) {
                std::vector<std::optional<Object>> found(ids.size());
                for (Object& object : objects_in(reply)) {
                    const auto asked = std::ranges::find_if(ids, [&](const ObjectId& id) {
                        return id.collection == object.id.collection && id.key == object.id.key;
                    });
                    if (asked == ids.end()) throw Malformed{"it has an object nobody asked for"};
                    found[static_cast<std::size_t>(asked - ids.begin())] = std::move(object);
                }
                return found;
            }};
}

Call<ObjectPage> list_objects(const std::string& collection, const std::string& user,
                              const std::string& cursor) {
    std::string target = "/v2/storage/" + collection + '/' + user + "?limit=100";
    if (!cursor.empty()) target += "&cursor=" + escape_url_component(cursor);
    return {{"GET", std::move(target)}, [cursor](const JsonReader& reply) {
                ObjectPage page{objects_in(reply), reply.text("cursor")};
                if (!cursor.empty() && page.next == cursor) throw Malformed{"its cursor repeats"};
                return page;
            }};
}

Call<> delete_objects(const std::vector<ObjectId>& ids) {
    std::vector<JsonWriter> deletes(ids.size());
    std::ranges::transform(ids, deletes.begin(), naming);
    return without_answer(
        {"PUT", "/v2/storage/delete", JsonWriter().objects("object_ids", deletes).finish()});
}

}  // namespace hitchless::detail::nakama::api

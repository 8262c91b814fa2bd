#pragma once

#include <optional>
#include <string>
#include <vector>

#include <hitchless/net/backend.hpp>

#include "nakama/call.hpp"

/// Nakama's HTTP API, one function a route. What the server would never accept is `rejected` here.
namespace hitchless::detail::nakama::api {

struct Tokens {
    std::string access;
    std::string refresh;
};

enum class Creation : bool { forbidden, allowed };

Result<Call<Tokens>> authenticate(const Credentials& credentials, Creation creation);
Call<Tokens> refresh(const std::string& refresh_token);
Call<Account> get_account();

/// Makes the server refuse `token`, and those refreshed from the same sign-in, until it expires.
Call<> revoke(const std::string& token);

/// Carries the operation's name as the property "hitchless_id".
Result<Call<>> post_event(const AnalyticsEvent& event);

/// The name by which an operation is known in records and events.
std::string mark_of(const OperationId& id);

struct OwnRecord {
    Score score;
    std::string mark;  ///< Of the last submission that changed it.
};

Result<Call<>> write_record(const ScoreSubmission& submission);
Result<Call<ScorePage>> list_records(const ScoreQuery& query, const std::string& user);
Result<Call<OwnRecord>> read_own_record(const std::string& board, const std::string& user);

struct ObjectId {
    std::string collection;
    std::string key;
};

struct Object {
    ObjectId id;
    std::string value;  ///< A JSON object.

    /// In a write, the one to replace: `no_object`, or empty for any.
    std::string version{};
};

inline constexpr const char* no_object = "*";

struct ObjectPage {
    std::vector<Object> objects;
    std::string next;
};

/// All or none. Gives the first object's new version.
Call<std::string> write_objects(const std::vector<Object>& objects);

/// From one moment in time, in the order of `ids`.
Call<std::vector<std::optional<Object>>> read_objects(std::vector<ObjectId> ids,
                                                      const std::string& user);

Call<ObjectPage> list_objects(const std::string& collection, const std::string& user,
                              const std::string& cursor);

/// All or none, and `rejected` if one is missing.
Call<> delete_objects(const std::vector<ObjectId>& ids);

}  // namespace hitchless::detail::nakama::api

#include "net/online/kill_workload.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <map>
#include <random>
#include <set>
#include <sstream>

#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <hitchless/net/online.hpp>

#include "net/online/faulty_backend.hpp"
#include "support/folders.hpp"
#include "support/results.hpp"

namespace hitchless::test {
namespace {

using namespace std::chrono_literals;

/// Holds the first operation's number, how many are left, a seed, the player and the folder.
constexpr const char* life_variable = "HITCHLESS_KILLED_LIFE";
constexpr int journal_descriptor = 100;

enum class Kind : std::uint8_t { score, event, save, removal };

Kind kind_of(int operation) {
    if (operation % 50 == 49) return Kind::removal;
    return operation % 5 == 4 ? Kind::save : operation % 5 < 2 ? Kind::score : Kind::event;
}

std::string slot_of(int operation) {
    return "slot " + std::to_string(operation % 3);
}

/// Uneven, so that a lost score cannot hide a double one.
std::int64_t value_of(int operation) {
    return 1'000'000 + (std::int64_t{operation} * operation * 7919 % 999'983);
}

OnlineOptions player_options(const std::string& player, std::string_view folder,
                             std::shared_ptr<Backend> backend) {
    return {.folder = folder,
            .backend = std::move(backend),
            .credentials = {Credentials::Kind::custom, player, ""},
            .first_retry = 1ms,
            .longest_retry = 4ms,
            .event_delay = 5ms,
            .patience = 1h};
}

/// One write to a pipe, which a kill cannot cut short.
void note(char what, std::int64_t operation, std::int64_t sequence = 0) {
    const std::string line =
        what + (' ' + std::to_string(operation) + ' ' + std::to_string(sequence) + '\n');
    if (write(journal_descriptor, line.data(), line.size()) < 0) _exit(2);
}

Delivery perform(const Online& online, const KillWorkload& workload, int operation) {
    switch (kind_of(operation)) {
        case Kind::score:
            return online.leaderboard(workload.summing_board)
                .submit(value_of(operation), std::to_string(operation));
        case Kind::event: return online.track("step", {{"number", operation}});
        case Kind::save: return online.saves().write(slot_of(operation), std::to_string(operation));
        case Kind::removal: break;
    }
    return online.saves().remove(slot_of(operation));
}

/// The journal says when an operation is (b)egun, (q)ueued, (t)ried, tried as if for the (f)irst
/// time and (a)ccepted by the server. It has 'l' for a lost call and '!' for a fault.
[[noreturn]] void live(const KillWorkload& workload, const char* description) {
    std::istringstream fields(description);
    int next = 0;
    int left = 0;
    unsigned seed = 0;
    std::string player;
    std::string folder;
    std::getline(fields >> next >> left >> seed >> player >> std::ws, folder);
    note('.', 0);

    Runtime runtime({.workers = 2,
                     .worker_priority = WorkerPriority::normal,
                     .slow_step = {},
                     .log = [](LogLevel, std::string_view message) {
                         std::fprintf(stderr, "%s\n", std::string(message).c_str());
                         note('!', 0);
                     }});
    std::mt19937 random(seed);
    const auto backend = std::make_shared<FaultyBackend>(workload.client(runtime, folder));
    const auto watch = [&](char what, double loss) {
        return [&random, what, loss](const FaultyBackend::Call& call) {
            if (const ScoreSubmission* score = call.score) {
                const bool first = what == 't' && !score->maybe_applied;
                note(first ? 'f' : what, std::stoi(score->note), score->id.sequence);
            }
            for (const AnalyticsEvent& event : call.events) {
                note(what, std::stoi(event.properties.at(0).second), event.id.sequence);
            }
            if (!std::bernoulli_distribution(loss)(random)) return Result<>();
            note('l', 0);
            return FaultyBackend::lost();
        };
    };
    const double half = workload.loss / 2;
    backend->on_request = watch('t', half);
    backend->on_reply = watch('a', half / (1 - half));
    const Online online(runtime, player_options(player, folder + "/client", backend));

    std::deque<std::pair<int, Future<>>> unacknowledged;
    while (left > 0 || !unacknowledged.empty()) {
        if (left > 0 && unacknowledged.size() < 2) {
            note('b', next);
            unacknowledged.emplace_back(next, perform(online, workload, next).queued());
            ++next;
            --left;
            continue;
        }
        note(runtime.wait(unacknowledged.front().second) ? 'q' : '!', unacknowledged.front().first);
        unacknowledged.pop_front();
    }
    _exit(runtime.wait(online.flush(5min)) ? 0 : 1);
}

struct Journal {
    void add(char what, int operation, std::int64_t sequence) {
        if (what == 'b') next = operation + 1;
        if (what == 'q') queued.insert(operation);
        if (what == 'a') accepted.insert(operation);
        if (what == 't' || what == 'f') {
            const auto [known, is_new] = operation_by_sequence.emplace(sequence, operation);
            EXPECT_TRUE(is_new || what == 't') << "a repeat was not marked as one";
            if (kind_of(operation) == Kind::score) {
                EXPECT_LE(std::exchange(last_score, operation), operation) << "out of order";
            }
            EXPECT_EQ(known->second, operation) << "a sequence was used twice";
        }
        losses += what == 'l' ? 1 : 0;
        EXPECT_NE(what, '!') << "operation " << operation;
    }

    int next = 0;
    int last_score = 0;
    int losses = 0;
    std::set<int> queued;
    std::set<int> accepted;
    std::map<std::int64_t, int> operation_by_sequence;
};

/// Kills the program once it has written `lines`, and gives its wait status.
int run_life(const std::string& description, unsigned lines, Journal& journal) {
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    std::string program = "/proc/self/exe";
    std::string filter =
        std::string("--gtest_filter=") + test.test_suite_name() + '.' + test.name();
    std::string brief = "--gtest_brief=1";
    char* arguments[] = {program.data(), filter.data(), brief.data(), nullptr};
    std::string variable = life_variable + ('=' + description);
    std::vector<char*> environment{variable.data()};
    for (char** entry = environ; *entry != nullptr; ++entry) environment.push_back(*entry);
    environment.push_back(nullptr);

    int ends[2]{};
    if (pipe(ends) != 0) return -1;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addclose(&actions, ends[0]);
    posix_spawn_file_actions_adddup2(&actions, ends[1], journal_descriptor);
    pid_t child = 0;
    const int refused =
        posix_spawn(&child, program.c_str(), &actions, nullptr, arguments, environment.data());
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    std::FILE* stream = fdopen(ends[0], "r");
    for (char line[64]; std::fgets(line, sizeof line, stream) != nullptr;) {
        if (--lines == 0) kill(child, SIGKILL);
        char what = 0;
        int operation = 0;
        std::int64_t sequence = 0;
        std::istringstream(line) >> what >> operation >> sequence;
        journal.add(what, operation, sequence);
    }
    std::fclose(stream);
    int status = -1;
    if (refused == 0) waitpid(child, &status, 0);
    return status;
}

/// A slot holds its last acknowledged change, or one that was begun after it.
std::set<std::string> possible_contents(const Journal& journal, const std::string& slot) {
    std::set<std::string> possible{"none"};
    for (int operation = 0; operation < journal.next; ++operation) {
        const Kind kind = kind_of(operation);
        if ((kind != Kind::save && kind != Kind::removal) || slot_of(operation) != slot) continue;
        if (journal.queued.contains(operation)) possible.clear();
        possible.insert(kind == Kind::save ? std::to_string(operation) : "none");
    }
    return possible;
}

void check_server(const KillWorkload& workload, const Journal& journal, const std::string& player,
                  const std::string& folder) {
    for (const int operation : journal.queued) {
        if (kind_of(operation) != Kind::score && kind_of(operation) != Kind::event) continue;
        EXPECT_TRUE(journal.accepted.contains(operation)) << "operation " << operation;
    }
    // These include any that reached the disk just before a kill, unacknowledged.
    std::int64_t sum = 0;
    for (const int operation : journal.accepted) {
        if (kind_of(operation) == Kind::score) sum += value_of(operation);
    }

    Runtime runtime;
    const Online online(
        runtime, player_options(player, folder + "/checker", workload.checker(runtime, folder)));
    const Result<Account> account = runtime.wait(online.account());
    ASSERT_TRUE(succeeded(account));
    const auto page =
        runtime.wait(online.leaderboard(workload.summing_board).of_players({account->id}));
    ASSERT_TRUE(succeeded(page));
    ASSERT_EQ(page->entries.size(), 1U);
    EXPECT_EQ(page->entries[0].score.value, sum);

    for (int index = 0; index < 3; ++index) {
        const Result<CloudSave> save = runtime.wait(online.saves().read(slot_of(index)));
        ASSERT_TRUE(save || failed_with(save, ErrorCode::not_found));
        const std::string contents(save ? save->data.text() : "none");
        EXPECT_TRUE(possible_contents(journal, slot_of(index)).contains(contents)) << contents;
    }
}

}  // namespace

void expect_all_to_arrive_despite_kills(const KillWorkload& workload) {
    if (const char* description = std::getenv(life_variable)) live(workload, description);

    const TemporaryFolder folder;
    const std::string player = "killed-player-" + std::to_string(std::random_device()());
    std::mt19937 random(5);
    Journal journal;
    int kills = 0;
    for (bool finished = false; !finished; ++kills) {
        std::ostringstream description;
        description << journal.next << ' ' << workload.operations - std::ssize(journal.queued)
                    << ' ' << random() << ' ' << player << ' ' << folder.path();
        // Most lives are short, and a few long enough to send a large batch.
        const auto lines = static_cast<unsigned>(1 + (random() % (kills % 8 == 7 ? 800 : 80)));
        const int status = run_life(description.str(), lines, journal);
        finished = status == 0;
        ASSERT_TRUE(finished || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)) << status;
        ASSERT_FALSE(testing::Test::HasFailure());
    }
    EXPECT_EQ(std::ssize(journal.queued), workload.operations);
    EXPECT_GT(kills, workload.operations / 100);
    EXPECT_GE(journal.losses, workload.loss * workload.operations / 5);
    std::printf("%d kills, %d calls lost\n", kills - 1, journal.losses);
    check_server(workload, journal, player, folder.path());
}

}  // namespace hitchless::test

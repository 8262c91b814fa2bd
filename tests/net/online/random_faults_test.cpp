#include <random>
#include <set>
#include <sstream>

#include "net/online/kill_workload.hpp"
#include "net/online/online_world.hpp"

namespace hitchless::test {
namespace {

TEST(OutboxKills, AThousandOperationsArriveThoughCallsAreLostAndTheClientIsKilled) {
    expect_all_to_arrive_despite_kills({server_in, server_in, "sum"});
}

/// Each save's text lists the saves that its writer knew of: those that it read or wrote, and all
/// that they list. Its own number comes first.
class CloudSavingAtRandom : public OnlineWorld, public testing::WithParamInterface<unsigned> {
public:
    struct Gamer {
        Device* device;
        std::set<int> known{};
        std::set<int> written{};
        bool cut_off = false;
    };

    static std::vector<int> numbers_in(std::string_view text) {
        std::istringstream stream{std::string(text)};
        return {std::istream_iterator<int>(stream), {}};
    }

    static void learn(Gamer& gamer, std::string_view text) {
        for (const int number : numbers_in(text)) gamer.known.insert(number);
    }

    std::string next_save(Gamer& gamer) {
        std::string text = std::to_string(++saves);
        for (const int number : gamer.known) text += ' ' + std::to_string(number);
        gamer.known.insert(saves);
        gamer.written.insert(saves);
        return text;
    }

    void resolve(Gamer& gamer) {
        const CloudSaves slots = (*gamer.device)->saves();
        const Result<SaveConflict> conflict = finish(slots.conflict("a"));
        if (!conflict) return;
        ++conflicts;
        EXPECT_FALSE(gamer.written.contains(numbers_in(conflict->theirs.data.text()).at(0)))
            << "a conflict with oneself";
        const auto choice = random() % 3;
        if (choice == 0) {
            // Theirs is not learnt, and so must be found among the losers.
            finish(slots.resolve(*conflict, Keep::mine).queued());
        } else if (choice == 1) {
            if (!finish(slots.resolve(*conflict, Keep::theirs).queued())) return;
            gamer.known.clear();
            learn(gamer, conflict->theirs.data.text());
        } else if (finish(slots.resolve(*conflict, next_save(gamer)).queued())) {
            acknowledged.insert(saves);
        }
    }

    void load(Gamer& gamer) {
        const Result<CloudSave> save = finish((*gamer.device)->saves().read("a"));
        if (failed_with(save, ErrorCode::conflict)) resolve(gamer);
        if (!save) return;
        gamer.known.clear();
        learn(gamer, save->data.text());
    }

    void write(Gamer& gamer) {
        get((*gamer.device)->saves().write("a", next_save(gamer)).queued());
        acknowledged.insert(saves);
    }

    /// Leaves a read part of the way, and drops it or lets a write overtake it.
    void interrupt_read(Gamer& gamer) {
        const Future<CloudSave> read = (*gamer.device)->saves().read("a");
        for (auto steps = random() % 8; steps > 0 && !read.done(); --steps) drain_worker();
        if (!read.done() && random() % 2 == 0) write(gamer);
        if (read.done() && read.result()) learn(gamer, read.result()->data.text());
    }

    /// The server is asked last, since meanwhile saves move only towards it.
    void expect_no_save_to_have_vanished(const std::vector<Gamer>& gamers) {
        Gamer survivors{nullptr, removed};
        for (const Gamer& gamer : gamers) {
            for (const std::string& loser : losers(*gamer.device)) learn(survivors, loser);
            const SaveSlots local(runtime, {.folder = gamer.device->path("saves")});
            if (const auto save = finish(local.read("a"))) learn(survivors, save->data.text());
        }
        learn(survivors, read(onlooker));
        EXPECT_THAT(acknowledged, testing::IsSubsetOf(survivors.known));
    }

    void act(Gamer& gamer) {
        Device& device = *gamer.device;
        if (random() % 2 == 0) gamer.cut_off = false;
        const auto choice = random() % 20;
        if (choice < 5) {
            write(gamer);
        } else if (choice < 11) {
            load(gamer);
        } else if (choice < 14) {
            interrupt_read(gamer);
        } else if (choice < 16) {
            device.quit();
        } else if (choice < 17) {
            removed.insert(gamer.known.begin(), gamer.known.end());
            get(device->saves().remove("a").queued());
        } else {
            for (auto steps = random() % 12; steps > 0; --steps) drain_worker();
        }
    }

    Device onlooker{*this, "onlooker"};
    std::mt19937 random{GetParam()};
    int saves = 0;
    int conflicts = 0;
    std::set<int> acknowledged;
    std::set<int> removed;
};

TEST_P(CloudSavingAtRandom, NoAcknowledgedSaveVanishesUnknowinglyAndAllDevicesAgreeInTheEnd) {
    Device phone(*this, "phone");
    std::vector<Gamer> gamers{{&desk}, {&laptop}, {&phone}};
    gamers.resize(2 + (GetParam() % 2));
    std::mt19937 network(GetParam());
    for (Gamer& gamer : gamers) {
        FaultyBackend& line = *gamer.device->line;
        line.on_request = line.on_reply = [&](const Call&) {
            if (!gamer.cut_off && network() % 6 != 0) return Result<>();
            gamer.cut_off = gamer.cut_off || network() % 2 == 0;
            return FaultyBackend::lost();
        };
        line.holds_request = line.holds_reply = [&](const Call&) { return network() % 2 == 0; };
    }
    for (int step = 1; step <= 120; ++step) {
        act(gamers[random() % gamers.size()]);
        if (step % 5 == 0) expect_no_save_to_have_vanished(gamers);
    }

    for (Gamer& gamer : gamers) {
        gamer.device->go_online();
        while (!finish((*gamer.device)->flush())) resolve(gamer);
    }
    for (Gamer& gamer : gamers) EXPECT_EQ(read(*gamer.device), read(onlooker));
    expect_no_save_to_have_vanished(gamers);
    EXPECT_GT(conflicts, 0);
    for (Gamer& gamer : gamers) gamer.device->quit();
}

INSTANTIATE_TEST_SUITE_P(Seeds, CloudSavingAtRandom, testing::Range(0U, 4U));

}  // namespace
}  // namespace hitchless::test

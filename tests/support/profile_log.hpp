#pragma once

#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include <hitchless/core/profiler.hpp>

namespace hitchless::test {

/// A profiler that remembers what it is told, and fails the test if that breaks the hook's rules.
class ProfileLog final : public ProfilerHook {
public:
    using Lines = std::vector<std::string>;

    ~ProfileLog() override {
        for (const Story& story : stories_) EXPECT_TRUE(story.ended) << story.title;
    }

    /// What happened to each span titled "NAME SUBJECT", one after the other: its stages, its zones
    /// as "NAME on THREAD", and its outcome.
    Lines story_of(const std::string& title) const {
        const std::scoped_lock lock(mutex_);
        Lines lines;
        for (const Story& story : stories_) {
            if (story.title != title) continue;
            lines.insert(lines.end(), story.lines.begin(), story.lines.end());
        }
        return lines;
    }

    /// The zones begun on threads of this name, each indented by a space for each around it.
    Lines zones_on(const std::string& thread) const {
        const std::scoped_lock lock(mutex_);
        return zones_.contains(thread) ? zones_.at(thread) : Lines();
    }

    std::int64_t counter(const std::string& name) const {
        const std::scoped_lock lock(mutex_);
        return counters_.at(name);
    }

private:
    struct Story {
        std::string title;
        Lines lines{};
        bool ended = false;
    };
    struct Thread {
        std::string name = "main";
        ProfileId depth = 0;
    };

    static std::string title_of(const char* name, std::string_view subject) {
        return subject.empty() ? name : std::string(name).append(" ").append(subject);
    }

    void name_thread(const char* name) noexcept override {
        const std::scoped_lock lock(mutex_);
        threads_[std::this_thread::get_id()].name = name;
    }

    ProfileId begin_zone(const char* name, std::string_view subject,
                         ProfileId span) noexcept override {
        const std::scoped_lock lock(mutex_);
        Thread& thread = threads_[std::this_thread::get_id()];
        zones_[thread.name].push_back(std::string(thread.depth, ' ') + title_of(name, subject));
        if (span != 0) tell(span, name + (" on " + thread.name));
        return ++thread.depth;
    }

    void end_zone(ProfileId zone) noexcept override {
        const std::scoped_lock lock(mutex_);
        EXPECT_EQ(zone, threads_[std::this_thread::get_id()].depth--);
    }

    ProfileId begin_span(const char* name, std::string_view subject) noexcept override {
        const std::scoped_lock lock(mutex_);
        stories_.push_back({title_of(name, subject)});
        return stories_.size();
    }

    void enter_stage(ProfileId span, const char* stage) noexcept override {
        const std::scoped_lock lock(mutex_);
        tell(span, stage);
    }

    void end_span(ProfileId span, std::string_view outcome) noexcept override {
        const std::scoped_lock lock(mutex_);
        tell(span, std::string(outcome));
        stories_.at(span - 1).ended = true;
    }

    void set_counter(const char* name, std::int64_t value) noexcept override {
        const std::scoped_lock lock(mutex_);
        counters_[name] = value;
    }

    void tell(ProfileId span, std::string line) {
        Story& story = stories_.at(span - 1);
        EXPECT_FALSE(story.ended) << story.title << ": " << line;
        story.lines.push_back(std::move(line));
    }

    mutable std::mutex mutex_;
    std::map<std::thread::id, Thread> threads_;
    std::map<std::string, Lines> zones_;
    std::vector<Story> stories_;
    std::map<std::string, std::int64_t> counters_;
};

}  // namespace hitchless::test

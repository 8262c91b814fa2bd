#include <random>
#include <thread>

#include "support/trace_file.hpp"
#include "support/world.hpp"
#include "trace/span.hpp"

namespace hitchless::test {
namespace {

using Slice = TraceFile::Slice;
using testing::Each;
using testing::Field;

class Traces : public testing::Test {
public:
    TraceFile written() const {
        EXPECT_TRUE(succeeded(recorder->write(folder.path("trace.json"))));
        return TraceFile(folder.path("trace.json"));
    }

    void record_into(std::size_t bytes) {
        recorder = std::make_shared<TraceRecorder>(TraceOptions{.memory_bytes = bytes});
    }

    void SetUp() override { record_into(std::size_t{4} << 20); }

    TemporaryFolder folder;
    std::shared_ptr<TraceRecorder> recorder;
};

TEST_F(Traces, WithNoEventsAreValid) {
    EXPECT_THAT(written().slices, IsEmpty());
}

TEST_F(Traces, ShowTicksWithTheirPhasesAndCounters) {
    Runtime runtime({.workers = 1, .profiler = recorder});
    runtime.tick(1ms);
    runtime.tick(1ms);
    recorder->set_counter("debt", -5);
    const TraceFile trace = written();
    const std::vector<Slice> ticks = trace.named("tick");
    ASSERT_EQ(ticks.size(), 2);
    EXPECT_EQ(ticks[0].track, "main");
    EXPECT_LE(ticks[0].begin, ticks[0].end);
    EXPECT_LE(ticks[0].end, ticks[1].begin);
    EXPECT_EQ(trace.named("frame").at(1).parent, "tick");
    EXPECT_THAT(trace.counters.at("debt"), ElementsAre(-5));
}

TEST_F(Traces, CountTimeInMicroseconds) {
    using Clock = std::chrono::steady_clock;
    using Microseconds = std::chrono::duration<double, std::micro>;
    const Clock::time_point before = Clock::now();
    const ProfileId zone = recorder->begin_zone("spin", {}, 0);
    for (const Clock::time_point start = Clock::now(); Clock::now() - start < 100us;) continue;
    recorder->end_zone(zone);
    const double at_most = Microseconds(Clock::now() - before).count();
    const Slice spin = written().slices.at(0);
    EXPECT_GE(spin.end - spin.begin, 99.999);
    EXPECT_LE(spin.end - spin.begin, at_most + 0.001);
}

TEST_F(Traces, LinkASpansStagesAcrossThreads) {
    Runtime runtime({.workers = 1, .profiler = recorder});
    detail::Span span;
    span.begin(recorder.get(), "load", "sky.png");
    ASSERT_TRUE(succeeded(
        runtime.wait(runtime.run([&] { static_cast<void>(span.work("decode", "sky.png")); }))));
    static_cast<void>(span.work("upload", "sky.png"));
    span.end("ok");

    const TraceFile trace = written();
    const Slice load = trace.named("load").at(0);
    EXPECT_EQ(load.subject, "sky.png");
    EXPECT_EQ(load.outcome, "ok");
    EXPECT_EQ(trace.named("queued").at(0).parent, "load");
    const std::vector<Slice> decode = trace.named("decode");
    ASSERT_EQ(decode.size(), 2);
    EXPECT_EQ(decode[0].track, load.track);
    EXPECT_EQ(decode[0].begin, trace.named("queued").at(0).end);
    EXPECT_EQ(decode[1].track, "hitchless work");
    EXPECT_EQ(decode[1].flow_from, "load");
    EXPECT_EQ(trace.named("upload").at(1).track, "main");
    EXPECT_EQ(trace.named("upload").at(1).flow_from, "decode");
}

TEST_F(Traces, ShowWhatHasNotEndedAsOpen) {
    const ProfileZone zone(recorder.get(), "stuck");
    recorder->begin_span("load", "slow.png");
    const TraceFile trace = written();
    EXPECT_EQ(trace.slices.size(), 2);
    EXPECT_THAT(trace.slices, Each(Field(&Slice::end, -1)));
}

TEST_F(Traces, KeepAnyNameAsText) {
    const std::vector<std::pair<std::string, std::string>> names{
        {R"(a"},{"ph":"E\)", R"(a"},{"ph":"E\)"},
        {std::string("\n\t\x1b\x7f\0z", 6), std::string("\n\t\x1b\x7f\0z", 6)},
        {"\xc3\xa9\xe2\x82\xac\xf4\x8f\xbf\xbf", "\xc3\xa9\xe2\x82\xac\xf4\x8f\xbf\xbf"},
        {"caf\xe9.png", R"(caf\xe9.png)"},
        {"\xc0\xaf\xe0\x9f\xbf", R"(\xc0\xaf\xe0\x9f\xbf)"},                  // Overlong.
        {"\xed\xa0\x80\xf4\x90\x80\x80", R"(\xed\xa0\x80\xf4\x90\x80\x80)"},  // Not characters.
        {std::string(1023, 'x') + "\xc3\xa9", std::string(1023, 'x') + R"(\xc3)"},
    };
    for (const auto& name : names) const ProfileZone zone(recorder.get(), "\"quoted\"", name.first);
    const std::vector<Slice> zones = written().named("\"quoted\"");
    ASSERT_EQ(zones.size(), names.size());
    for (std::size_t index = 0; index < names.size(); ++index) {
        EXPECT_EQ(zones[index].subject, names[index].second);
    }
}

TEST_F(Traces, OfRandomBytesAlwaysParse) {
    std::mt19937 random(6);
    for (int count = 0; count < 3000; ++count) {
        std::string name(random() % 12, '\0');
        for (char& byte : name) byte = static_cast<char>(random() | (random() & 0x80U));
        const ProfileZone zone(recorder.get(), "read", name);
    }
    EXPECT_EQ(written().slices.size(), 3000);
}

TEST_F(Traces, ThatOverflowKeepTheLatestAndTheirThreadsNames) {
    record_into(0);
    {
        const ProfileZone outer(recorder.get(), "forgotten");
        detail::Span span;
        span.begin(recorder.get(), "forgotten", {});
        for (int count = 0; count < 2000; ++count) {
            static_cast<void>(span.work("step", std::to_string(count)));
        }
    }
    const TraceFile trace = written();
    EXPECT_TRUE(recorder->overflowed());
    EXPECT_THAT(trace.named("forgotten"), IsEmpty());
    ASSERT_GT(trace.slices.size(), 300);
    EXPECT_EQ(trace.slices.back().subject, "1999");
    EXPECT_THAT(trace.slices, Each(Field(&Slice::track, "main")));
}

TEST_F(Traces, CanBeWrittenWhileAnotherThreadRecords) {
    record_into(0);
    std::atomic<bool> stop = false;
    std::thread busy([&] {
        do {
            detail::Span span;
            span.begin(recorder.get(), "load", "a path that needs more than one slot of the ring");
            const ProfileZone zone = span.work("read", {});
        } while (!stop);
    });
    while (!recorder->overflowed()) std::this_thread::yield();
    for (int count = 0; count < 3; ++count) written();
    stop = true;
    busy.join();
    EXPECT_THAT(written().named("load"), testing::Not(IsEmpty()));
}

TEST_F(Traces, LongerThanOneWriteAreWhole) {
    for (int count = 0; count < 1100; ++count) {
        const ProfileZone zone(recorder.get(), "read", std::string(1000, 'x'));
    }
    EXPECT_EQ(written().slices.size(), 1100);
}

TEST_F(Traces, ThatCannotBeWrittenNameTheirPath) {
    const Result<> result = recorder->write(folder.path("missing/trace.json"));
    EXPECT_TRUE(failed_with(result, ErrorCode::not_found, "trace.json"));
}

}  // namespace
}  // namespace hitchless::test

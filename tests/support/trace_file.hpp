#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "support/folders.hpp"

namespace hitchless::test {

/// A trace file, read by the rules of Perfetto's importer. What that would count as an error fails
/// the test: an end with no beginning, a flow with no start, a missing field.
class TraceFile {
public:
    struct Slice {
        std::string name;
        std::string subject;
        std::string track;        ///< A thread's name or number, or "span ID".
        std::string parent{};     ///< The name of the slice around it.
        std::string flow_from{};  ///< The name of the slice that an arrow leads here from.
        std::string outcome{};
        double begin = 0;  ///< In microseconds.
        double end = -1;   ///< Negative if it did not end.
    };

    explicit TraceFile(const std::string& path) {
        const Json file = Json::parse(contents_of(path));
        std::multimap<double, const Json*> in_time_order;
        for (const Json& event : file.at("traceEvents")) {
            if (event.at("ph") != "M") {
                in_time_order.emplace(event.at("ts"), &event);
            } else if (event.at("name") == "thread_name") {
                thread_names_[event.at("tid")] = event.at("args").at("name");
            }
        }
        for (const auto& [time, event] : in_time_order) read(time, *event);
    }

    std::vector<Slice> named(std::string_view name) const {
        std::vector<Slice> found = slices;
        std::erase_if(found, [&](const Slice& slice) { return slice.name != name; });
        return found;
    }

    std::vector<Slice> slices;
    std::map<std::string, std::vector<std::int64_t>> counters;

private:
    using Json = nlohmann::json;

    void read(double time, const Json& event) {
        const std::string phase = event.at("ph");
        const Json arguments = event.value("args", Json::object());
        EXPECT_GE(time, 0);
        EXPECT_EQ(event.at("pid"), 1);
        if (phase == "C") return counters[event.at("name")].push_back(arguments.at("value"));

        const int thread = event.at("tid");
        const bool of_span = phase == "b" || phase == "e";
        const std::string key = of_span ? event.at("cat").get<std::string>() + ' ' +
                                              event.at("id2").at("local").get<std::string>()
                                        : std::to_string(thread);
        std::vector<std::size_t>& open = open_[key];
        if (phase == "B" || phase == "b") {
            const bool named = !of_span && thread_names_.contains(thread);
            Slice slice{event.at("name"), arguments.value("subject", ""),
                        named ? thread_names_[thread] : key};
            slice.begin = time;
            if (!open.empty()) slice.parent = slices[open.back()].name;
            if (event.contains("bind_id")) follow_flow(event, slice);
            open.push_back(slices.size());
            return slices.push_back(slice);
        }
        ASSERT_TRUE(phase == "E" || phase == "e") << event;
        ASSERT_FALSE(open.empty()) << event;
        Slice& slice = slices[open.back()];
        EXPECT_EQ(event.value("name", slice.name), slice.name);
        slice.end = time;
        slice.outcome = arguments.value("outcome", "");
        open.pop_back();
    }

    void follow_flow(const Json& event, Slice& slice) {
        EXPECT_TRUE(event.value("flow_out", false)) << event;
        const std::uint64_t flow = event.at("bind_id");
        EXPECT_EQ(event.value("flow_in", false), flows_.contains(flow)) << event;
        slice.flow_from = std::exchange(flows_[flow], slice.name);
    }

    std::map<int, std::string> thread_names_;
    std::map<std::string, std::vector<std::size_t>> open_;
    std::map<std::uint64_t, std::string> flows_;
};

}  // namespace hitchless::test

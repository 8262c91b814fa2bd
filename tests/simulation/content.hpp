#pragma once

#include <atomic>
#include <sstream>
#include <string>
#include <vector>

#include <hitchless/loaders.hpp>

namespace hitchless::test {

/// A file holds its own path, an edition, and the paths of the parts that it depends on.
struct Part {
    static inline std::atomic<int> alive{0};

    struct Counted {
        Counted() noexcept { ++alive; }
        Counted(const Counted& /*other*/) noexcept { ++alive; }
        Counted& operator=(const Counted&) = default;
        ~Counted() { --alive; }
    };

    std::string path;
    int edition = 0;
    std::vector<std::string> needs;
    std::vector<Asset<Part>> parts;
    Buffer file;
    Counted counted;
};

/// One of the paths that it needs, if any, is included instead.
inline Result<Part> decode_part(AssetFile& file) {
    Part part;
    part.file = file.take_bytes();
    std::istringstream words{std::string(part.file.text())};
    words >> part.path >> part.edition;
    for (std::string path; words >> path;) part.needs.push_back(path);
    if (part.needs.size() == 3) {
        if (const Result<Buffer> included = file.include(part.needs.back()); !included) {
            return fail(included.error());
        }
        part.needs.pop_back();
    }
    return part;
}

inline Task<Result<Part>> finish_part(Assets& assets, Part& part) {
    for (const std::string& path : part.needs) {
        co_await yield_if_over_budget();
        Result<Asset<Part>> needed = co_await assets.load<Part>(path);
        if (!needed) co_return fail(needed.error());
        part.parts.push_back(std::move(*needed));
    }
    if (part.edition % 3 == 0) co_await next_frame();
    co_return std::move(part);
}

}  // namespace hitchless::test

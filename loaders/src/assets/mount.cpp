#include "assets/mount.hpp"

#include <algorithm>

#include <hitchless/core/detail/guarded.hpp>

#include "paths.hpp"

namespace hitchless::detail {

Mount::Mount(std::shared_ptr<Source> source, std::shared_ptr<Mount> earlier,
             std::function<void(Source&)> on_open)
    : source_(std::move(source)), earlier_(std::move(earlier)), on_open_(std::move(on_open)) {}

const Result<>& Mount::open() {
    std::call_once(opening_, [this] {
        opened_ = guarded([this] { return source_->open().map([this] { on_open_(*source_); }); });
        if (!opened_) opened_ = fail(opened_.error().about("cannot mount " + source_->name()));
    });
    return opened_;
}

std::optional<Result<StoredFile>> Mount::read(const std::string& path, std::size_t max_bytes,
                                              BufferAllocator& allocator, const Mount* end) {
    for (Mount* mount = this; mount != end; mount = mount->earlier_.get()) {
        if (!mount->open()) continue;
        Result<StoredFile> file = mount->source_->read(path, max_bytes, allocator);
        if (file || file.error().code() != ErrorCode::not_found) return file;
    }
    return std::nullopt;
}

Error Mount::explain_missing(const std::string& path) {
    std::string searched;
    std::string notes;
    for (Mount* mount = this; mount != nullptr; mount = mount->earlier_.get()) {
        if (const Result<>& opened = mount->open(); !opened) {
            notes += "; " + opened.error().message();
            continue;
        }
        searched += (searched.empty() ? " in " : ", ") + mount->source_->name();
        if (const std::optional<std::string> near = mount->source_->find_ignoring_case(path)) {
            notes += "; \"" + *near + "\" differs only in letter case";
        }
    }
    return {ErrorCode::not_found, "not found" + searched + notes};
}

Result<std::vector<std::string>> Mount::list(const std::string& folder) {
    std::vector<std::string> paths;
    for (Mount* mount = this; mount != nullptr; mount = mount->earlier_.get()) {
        if (!mount->open()) continue;
        Result<std::vector<std::string>> listed = mount->source_->list();
        if (!listed) return listed;
        for (std::string& path : *listed) {
            if (path != folder && is_within(path, folder)) paths.push_back(std::move(path));
        }
    }
    std::ranges::sort(paths);
    paths.erase(std::ranges::unique(paths).begin(), paths.end());
    return paths;
}

}  // namespace hitchless::detail

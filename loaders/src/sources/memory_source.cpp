#include <algorithm>
#include <map>
#include <mutex>
#include <vector>

#include <hitchless/loaders/memory_source.hpp>

#include "paths.hpp"

namespace hitchless {

struct MemorySource::Files {
    using Contents = std::shared_ptr<const std::string>;

    /// The folded path, then the path: files that differ only in case are neighbours.
    using Key = std::pair<std::string, std::string>;

    static Key key_of(const std::string& path) { return {detail::fold_case(path), path}; }

    /// Null `contents` removes the file.
    Result<> replace(std::string_view given, Contents contents) {
        const Result<std::string> path = detail::normalize_file_path(given);
        if (!path) return fail(path.error().about(given));
        const Key key = key_of(*path);
        std::unique_lock lock(mutex);
        by_key[key].swap(contents);
        if (!by_key[key]) by_key.erase(key);
        const std::vector<ChangeHook> hooks = watchers;
        lock.unlock();
        for (const ChangeHook& changed : hooks) changed(*path);
        return {};
    }

    Contents find(const std::string& path) {
        const Key key = key_of(path);
        const std::scoped_lock lock(mutex);
        const auto file = by_key.find(key);
        return file != by_key.end() ? file->second : nullptr;
    }

    std::string name;
    std::mutex mutex;
    std::map<Key, Contents> by_key;
    std::vector<ChangeHook> watchers;
};

MemorySource::MemorySource(std::string name) : files_(std::make_unique<Files>()) {
    files_->name = std::move(name);
}

MemorySource::~MemorySource() = default;

Result<> MemorySource::write(std::string_view path, std::string contents) {
    return files_->replace(path, std::make_shared<const std::string>(std::move(contents)));
}

Result<> MemorySource::remove(std::string_view path) {
    return files_->replace(path, nullptr);
}

std::string MemorySource::name() const {
    return files_->name;
}

Result<StoredFile> MemorySource::read(const std::string& path, std::size_t max_bytes,
                                      BufferAllocator& allocator) {
    const Files::Contents contents = files_->find(path);
    if (!contents) return fail(ErrorCode::not_found);
    Result<Buffer> copy = allocate_for_file(contents->size(), max_bytes, allocator);
    if (!copy) return fail(copy.error());
    std::ranges::copy(std::as_bytes(std::span(*contents)), copy->data());
    return StoredFile{std::move(*copy)};
}

Result<std::vector<std::string>> MemorySource::list() {
    const std::scoped_lock lock(files_->mutex);
    std::vector<std::string> paths;
    paths.reserve(files_->by_key.size());
    for (const auto& [key, contents] : files_->by_key) paths.push_back(key.second);
    return paths;
}

std::optional<std::string> MemorySource::find_ignoring_case(const std::string& path) {
    const Files::Key first(detail::fold_case(path), "");
    const std::scoped_lock lock(files_->mutex);
    const auto file = files_->by_key.lower_bound(first);
    if (file == files_->by_key.end() || file->first.first != first.first) return std::nullopt;
    return file->first.second;
}

Result<> MemorySource::watch(Runtime& /*runtime*/, ChangeHook changed) {
    const std::scoped_lock lock(files_->mutex);
    files_->watchers.push_back(std::move(changed));
    return {};
}

}  // namespace hitchless

#include <algorithm>
#include <filesystem>

#include <hitchless/loaders/pack.hpp>

#include "paths.hpp"
#include "sources/archive.hpp"
#include "sources/folder_source.hpp"

namespace hitchless {
namespace {

namespace fs = std::filesystem;

Result<std::vector<ListedFile>> list_folder(const std::string& folder) {
    Result<std::vector<std::string>> paths = detail::FolderSource(folder).list();
    if (!paths) return fail(paths.error());
    std::ranges::sort(*paths);
    const fs::path root = detail::native_path(folder);
    std::vector<ListedFile> files;
    files.reserve(paths->size());
    for (std::string& path : *paths) {
        // A broken link or a pipe has no size. Reading it says what is wrong.
        std::error_code error;
        const std::uint64_t size = fs::file_size(root / detail::native_path(path), error);
        files.push_back({std::move(path), error ? 0 : size, error ? 0 : size});
    }
    return files;
}

}  // namespace

Result<std::vector<ListedFile>> list_contents(const std::string& path) {
    std::error_code ignored;
    if (fs::is_directory(detail::native_path(path), ignored)) return list_folder(path);
    const Result<std::unique_ptr<detail::Archive>> archive = detail::archive_at(path);
    const Result<> opened = archive ? (*archive)->open() : fail(archive.error());
    if (!opened) return fail(opened.error().about(path));
    return (*archive)->contents();
}

}  // namespace hitchless

#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <string_view>

namespace hitchless::test {

/// Reference files that are kept beside the checkout. Tests skip when the folder is absent.
inline std::filesystem::path shared_folder() {
    return HITCHLESS_SHARED_FOLDER;
}

/// A path from UTF-8, whatever the system's code page.
inline std::filesystem::path native(std::string_view path) {
    return std::u8string(path.begin(), path.end());
}

/// In UTF-8, with `/` between folders.
inline std::string spelling_of(const std::filesystem::path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

inline std::string contents_of(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
}

/// A fresh folder that is deleted with this object.
class TemporaryFolder {
public:
    TemporaryFolder() { std::filesystem::create_directories(path_); }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() { std::filesystem::remove_all(path_); }

    std::string path() const { return spelling_of(path_); }
    std::string path(std::string_view name) const { return spelling_of(path_ / native(name)); }

    /// Writes a file, making its folders, and returns its full path.
    std::string write(std::string_view name, std::string_view contents) const {
        const std::filesystem::path file = path_ / native(name);
        std::filesystem::create_directories(file.parent_path());
        std::ofstream(file, std::ios::binary) << contents;
        return path(name);
    }

private:
    std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                  ("hitchless-test-" + std::to_string(std::random_device()()));
};

}  // namespace hitchless::test

#define SKIP_WITHOUT_SHARED_FOLDER()                                  \
    if (!std::filesystem::exists(::hitchless::test::shared_folder())) \
    GTEST_SKIP() << "needs the reference files in ../shared, beside the checkout"

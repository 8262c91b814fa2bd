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

    std::string path() const { return path_.string(); }
    std::string path(std::string_view name) const { return (path_ / name).string(); }

    /// Writes a file, making its folders, and returns its full path.
    std::string write(std::string_view name, std::string_view contents) const {
        std::filesystem::create_directories((path_ / name).parent_path());
        std::ofstream(path_ / name, std::ios::binary) << contents;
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

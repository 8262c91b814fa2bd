#pragma once

#include <functional>
#include <string>

#include "platform/file_system.hpp"

namespace hitchless::test {

struct Step {
    std::string name;
    std::string path;
    std::string to{};                    ///< Of a rename.
    std::span<const std::byte> bytes{};  ///< Of a write.
};

/// The real file system, with a say before each step. A write is two steps, so it can be torn.
class WatchedFiles final : public platform::FileSystem {
public:
    /// Runs on the thread that takes the step. A failure is returned in place of taking it.
    std::function<Result<>(const Step&)> before = [](const Step&) { return Result<>(); };

    Result<platform::ReadableFile> open(const std::string& path) override {
        return before({"open", path}).and_then([&] { return FileSystem::open(path); });
    }
    Result<std::unique_ptr<platform::WritableFile>> create(const std::string& path,
                                                           const std::string& target) override {
        return before({"create", path})
            .and_then([&] { return FileSystem::create(path, target); })
            .map([&](auto file) -> std::unique_ptr<platform::WritableFile> {
                return std::make_unique<File>(*this, path, std::move(file));
            });
    }
    Result<> rename(const std::string& from, const std::string& to) override {
        return before({"rename", from, to}).and_then([&] { return FileSystem::rename(from, to); });
    }
    Result<> remove(const std::string& path) override {
        return before({"remove", path}).and_then([&] { return FileSystem::remove(path); });
    }
    Result<> sync_folder(const std::string& path) override {
        return before({"sync folder", path}).and_then([&] {
            return FileSystem::sync_folder(path);
        });
    }
    Result<std::unique_ptr<platform::FolderLock>> try_lock(const std::string& path) override {
        return before({"lock", path}).and_then([&] { return FileSystem::try_lock(path); });
    }

private:
    class File final : public platform::WritableFile {
    public:
        File(WatchedFiles& files, std::string path, std::unique_ptr<WritableFile> real)
            : files_(files), path_(std::move(path)), real_(std::move(real)) {}

        Result<> write(std::uint64_t offset, std::span<const std::byte> bytes) override {
            const std::size_t half = bytes.size() / 2;
            return write_part(offset, bytes.first(half)).and_then([&] {
                return write_part(offset + half, bytes.subspan(half));
            });
        }
        Result<> sync() override {
            return files_.before({"sync", path_}).and_then([&] { return real_->sync(); });
        }
        Result<> close() override {
            return files_.before({"close", path_}).and_then([&] { return real_->close(); });
        }

    private:
        Result<> write_part(std::uint64_t offset, std::span<const std::byte> bytes) {
            return files_.before({"write", path_, {}, bytes}).and_then([&] {
                return real_->write(offset, bytes);
            });
        }

        WatchedFiles& files_;
        std::string path_;
        std::unique_ptr<WritableFile> real_;
    };
};

}  // namespace hitchless::test

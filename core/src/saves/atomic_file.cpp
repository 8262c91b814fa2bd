#include <optional>

#include <hitchless/core/atomic_file.hpp>

#include "platform/paths.hpp"
#include "saves/temporary_files.hpp"

namespace hitchless {

struct AtomicFile::State {
    State(platform::FileSystem& file_system, std::string path)
        : files(file_system),
          target(std::move(path)),
          folder(platform::parent_of(target)),
          temporary(detail::temporary_path_in(folder)) {}

    ~State() {
        file.reset();
        // What cannot be removed now is left to `remove_abandoned`.
        if (!renamed) static_cast<void>(files.remove(temporary));
    }

    /// A failed write or sync leaves the contents unknown, so no step may follow one.
    template <class Step>
    Result<> attempt(Step step) {
        if (!ended) {
            if (const Result<> done = step(); !done) ended = done.error().about(target);
        }
        return ended ? Result<>(fail(*ended)) : Result<>();
    }

    Result<> replace_target() {
        return files.rename(temporary, target).and_then([&] {
            renamed = true;
            return files.sync_folder(folder);
        });
    }

    Result<> replace_target_keeping(const std::string& backup) {
        Result<> moved = files.rename(target, backup);
        if (!moved && moved.error().code() != ErrorCode::not_found) return moved;
        Result<> replaced = replace_target();
        // If this fails too, the old file is still whole, as the backup.
        if (!replaced && moved) static_cast<void>(files.rename(backup, target));
        return replaced;
    }

    platform::FileSystem& files;
    std::string target;
    std::string folder;
    std::string temporary;
    std::unique_ptr<platform::WritableFile> file;
    std::uint64_t size = 0;
    bool renamed = false;
    std::optional<Error> ended;
};

Result<AtomicFile> AtomicFile::create(const std::string& path) {
    return create(path, platform::native_file_system());
}

Result<AtomicFile> AtomicFile::create(const std::string& path, platform::FileSystem& files) {
    Result<std::string> target = platform::absolute_path(path);
    if (!target) return fail(target.error().about(path));
    detail::Unique<State> state(new State(files, std::move(*target)));
    auto file = files.create(state->temporary, state->target);
    if (!file) return fail(file.error().about(state->target));
    state->file = std::move(*file);
    return AtomicFile(std::move(state));
}

void AtomicFile::remove_abandoned(const std::string& folder) {
    if (const Result<std::string> path = platform::absolute_path(folder)) {
        detail::remove_abandoned_temporaries(platform::native_file_system(), *path);
    }
}

AtomicFile::AtomicFile(detail::Unique<State> state) noexcept : state_(std::move(state)) {}
AtomicFile::AtomicFile(AtomicFile&& other) noexcept = default;
AtomicFile& AtomicFile::operator=(AtomicFile&& other) noexcept = default;
AtomicFile::~AtomicFile() = default;

Result<> AtomicFile::append(std::span<const std::byte> bytes) {
    const std::uint64_t offset = size();
    state().size += bytes.size();
    return overwrite(offset, bytes);
}

Result<> AtomicFile::overwrite(std::uint64_t offset, std::span<const std::byte> bytes) {
    return state().attempt([&]() -> Result<> {
        if (offset > size() || bytes.size() > size() - offset) {
            return fail(ErrorCode::invalid_argument, "overwrite() runs past what was appended");
        }
        return state().file->write(offset, bytes);
    });
}

std::uint64_t AtomicFile::size() const noexcept {
    return state().size;
}

Result<> AtomicFile::commit(const std::string& backup) {
    State& self = state();
    Result<> committed = self.attempt([&] {
        return self.file->sync().and_then([&] { return self.file->close(); }).and_then([&] {
            if (backup.empty()) return self.replace_target();
            return platform::absolute_path(backup).and_then(
                [&](const std::string& path) { return self.replace_target_keeping(path); });
        });
    });
    if (committed) {
        self.ended = Error(ErrorCode::invalid_argument, "was already committed").about(self.target);
    }
    return committed;
}

AtomicFile::State& AtomicFile::state() const noexcept {
    if (!state_) detail::misuse("this AtomicFile was moved from");
    return *state_;
}

}  // namespace hitchless

#pragma once

#include <functional>
#include <memory>
#include <string>

#include <hitchless/core/error.hpp>

namespace hitchless {

class Runtime;

/// Reports changes below a folder for as long as it lives. It may be destroyed on any thread, also
/// after its runtime; a report that is under way may still arrive.
class FolderWatch {
public:
    /// Takes a path relative to the folder: that of a file, or of a folder in which any file may
    /// have changed, where "" is the root. Runs on the network thread, so it must not block.
    using Hook = std::function<void(std::string path)>;

    /// Walks the whole folder, so call it on a worker. A change is reported once its writer has
    /// closed the file and has then left it alone for 200 ms, so that one save is one report.
    static Result<FolderWatch> start(Runtime& runtime, const std::string& folder, Hook changed);

private:
    class Session;
    struct Stop {
        void operator()(Session* session) const noexcept;
    };

    explicit FolderWatch(Session* session) noexcept : session_(session) {}

    std::unique_ptr<Session, Stop> session_;
};

}  // namespace hitchless

#include "platform/file_system.hpp"

namespace hitchless::platform {

FileSystem& native_file_system() {
    // Never destroyed, since a runtime that is a global finishes its saves at exit.
    static FileSystem& files = *new FileSystem;
    return files;
}

}  // namespace hitchless::platform

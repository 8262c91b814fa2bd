// How a changed file finds the records that were read from it.
#include "assets/library.hpp"
#include "paths.hpp"

namespace hitchless::detail {
namespace {

/// Any thread, also after the runtime has gone.
template <class Function>
void post_to(Dispatcher& dispatcher, Function function) {
    deliver(dispatcher, *new PostedCall<Function>(std::move(function)));
}

}  // namespace

std::function<void(Source&)> Library::watcher() {
    if (!hot_reload_) return [](Source&) {};
    const Source::ChangeHook changed = [weak = weak_from_this(),
                                        dispatcher = dispatcher()](std::string path) {
        post_to(*dispatcher, [weak, path = std::move(path)] {
            if (const std::shared_ptr<Library> library = weak.lock()) library->note_change(path);
        });
    };
    return [changed, &runtime = runtime_](Source& source) {
        const Result<> watching = source.watch(runtime, changed);
        if (watching) return;
        Dispatcher& dispatcher = *runtime.dispatcher();
        post_to(dispatcher, [&dispatcher, error = watching.error().about(source.name())] {
            log(dispatcher, LogLevel::warning, error.about("no hot reload").message());
        });
    };
}

void Library::note_change(std::string_view path) {
    const Result<std::string> normal = normalize_path(path);
    if (!normal) {
        return log(*dispatcher(), LogLevel::warning,
                   normal.error().about(path).about("cannot reload").message());
    }
    if (closed_) return;
    changes_.add(*normal);
    if (!linked()) notify_after_tick(runtime_, *this);
}

/// One pass serves all of a tick's changes, however many files a checkout has touched.
void Library::notify() noexcept {
    const auto changes = std::make_shared<const Changes>(std::exchange(changes_, {}));
    std::vector<Ref<Record>> affected;
    for (Record& record : records_) {
        if (changes->reach(record.path()) || changes->reach_any(record.includes())) {
            affected.emplace_back(&record);
        } else {
            record.note_changes(changes);
        }
    }
    for (const Ref<Record>& record : affected) record->reload();
}

}  // namespace hitchless::detail

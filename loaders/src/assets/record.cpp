#include "assets/record.hpp"

#include <algorithm>

#include "assets/library.hpp"

namespace hitchless::detail {

Record::Record(Library& library, std::shared_ptr<Kind> kind, std::string path)
    : Entry(std::move(path), library.dispatcher()), library_(&library), kind_(std::move(kind)) {}

Demand Record::refused(Library& library, std::shared_ptr<Kind> kind, std::string_view path,
                       const Error& cause) {
    constexpr std::size_t longest_shown = 256;
    auto* record = new Record(library, std::move(kind), std::string(path));
    record->set_error(path.empty() ? cause : cause.about(path.substr(0, longest_shown)));
    Demand demand(record);
    library.add(*record);
    if (library.closed()) record->orphan();
    return demand;
}

bool Record::shareable() const noexcept {
    return (value() || !done()) && mounts_ == library_->mounts() && loader_ == kind_->loader;
}

void Record::start(const Record* predecessor) {
    WorkOrder order = library_->work_order(*kind_);
    if (predecessor != nullptr && predecessor->self_contained_ && !predecessor->busy() &&
        predecessor->loader_ == order.loader) {
        order.earlier_value = predecessor->value();
        order.earlier_mounts = predecessor->mounts_;
    }
    mounts_ = order.mounts.get();
    loader_ = order.loader;
    attempt_ = Ref<Attempt>(new Attempt(*this, std::move(order), library_->stages()));
    ++library_->loads_in_flight;
    attempt_->schedule(priority_);
}

void Record::stop() noexcept {
    if (!attempt_) return;
    --library_->loads_in_flight;
    changes_meanwhile_.clear();
    std::exchange(attempt_, {})->cancel();
}

void Record::add_requester(Priority priority, Record* parent) {
    library_->cache().remove(*this);
    evicted_ = false;
    if (parent == nullptr) return set_priority(std::max(own_priority_, priority));
    parent->relations.children.emplace_back(*parent, *this);
    parent->self_contained_ = false;
}

void Record::set_priority(Priority priority) {
    own_priority_ = priority;
    update_priority();
}

void Record::update_priority() {
    Priority highest = own_priority_;
    for (std::size_t index = index_of(highest); index < priority_count; ++index) {
        if (relations.parents_by_priority[index] > 0) highest = static_cast<Priority>(index);
    }
    if (std::exchange(priority_, highest) == highest || !attempt_) return;
    attempt_->schedule(highest);
    for (Dependency& dependency : relations.children) dependency.set_priority(highest);
}

bool Record::add_includes(std::vector<std::string> paths) {
    const auto changed = std::exchange(changes_meanwhile_, {});
    if (paths.empty()) return true;
    self_contained_ = false;
    // Earlier ones stay: after a broken edit, repairing any of them must bring a reload.
    includes_.insert(includes_.end(), paths.begin(), paths.end());
    std::ranges::sort(includes_);
    includes_.erase(std::ranges::unique(includes_).begin(), includes_.end());
    return std::ranges::none_of(changed, [&](const std::shared_ptr<const Changes>& changes) {
        return changes->reach_any(paths);
    });
}

void Record::note_changes(const std::shared_ptr<const Changes>& changes) {
    if (attempt_ && attempt_->reading()) changes_meanwhile_.push_back(changes);
}

void Record::conclude(Result<Ref<Box>> outcome) {
    const Ref<Record> self(this);
    stop();
    settle_dependencies(outcome ? outcome->get() : nullptr);
    if (!done()) {
        if (outcome) {
            set_value(std::move(*outcome));
            notify_all(change_waiters);
        } else {
            set_error(outcome.error().about(path()));
        }
        notify_all(waiters);
    } else if (outcome) {
        next_value_ = std::move(*outcome);
        if (!Waiter::linked()) notify_after_tick(library_->runtime(), *this);
    } else {
        const Error error = outcome.error().about(path());
        if (!value()) set_error(error);
        tell_parents(false);
        log(dispatcher(), LogLevel::warning,
            error.about(value() ? "reload failed, so the old version stays" : "reload failed")
                .message());
    }
}

void Record::settle_dependencies(const Box* value) {
    if (value != nullptr) {
        constexpr std::size_t bookkeeping = 512;
        weight_ = value->bytes() + bookkeeping;
        for (const Dependency& dependency : relations.children) {
            weight_ += std::min(dependency.child->weight(), SIZE_MAX - weight_);
        }
        relations.old_children.clear();
    }
    if (library_->hot_reload()) {
        relations.old_children.splice(relations.old_children.end(), relations.children);
    } else if (value != nullptr) {
        relations.made_from.clear();
        for (const Dependency& dependency : relations.children) {
            relations.made_from.emplace_back(dependency.child->kind_, dependency.child->path());
        }
    }
    relations.children.clear();
}

void Record::reload() {
    const bool was_refused = loader_ == nullptr;
    if (library_ == nullptr || was_refused) return;
    child_changed_ = false;
    if (!wanted()) {
        library_->unlist(*this);
        return evict();
    }
    library_->note_reload();
    stop();
    settle_dependencies(nullptr);
    start();
}

void Record::notify() noexcept {
    previous_value_ = set_value(std::exchange(next_value_, {}));
    request_review();
    tell_parents(true);
    notify_all(change_waiters);
}

/// A parent reloads once its changed children have all settled, so that a diamond reloads it once.
void Record::tell_parents(bool changed) {
    std::vector<Ref<Record>> parents;
    for (const Dependency& dependency : relations.parents) {
        if (changed) dependency.parent.child_changed_ = true;
        if (dependency.parent.child_changed_) parents.emplace_back(&dependency.parent);
    }
    for (const Ref<Record>& parent : parents) {
        if (parent->child_changed_ && parent->children_have_settled()) parent->reload();
    }
}

bool Record::children_have_settled() {
    std::list<Dependency>& children = relations.old_children;
    const auto unsettled = std::ranges::find_if(children, [](const Dependency& dependency) {
        return dependency.child->done() &&
               (dependency.child->busy() || dependency.child->child_changed_);
    });
    if (unsettled == children.end()) return true;
    // The next search starts where this one ended, so that n changed children cost n steps.
    children.splice(children.end(), children, children.begin(), unsettled);
    return false;
}

void Record::evict() noexcept {
    library_->cache().remove(*this);
    evicted_ = true;
    request_review();
}

void Record::review() {
    previous_value_ = {};
    if (library_ == nullptr || wanted()) return;
    const bool keep = value() && !busy() && !evicted_ && !child_changed_ && library_->lists(*this);
    if (keep && library_->cache().add(*this)) return;
    leave_library();
    Ref<Box> box = set_value({});
    // This step is already under the budget, so a main-thread value need not queue for another.
    if (box && box->home() == Box::Home::main_thread) Box::drop_now(std::move(box));
}

void Record::leave_library() noexcept {
    // First, since the destructors of a cancelled stage may ask for this path again.
    library_->unlist(*this);
    stop();
    relations.children.clear();
    relations.old_children.clear();
    Waiter::unlink();
    std::exchange(library_, nullptr)->remove(*this);
}

void Record::orphan() noexcept {
    set_orphaned();
    leave_library();
    Box::drop_now(std::exchange(next_value_, {}));
    Box::drop_now(std::exchange(previous_value_, {}));
    if (!done()) set_error(assets_destroyed().about(path()));
    notify_all(change_waiters);
    notify_all(waiters);
}

bool Record::drop_unwanted_value() noexcept {
    if (wanted() || !value()) return false;
    Box::drop_now(set_value({}));
    return true;
}

}  // namespace hitchless::detail

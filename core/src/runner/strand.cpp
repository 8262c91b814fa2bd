#include <cstring>

#include <hitchless/core/task_handle.hpp>

#include "runner/stepper.hpp"
#include "runner/strand_name.hpp"

namespace hitchless {
namespace detail {

void Strand::free_name() noexcept {
    free_frame(const_cast<char*>(name), std::strlen(name) + 1);
}

void Strand::notify() noexcept {
    Stepper::of(*this).wake(*this);
}

std::string_view display_name(const char* function) noexcept {
    return function == nullptr || std::strcmp(function, "operator()") == 0 ? "lambda" : function;
}

void set_name(Strand& strand, std::string_view name) {
    name = name.substr(0, name.find('\0'));
    if (name.empty()) return;
    auto* copy = static_cast<char*>(allocate_frame(name.size() + 1));
    copy[name.copy(copy, name.size())] = '\0';
    strand.name = copy;
    strand.owns_name = true;
}

}  // namespace detail

Result<> TaskHandle::result() const {
    if (!done()) detail::misuse("a task has no result until done() is true");
    if (!strand_) return fail(ErrorCode::cancelled);
    if (strand_->failure) return fail(*strand_->failure);
    return {};
}

void TaskHandle::cancel() const noexcept {
    if (!done()) detail::Stepper::of(*strand_).cancel(*strand_);
}

}  // namespace hitchless

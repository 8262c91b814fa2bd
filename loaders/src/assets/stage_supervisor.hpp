#pragma once

#include <hitchless/core/detail/strand.hpp>

namespace hitchless::detail {

class Record;

/// Supervises one of this module's tasks.
class StageSupervisor : public Supervisor {
public:
    bool supervises_loading() const noexcept final { return true; }

    /// The record that depends on whatever the task requests, if there is one.
    virtual Record* dependant() const noexcept { return nullptr; }

protected:
    ~StageSupervisor() = default;
};

}  // namespace hitchless::detail

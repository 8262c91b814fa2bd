#pragma once

#include <hitchless/core/detail/strand.hpp>

namespace hitchless::detail {

class Record;

/// Every supervised task is one of this module's.
class StageSupervisor : public Supervisor {
public:
    /// The record that depends on whatever the task requests, if there is one.
    virtual Record* dependant() const noexcept { return nullptr; }

protected:
    ~StageSupervisor() = default;
};

}  // namespace hitchless::detail

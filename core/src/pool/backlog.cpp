#include "pool/backlog.hpp"

namespace hitchless::detail {

void Backlog::add(Inbox<Job>::Batch jobs) {
    IntrusiveList<Job> oldest_first = jobs.take_in_order();
    while (Job* job = oldest_first.pop_front()) {
        (job->frees_memory ? freeing_ : group_of(*job).lanes[job->job_priority]).push_back(*job);
    }
}

Job* Backlog::pop(Throttles throttles) noexcept {
    if (Job* job = freeing_.pop_front()) return job;
    // Another worker may shut a throttle between the two looks at it; then look again.
    while (const unsigned occupied = startable(throttles)) {
        const Priority priority = picker_.pick(occupied);
        for (auto group = groups_.begin(); group != groups_.end(); ++group) {
            if (group->startable(throttles) == 0 || group->lanes[priority].empty()) continue;
            Job* job = group->lanes[priority].pop_front();
            // Going to the back makes groups take turns.
            std::list<Group>& home = group->lanes.occupied() != 0 ? groups_ : spare_groups_;
            home.splice(home.end(), groups_, group);
            return job;
        }
    }
    return nullptr;
}

unsigned Backlog::Group::startable(Throttles throttles) const noexcept {
    const bool open = throttle == nullptr || throttles == Throttles::ignored || throttle->open();
    return open ? lanes.occupied() : 0;
}

unsigned Backlog::startable(Throttles throttles) const noexcept {
    unsigned occupied = 0;
    for (const Group& group : groups_) occupied |= group.startable(throttles);
    return occupied;
}

Backlog::Group& Backlog::group_of(const Job& job) {
    for (Group& group : groups_) {
        if (group.throttle == job.throttle) return group;
    }
    if (spare_groups_.empty()) spare_groups_.emplace_back();
    groups_.splice(groups_.end(), spare_groups_, spare_groups_.begin());
    groups_.back().throttle = job.throttle;
    return groups_.back();
}

}  // namespace hitchless::detail

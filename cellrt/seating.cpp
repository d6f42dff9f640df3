#include "cellrt/seating.hpp"

#include <sched.h>

#include "cellrt/system.hpp"

namespace paraml::cellrt {
namespace {

/// The core that no node has may be another program's, and then moving does no good.
constexpr Time leastStay = std::chrono::milliseconds(5);

}  // namespace

bool Seating::moveIfCramped() {
  const int core = sched_getcpu();
  memory_.door(place_).core = core;
  cpu_set_t taken;
  CPU_ZERO(&taken);
  for (NodeId other = 0; other < memory_.nodes(); ++other) {
    const LaneMemory::Door& door = memory_.door(other);
    if (other != place_ && !door.asleep) {
      CPU_SET(door.core, &taken);
    }
  }
  cpu_set_t allowed;
  if (!CPU_ISSET(core, &taken) || systemTime() < nextMove_) {
    return false;
  }
  nextMove_ = systemTime() + leastStay;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
    return false;
  }
  cpu_set_t free;
  CPU_AND(&taken, &taken, &allowed);
  CPU_XOR(&free, &allowed, &taken);
  if (CPU_COUNT(&free) == 0 || sched_setaffinity(0, sizeof free, &free) != 0) {
    return false;
  }
  sched_setaffinity(0, sizeof allowed, &allowed);
  memory_.door(place_).core = sched_getcpu();
  return true;
}

}  // namespace paraml::cellrt

#include "cellrt/system.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace paraml::cellrt {

Time systemTime() {
  return std::chrono::system_clock::now().time_since_epoch();
}

std::uint32_t usableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

std::size_t machineMemory() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

void sleepUntil(std::optional<Time> deadline, std::span<pollfd> descriptors) {
  timespec limit{};
  if (deadline) {
    const Time left = std::max(*deadline - systemTime(), Time::zero());
    const auto seconds = std::chrono::floor<std::chrono::seconds>(left);
    limit = {.tv_sec = seconds.count(), .tv_nsec = (left - seconds).count()};
  }
  const int ready =
      ppoll(descriptors.data(), descriptors.size(), deadline ? &limit : nullptr, nullptr);
  if (ready < 0 && errno != EINTR) {
    throw std::system_error(errno, std::generic_category(), "waiting for input");
  }
}

}  // namespace paraml::cellrt

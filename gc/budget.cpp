#include "gc/budget.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace paraml::gc {

namespace {

constexpr std::size_t defaultLeast = std::size_t{8} << 20U;

/// With a nursery of a fixed size, the least budget is at most this many nurseries, so that a test
/// with a tiny one has major collections too.
constexpr std::size_t nurseriesPerBudget = 32;

/// Lowers `bytes` to the limit of the control group and of each that holds it, as a container or
/// a batch system sets them. A line of the kernel's list is "number:controllers:path".
std::size_t withinControlGroups(std::size_t bytes) {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool isUnified = line.starts_with("0::");
    if (!isUnified && line.find(":memory:") == std::string::npos) {
      continue;
    }
    const std::string root = isUnified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    const std::string file = isUnified ? "/memory.max" : "/memory.limit_in_bytes";
    for (std::string folder = root + line.substr(line.find(":/") + 1); folder.size() >= root.size();
         folder.resize(folder.rfind('/'))) {
      if (std::size_t limit = 0; std::ifstream(folder + file) >> limit) {
        bytes = std::min(bytes, limit);
      }
    }
  }
  return bytes;
}

std::size_t usableMemory() {
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) {
      bytes = std::min<std::size_t>(bytes, limit.rlim_cur);
    }
  }
  return withinControlGroups(bytes);
}

}  // namespace

Budget::Budget(const HeapOptions& options)
    : least_(options.nurseryBytes == 0
                 ? defaultLeast
                 : std::min(defaultLeast, options.nurseryBytes * nurseriesPerBudget)),
      limit_(options.limitBytes != 0 ? options.limitBytes : usableMemory() / 2) {
  renew(0);
}

void Budget::renew(std::size_t liveBytes) {
  live_ = liveBytes;
  charged_ = 0;
  // The steps shorten near the limit, so that the last shows who is growing. Even past it something
  // is allowed: whoever holds the memory must run to let go of it.
  const std::size_t room = std::max((limit_ - std::min(limit_, live_)) / 2, limit_ / 16);
  allowed_ = std::min(std::max(least_, live_), room);
}

}  // namespace paraml::gc

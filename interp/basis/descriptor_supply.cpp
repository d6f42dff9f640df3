#include "interp/basis/descriptor_supply.hpp"

#include <sys/resource.h>

#include <algorithm>

namespace paraml::interp::basis {
namespace {

/// However high the limit, each dead file also holds a buffer.
constexpr rlim_t mostCounted = 4096;

/// Like the descriptors themselves, this belongs to the OS process.
rlim_t openedSinceCollection = 0;

}  // namespace

// The system gives the lowest free descriptor, so a high one shows that few are left. The runtime
// needs some of those, and cannot wait for a collection as ML can.
Int noteDescriptor(gc::Heap& heap, int descriptor) {
  const Int result = outcome::of(descriptor);
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlim_t supply = std::min(limit.rlim_cur, mostCounted);
  const bool areFew = result >= static_cast<Int>(supply / 4 * 3);
  if (result == -EMFILE || result == -ENFILE || (areFew && ++openedSinceCollection > supply / 8)) {
    openedSinceCollection = 0;
    heap.requestMajorCollection();
  }
  return result;
}

}  // namespace paraml::interp::basis

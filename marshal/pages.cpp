#include "marshal/pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace paraml::marshal {

void expectFilling(void* memory, std::size_t bytes) {
  constexpr std::size_t hugePageBytes = std::size_t{2} << 20U;
  if (std::align(hugePageBytes, hugePageBytes, memory, bytes) != nullptr) {
    madvise(memory, bytes / hugePageBytes * hugePageBytes, MADV_HUGEPAGE);
  }
}

}  // namespace paraml::marshal

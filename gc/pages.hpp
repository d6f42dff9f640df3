// Address space from the OS, whose pages are zero and are committed as they are touched.
#pragma once

#include <sys/mman.h>

#include <cerrno>
#include <cstddef>
#include <system_error>

namespace paraml::gc {

/// `purpose` is for the message, should there be none to have. Give it back with `munmap`.
inline void* reservePages(std::size_t bytes, const char* purpose) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), purpose);
  }
  return memory;
}

}  // namespace paraml::gc

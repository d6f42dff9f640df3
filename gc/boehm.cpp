#include "gc/boehm.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

// Without GC_THREADS, Boehm's header leaves the creation of threads alone.
#include <gc/gc.h>
#include <gc/gc_mark.h>

namespace paraml::gc::boehm {

namespace {

/// Up to this the heap has small pages, so that a cell which does little stays small.
constexpr std::size_t smallHeapBytes = std::size_t{512} << 10U;

/// Beyond that it grows by multiples of this, so that nearly all its pages can be huge ones.
constexpr std::size_t sectionGrain = std::size_t{32} << 20U;

/// Boehm's hooks take no argument of ours.
struct Hooks {
  const std::function<void()>* trace = nullptr;
  std::size_t heapBytes = 0;
} hooks;

/// Boehm does scan its own frames, and so whatever earlier calls left in their unused words.
[[gnu::noinline]] void clearStackBelow() {
  std::array<char, 16384> stale;
  explicit_bzero(stale.data(), stale.size());
}

void runCollection(void (*collection)(), const std::function<void()>& trace) {
  hooks.trace = &trace;
  GC_enable();
  clearStackBelow();
  collection();
  GC_disable();
}

void* take(std::size_t bytes) {
  return GC_malloc_atomic_ignore_off_page(bytes);
}

void adviseHugePages(void* section, std::size_t bytes) {
  const auto page = static_cast<Word>(sysconf(_SC_PAGESIZE));
  madvise(reinterpret_cast<void*>(reinterpret_cast<Word>(section) / page * page), bytes,
          MADV_HUGEPAGE);
}

/// Maps a section of at least `bytes`, and gives its start.
void* takeFromNewSection(std::size_t bytes) {
  const std::size_t before = hooks.heapBytes;
  GC_set_max_heap_size(0);
  // Should the OS refuse so much, Boehm asks for less as it allocates.
  GC_expand_hp((std::max(bytes, before / 16) / sectionGrain + 1) * sectionGrain);
  void* block = take(bytes);
  if (block != nullptr) {
    adviseHugePages(block, hooks.heapBytes - before);
  }
  GC_set_max_heap_size(hooks.heapBytes);
  return block;
}

}  // namespace

void start() {
  if (GC_is_init_called() != 0) {
    return;
  }
  GC_set_all_interior_pointers(0);
  GC_set_no_dls(1);
  GC_set_dont_precollect(1);
  GC_set_warn_proc(GC_ignore_warn_proc);
  GC_set_on_heap_resize([](GC_word bytes) { hooks.heapBytes = bytes; });
  GC_init();
  GC_disable();
  // This replaces the scanning of C stacks.
  GC_set_push_other_roots([] {});
  // Tracing takes a marked block for one that it has been through. So it must come first, before
  // Boehm marks whatever its own registers and frames seem to point to.
  GC_set_on_collection_event([](GC_EventType event) {
    if (event == GC_EVENT_MARK_START) {
      (*hooks.trace)();
    }
  });
  GC_expand_hp(smallHeapBytes);
  // From here on, only takeFromNewSection lets the heap grow.
  GC_set_max_heap_size(hooks.heapBytes);
}

Word* allocate(std::size_t bytes) {
  void* block = take(bytes);
  return static_cast<Word*>(block != nullptr ? block : takeFromNewSection(bytes));
}

void collect(const std::function<void()>& trace) {
  runCollection(GC_gcollect, trace);
}

void collectAndRelease(const std::function<void()>& trace) {
  // Boehm releases only what has been free for two collections.
  constexpr int rounds = 3;
  for (int round = 0; round < rounds; ++round) {
    runCollection(GC_gcollect_and_unmap, trace);
  }
}

void mark(const Word* block) {
  GC_set_mark_bit(block);
}

bool isMarked(const Word* block) {
  return GC_is_marked(block) != 0;
}

}  // namespace paraml::gc::boehm

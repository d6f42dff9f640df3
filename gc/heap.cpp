#include "gc/heap.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <vector>

#include "gc/budget.hpp"
#include "gc/externals.hpp"
#include "gc/marker.hpp"
#include "gc/nursery_memory.hpp"
#include "gc/old_space.hpp"
#include "gc/promoter.hpp"
#include "gc/root_table.hpp"
#include "gc/weak_roots.hpp"

namespace paraml::gc {

namespace {

/// What C++ code may fill of the nursery; the rest is the engines' slack.
constexpr std::size_t usableBytes = Nursery::reservedBytes / 2;
static_assert(usableBytes + Nursery::slackBytes < Nursery::reservedBytes);

constexpr std::size_t leastRemembered = 4096;

/// A guess at what an External holds outside the heap.
constexpr std::size_t externalBytes = 128;

/// Free pages go back to the OS at once when the live data falls by this much, and to a quarter.
constexpr std::size_t steepFallBytes = std::size_t{128} << 20U;

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

struct Heap::State {
  State(const HeapOptions& options, const Nursery& nursery, Gap& gap)
      : budget(options),
        memory(options.nurseryBytes, budget.limit()),
        old(gap),
        promoter(nursery, gap, [this](std::size_t size) { return allocateSurely(size); }) {}

  bool isDue() const { return budget.isDue(old.allocatedBytes()); }

  Word* allocateSurely(std::size_t size) {
    Word* object = old.allocate(size);
    if (object == nullptr) {
      exhausted(budget.liveBytes() + old.allocatedBytes());
    }
    return object;
  }

  [[noreturn]] void exhausted(std::size_t wanted) const {
    report("paraml: out of memory: the heap cannot hold " + std::to_string(wanted >> 20U) +
           " MB\n");
    std::fflush(nullptr);
    std::_Exit(1);
  }

  Budget budget;
  NurseryMemory memory;
  OldSpace old;
  Promoter promoter;
  RootTable rootTable;
  std::vector<RootSet*> rootSets;

  /// Every old slot that holds a young value is in `remembered`, or lies in one of `bornOld`.
  std::vector<Word*> remembered = std::vector<Word*>(leastRemembered);
  std::vector<Value> bornOld;

  HeapStatistics statistics;
  std::function<void(std::string_view)> report = [](std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stderr);
  };

  /// Last, since their destructors may release Roots.
  Externals externals;
};

Heap::Heap(HeapOptions options) : state_(std::make_unique<State>(options, nursery_, gap_)) {
  nursery_.base = reinterpret_cast<Word>(state_->memory.begin());
  resetNursery();
}

Heap::~Heap() = default;

Value Heap::allocateSlowly(Header header) {
  const std::size_t words = header.words();
  if (words <= largeWords && usedBytes() < usableBytes) {
    return allocateYoung(header, words);
  }
  const Value object = allocateOld(header);
  if (header.scanned() != 0) {
    // The barrier reads a slot before it writes, and a maker may abandon an object half filled.
    std::fill_n(object.fields(), header.scanned(), 0);
    state_->bornOld.push_back(object);
  }
  return object;
}

Word* Heap::takeOld(std::size_t words) {
  Word* object = nullptr;
  if (words <= largeWords) {
    // Only one call of C++ code can take so much between collections, as it reads a message.
    requireFit(state_->old.allocatedBytes() / 2);
    object = state_->allocateSurely(words + 1);
  } else {
    requireFit(words * sizeof(Word));
    object = state_->old.allocate(words + 1);
  }
  if (object == nullptr) {
    throw OutOfMemory();
  }
  if (state_->isDue() || (words > largeWords && !hasRoomFor(0))) {
    requestMajorCollection();
  }
  return object;
}

Value Heap::makeFilled(Header header, Word element) {
  const std::size_t words = header.words();
  // An old object that starts with nothing young need be neither cleared nor scanned.
  const bool staysOld = words > largeWords && !nursery_.isYoung(element);
  const Value sequence = staysOld ? allocateOld(header) : allocate(header);
  std::fill_n(sequence.fields(), words, element);
  return sequence;
}

Value Heap::makeString(std::string_view text) {
  const Value string = allocate(Header::sequence(Kind::Bytes, text.size()));
  text.copy(string.bytes(), text.size());
  return string;
}

Value Heap::makeRecord(std::initializer_list<Value> fields, Word tag) {
  const Value record = allocate(Header::fixed(Kind::Record, fields.size(), fields.size(), tag));
  std::ranges::transform(fields, record.fields(), &Value::bits);
  return record;
}

Value Heap::makeExternal(std::unique_ptr<External> external) {
  const Value owner = allocate(Header::fixed(Kind::External, 1, 0));
  owner.fields()[0] = reinterpret_cast<Word>(external.get());
  state_->externals.add(owner, isYoung(owner), std::move(external));
  return owner;
}

void Heap::storedRange(Value object, std::size_t first, std::size_t count) {
  if (isYoung(object)) {
    return;
  }
  // Most stretches hold nothing young, which vector instructions find out without a branch.
  constexpr std::size_t stretch = 32;
  const Word base = nursery_.base;
  const auto mayHoldYoung = [base](const Word* slots) {
    Word zeros = 0;
    for (std::size_t index = 0; index < stretch; ++index) {
      const Word outside = (slots[index] - base) & Nursery::youngMask;
      zeros |= (outside - 1) & ~outside;
    }
    return static_cast<std::int64_t>(zeros) < 0;
  };
  for (std::size_t done = 0; done < count; done += stretch) {
    const std::span slots(object.fields() + first + done, std::min(stretch, count - done));
    if (slots.size() == stretch && !mayHoldYoung(slots.data())) {
      continue;
    }
    for (Word& slot : slots) {
      if (nursery_.isYoung(slot)) {
        remember(slot);
      }
    }
  }
}

void Heap::makeRoomToRemember() {
  std::vector<Word*>& slots = state_->remembered;
  std::size_t kept = slots.size();
  if (kept * sizeof(Word*) >= state_->memory.bytes()) {
    // A collection empties the buffer for nothing, but a loop may never come to a safe point.
    if (wantsCollection()) {
      auto end = std::unique(slots.begin(), slots.end());
      end = std::remove_if(slots.begin(), end,
                           [&](const Word* slot) { return !nursery_.isYoung(*slot); });
      std::sort(slots.begin(), end);
      kept = static_cast<std::size_t>(std::unique(slots.begin(), end) - slots.begin());
    }
    requestCollection();
  }
  if (kept > slots.size() / 2) {
    slots.resize(slots.size() * 2);
  }
  nursery_.rememberedNext = slots.data() + kept;
  nursery_.rememberedEnd = slots.data() + slots.size();
}

void Heap::collect() {
  collectMinor();
  if (state_->isDue()) {
    collectMajor();
  }
  state_->externals.destroyDead();
}

void Heap::collectAll() {
  collectMinor();
  collectMajor();
  state_->externals.destroyDead();
}

void Heap::requestMajorCollection() {
  state_->budget.spend();
  requestCollection();
}

bool Heap::isOverfull() const {
  return state_->budget.liveBytes() > state_->budget.ceiling();
}

bool Heap::hasRoomFor(std::size_t bytes) const {
  const State& state = *state_;
  const std::size_t taken = state.budget.liveBytes() + state.old.allocatedBytes() + usedBytes();
  return bytes + taken <= state.budget.ceiling();
}

void Heap::requireFit(std::size_t bytes) const {
  if (bytes > state_->budget.ceiling()) {
    throw OutOfMemory();
  }
}

std::size_t Heap::limitBytes() const {
  return state_->budget.limit();
}

void Heap::collectMinor() {
  const Stopwatch stopwatch;
  State& state = *state_;
  const std::size_t before = state.old.allocatedBytes();

  for (RootSet* roots : state.rootSets) {
    roots->visitRoots(state.promoter);
  }
  state.rootTable.visitRoots(state.promoter);
  state.promoter.visitScattered({state.remembered.data(), nursery_.rememberedNext});
  for (const Value object : state.bornOld) {
    for (Word& slot : std::span(object.fields(), object.header().scanned())) {
      state.promoter.visit(slot);
    }
  }
  state.bornOld.clear();

  const std::size_t promoted = state.old.allocatedBytes() - before;
  state.budget.charge(state.externals.sweepYoung() * externalBytes);
  state.memory.recycle(usedBytes(), promoted, state.budget.liveBytes());
  resetNursery();

  ++state.statistics.minorCollections;
  state.statistics.promotedBytes += promoted;
  state.statistics.seconds += stopwatch.seconds();
}

void Heap::collectMajor() {
  const Stopwatch stopwatch;
  State& state = *state_;
  const std::size_t before = state.budget.liveBytes();
  const bool wasOverfull = isOverfull();
  state.old.collect([&] {
    Marker marker(state.old);
    std::vector<WeakRootSet*> weakSets;
    for (RootSet* roots : state.rootSets) {
      if (auto* weak = dynamic_cast<WeakRootSet*>(roots)) {
        weakSets.push_back(weak);
      } else {
        roots->visitRoots(marker);
      }
    }
    // Last, so that what a set reaches is counted as that set's.
    state.rootTable.visitRoots(marker);
    // What only weak roots keep is soon to go, and should not put off the next collection.
    state.budget.renew(marker.reachedBytes());
    for (WeakRootSet* weak : weakSets) {
      weak->inspect(OldSpace::isMarked);
      weak->visitRoots(marker);
    }
    marker.reachedBytes();
    state.externals.sweepOld();
  });

  const std::size_t live = state.budget.liveBytes();
  if (wasOverfull && live > before && before / 2 > state.budget.limit()) {
    state.exhausted(live);
  }
  if ((wasOverfull && !isOverfull()) || (live < before / 4 && before - live > steepFallBytes)) {
    state.old.release();
  }

  const double seconds = stopwatch.seconds();
  ++state.statistics.majorCollections;
  state.statistics.liveBytes = live;
  state.statistics.seconds += seconds;
  state.statistics.majorSeconds += seconds;
}

void Heap::resetNursery() {
  nursery_.next = state_->memory.begin();
  nursery_.limit = nursery_.next + state_->memory.bytes() / sizeof(Word);

  std::vector<Word*>& slots = state_->remembered;
  if (slots.size() > std::max(leastRemembered, 4 * state_->memory.bytes() / sizeof(Word*))) {
    slots = std::vector<Word*>(leastRemembered);
  }
  nursery_.rememberedNext = slots.data();
  nursery_.rememberedEnd = slots.data() + slots.size();
}

void Heap::requestCollection() {
  nursery_.limit = reinterpret_cast<Word*>(nursery_.base - sizeof(Word));
}

std::size_t Heap::usedBytes() const {
  return reinterpret_cast<Word>(nursery_.next) - nursery_.base;
}

void Heap::addRoots(RootSet& roots) {
  state_->rootSets.push_back(&roots);
}

void Heap::removeRoots(RootSet& roots) {
  std::erase(state_->rootSets, &roots);
}

void Heap::onExhaustion(std::function<void(std::string_view)> report) {
  state_->report = std::move(report);
}

const HeapStatistics& Heap::statistics() const {
  return state_->statistics;
}

Root::Root(Heap& heap, Value value)
    : table_(&heap.state_->rootTable), slot_(table_->take(value, heap.isYoung(value))) {}

void Root::release() {
  table_->give(slot_);
}

}  // namespace paraml::gc

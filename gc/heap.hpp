// The heap of one OS process: a copying nursery in front of the Boehm collector.
//
// Invariant: objects move or die only in `collect`, which engines call at their safe points and
// a scheduler may call between slices. Allocation never collects, so C++ code may hold plain
// Values for as long as it runs no ML. What must last longer goes in a Root or a RootSet.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include "gc/value.hpp"

namespace paraml::gc {

/// A C++ object that an ML value owns, and that is destroyed after the collection which finds
/// that value dead. Its destructor must not allocate in the heap.
class External {
 public:
  virtual ~External() = default;

  /// For messages: "the open file log.txt".
  virtual std::string describe() const = 0;
};

/// What the collector passes to a RootSet. A major collection always follows a minor one, and
/// moves nothing.
class RootVisitor {
 public:
  /// A minor collection need only be shown the slots written since the last collection.
  virtual bool isMinor() const = 0;
  /// Keeps the value in `slot` alive, and updates it if it moves.
  virtual void visit(Word& slot) = 0;
  /// In a major collection, the size of all that the slots visited so far keep alive.
  virtual std::size_t reachedBytes() { return 0; }

 protected:
  ~RootVisitor() = default;
};

class RootSet {
 public:
  virtual void visitRoots(RootVisitor& visitor) = 0;

 protected:
  ~RootSet() = default;
};

struct HeapOptions {
  std::size_t nurseryBytes = 0;  ///< 0 for a size that adapts to the program
  std::size_t limitBytes = 0;    ///< Of the old space; 0 for half the machine's memory
};

struct HeapStatistics {
  std::size_t minorCollections = 0;
  std::size_t majorCollections = 0;
  std::size_t promotedBytes = 0;
  double seconds = 0;         ///< Of all collections
  double majorSeconds = 0;    ///< The major ones' share of that
  std::size_t liveBytes = 0;  ///< After the latest major collection
};

/// The state that engines use directly. Its address, and `base`, last as long as the heap.
///
///   base            next        limit                                  base + reservedBytes
///    | objects ...   | free      | room to run on until a safe point ...           |
///
/// Allocating: take words at `next`. Once `next` has passed `limit`, collect at a safe point. The
/// limit is soft: having seen `next <= limit`, or just after a collection, an engine may take up
/// to `slackBytes` without looking again. C++ code may lower `limit` to ask for a collection, and
/// moves `next`, so an engine that keeps `next` in a register stores and reloads it round calls.
///
/// Assigning `value` to `slot` of `object`, before the store itself:
///
///   if isYoung(value) and not isYoung(object) and not isYoung(*slot):
///     *rememberedNext++ = slot, then store, and
///     if rememberedNext == rememberedEnd: Heap::makeRoomToRemember()
struct Nursery {
  static constexpr std::size_t reservedBytes = std::size_t{1} << 28U;
  static constexpr std::size_t slackBytes = std::size_t{1} << 26U;
  /// Fits a sign-extended 32-bit immediate. Bit 0 rules out integers.
  static constexpr Word youngMask = ~Word{reservedBytes - 1} | 1U;

  Word* next = nullptr;
  Word* limit = nullptr;
  Word base = 0;
  Word** rememberedNext = nullptr;
  Word** rememberedEnd = nullptr;

  bool isYoung(Word bits) const { return ((bits - base) & youngMask) == 0; }
};

/// Free words of the old space.
struct Gap {
  Word* next = nullptr;
  Word* end = nullptr;

  std::size_t words() const { return static_cast<std::size_t>(end - next); }
};

/// Thrown for an object that the heap could not hold even if it held nothing else, or for which
/// the OS has no memory. The heap is as it was.
class OutOfMemory : public std::bad_alloc {
 public:
  const char* what() const noexcept override { return "out of memory"; }
};

class Root;

/// At most one exists at a time. Its limit is soft: the heap says when it `isOverfull`, and its
/// user must then let go of something. At twice the limit, the OS process ends with a message.
class Heap {
 public:
  /// Objects of more words than this are never copied: `allocate` puts them in the old space.
  static constexpr std::size_t largeWords = 32768;
  /// In the old space, objects of up to this many words are packed end to end.
  static constexpr std::size_t packedWords = 1023;

  explicit Heap(HeapOptions options = {});
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  /// An object with its header set and its padding zero. The caller fills every other word, with
  /// plain stores, before the next collection.
  Value allocate(Header header) {
    const std::size_t words = header.words();
    Word* object = nursery_.next;
    if (words > largeWords || object > nursery_.limit) [[unlikely]] {
      return allocateSlowly(header);
    }
    return allocateYoung(header, words);
  }

  /// The same, in the old space, for a large graph that will outlive the nursery. The caller
  /// must `remember` each field that it fills with a young value, and may leave unfilled an object
  /// that nothing reaches.
  Value allocateOld(Header header) {
    const std::size_t words = header.words();
    Word* object = gap_.next;
    if (words > packedWords || words >= gap_.words()) [[unlikely]] {
      object = takeOld(words);
    } else {
      gap_.next = object + 1 + words;
    }
    return initialise(object, header, words);
  }

  /// A sequence of whole words, each of which is `element`.
  Value makeFilled(Header header, Word element);
  Value makeString(std::string_view text);
  Value makeRecord(std::initializer_list<Value> fields, Word tag = 0);
  Value makeExternal(std::unique_ptr<External> external);
  static External& externalOf(Value value) {
    return *reinterpret_cast<External*>(value.fields()[0]);
  }

  /// Assigns to a scanned field or element of any object.
  void store(Value object, std::size_t index, Value value) {
    Word& slot = object.fields()[index];
    const Word before = std::exchange(slot, value.bits());
    if (isYoung(value) && !isYoung(object) && !nursery_.isYoung(before)) {
      remember(slot);
    }
  }

  /// Follows a plain store of a young value to a field or element of an old object.
  void remember(Word& slot) {
    *nursery_.rememberedNext++ = &slot;
    if (nursery_.rememberedNext == nursery_.rememberedEnd) [[unlikely]] {
      makeRoomToRemember();
    }
  }

  /// Follows plain stores to `count` elements of a sequence of values.
  void storedRange(Value object, std::size_t first, std::size_t count);

  bool wantsCollection() const { return nursery_.next > nursery_.limit; }
  /// A minor collection, and then a major one if that is due.
  void collect();
  void collectAll();
  /// Makes the heap want a collection, and a major one.
  void requestMajorCollection();

  /// Whether the latest major collection found more alive than the limit allows.
  bool isOverfull() const;
  /// Whether so many more bytes are sure to be allowed. If not, they may be after `collectAll`.
  bool hasRoomFor(std::size_t bytes) const;
  /// Throws OutOfMemory if an object of this size could never be allowed. For code that needs much
  /// time or other memory before it allocates its result.
  void requireFit(std::size_t bytes) const;
  std::size_t limitBytes() const;

  void addRoots(RootSet& roots);
  void removeRoots(RootSet& roots);

  const HeapStatistics& statistics() const;

  Nursery& nursery() { return nursery_; }
  bool isYoung(Value value) const { return nursery_.isYoung(value.bits()); }

  /// The write barrier's slow path: drops stale and repeated slots, or enlarges the buffer. It
  /// neither collects nor touches `next`.
  void makeRoomToRemember();

  /// `report` delivers the last message when memory runs out, and must not allocate in the heap.
  /// By default the message goes to standard error.
  void onExhaustion(std::function<void(std::string_view)> report);

 private:
  friend class Root;
  struct State;

  Value allocateYoung(Header header, std::size_t words) {
    Word* object = nursery_.next;
    nursery_.next = object + 1 + words;
    return initialise(object, header, words);
  }

  static Value initialise(Word* object, Header header, std::size_t words) {
    object[words] = 0;
    object[0] = header.bits();
    return Value::fromObject(object);
  }

  Value allocateSlowly(Header header);
  Word* takeOld(std::size_t words);
  void collectMinor();
  void collectMajor();
  void resetNursery();
  void requestCollection();
  std::size_t usedBytes() const;

  Nursery nursery_;
  Gap gap_;
  std::unique_ptr<State> state_;
};

class RootTable;

/// Keeps one value alive. Cheap to make, move and destroy; a minor collection visits only those
/// set since the last one, so there may be millions. None may outlast its heap.
class Root {
 public:
  Root() = default;
  Root(Heap& heap, Value value);
  Root(Root&& other) noexcept : table_(other.table_), slot_(std::exchange(other.slot_, nullptr)) {}
  Root& operator=(Root&& other) noexcept {
    Root taken(std::move(other));
    std::swap(table_, taken.table_);
    std::swap(slot_, taken.slot_);
    return *this;
  }
  ~Root() {
    if (slot_ != nullptr) {
      release();
    }
  }

  /// Unit if it holds nothing.
  Value get() const { return slot_ == nullptr ? Value() : Value::fromBits(*slot_); }

 private:
  void release();

  RootTable* table_ = nullptr;
  Word* slot_ = nullptr;
};

}  // namespace paraml::gc

// Values that can be drawn: where their elements are, and how to fetch some of them.
#pragma once

#include <memory>

#include "host/debug/far_objects.hpp"

namespace paraml::host::debug {

/// Where one element or the contents of a ref is kept, and how.
struct Slot {
  cellrt::NodeId node = 0;
  gc::Word object = 0;
  std::uint64_t index = 0;
  std::uint64_t width = sizeof(gc::Word);
  bool untagged = false;  ///< It has just the low bits of a value that ML tags
  bool isMutable = false;

  /// Of an ML array or vector.
  static Slot in(FarObjects& heap, gc::Word sequence, std::uint64_t index = 0);

  /// The value whose stored bits these are, and the reverse.
  gc::Word load(gc::Word stored, front::Builtin type) const;
  gc::Word store(gc::Word value) const {
    return untagged ? static_cast<gc::Word>(code::untagged(value)) : value;
  }
};

/// Nothing for a type that is neither a number nor a bool.
std::optional<Variable::Element> elementKindOf(front::Builtin type);
double numberOf(gc::Word value, front::Builtin type);

class Grid {
 public:
  /// Null unless the value is one array, of any rank.
  static std::unique_ptr<Grid> of(Target& target, Heaps& heaps, cellrt::NodeId node,
                                  const Datum& value);

  virtual ~Grid() = default;

  /// Row by row, with NaN for any that is missing.
  std::vector<double> sample(const std::vector<Range>& ranges);
  /// Nothing if it is missing.
  std::optional<std::pair<Slot, gc::Word>> element(const std::vector<std::uint64_t>& index);

  std::vector<std::uint64_t> shape;
  front::Type* type = nullptr;  ///< Of the elements; a built-in one

 protected:
  /// Some elements of one sequence, and where they go among those that were asked for.
  struct Stretch {
    Slot first;
    std::uint64_t step = 1;
    std::uint64_t count = 0;
    std::uint64_t into = 0;
    std::uint64_t intoStep = 1;
  };

  explicit Grid(Target& target) : target_(target) {}

  /// For the ranges, which lie within the shape. The result has `strides`.
  virtual std::vector<Stretch> locate(const std::vector<Range>& ranges,
                                      const std::vector<std::uint64_t>& strides) = 0;

  /// Calls `visit` with the first index of each row of the ranges, and that row's place.
  static void forEachRow(
      const std::vector<Range>& ranges, const std::vector<std::uint64_t>& strides,
      const std::function<void(const std::vector<std::uint64_t>&, std::uint64_t)>& visit);

  /// If set, every element has this value, and is kept nowhere.
  std::optional<gc::Word> everywhere;

  Target& target() { return target_; }

 private:
  void fetch(const std::vector<Range>& ranges, const auto& put);

  Target& target_;
};

/// The distributed arrays that a value of one of the library's types keeps its elements in.
std::vector<Datum> distributedArraysOf(FarObjects& heap, const Datum& value);

/// Of one of those.
std::unique_ptr<Grid> distributedGridOf(Target& target, Heaps& heaps, cellrt::NodeId node,
                                        const Datum& array);

/// Which elements of the machine of a plural variable are active; null for any other value.
std::unique_ptr<Grid> activityOf(Target& target, Heaps& heaps, cellrt::NodeId node,
                                 const Datum& value);

}  // namespace paraml::host::debug

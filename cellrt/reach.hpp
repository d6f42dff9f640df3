// The objects that a value reaches, of which some can then be copied while the rest stay shared.
//
// While a Reach lasts, the header of each of its objects is replaced by twice the object's number.
#pragma once

#include <boost/container/small_vector.hpp>
#include <limits>

#include "interp/primitive.hpp"
#include "marshal/private_ref.hpp"

namespace paraml::cellrt {

/// False of an integer, a constant, a remembered object, immutable raw data and a private ref.
inline bool mayReachMutable(gc::Value value) {
  using gc::Header;
  if (value.isImmediate()) {
    return false;
  }
  const Header header = value.header();
  return (header.bits() & (Header::staticBit | Header::deepBit)) == 0 &&
         (header.isMutable() || header.scanned() != 0) && !marshal::isPrivateRef(header);
}

class Reach {
 public:
  static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

  /// Whether a box plainly holds nothing mutable.
  static bool isFlat(gc::Value box) {
    return !mayReachMutable(box) || !mayReachMutable(box.field(0));
  }

  /// Leaves out what cannot reach anything mutable, and gives up beyond `mostWords`.
  Reach(interp::PrimitiveCall& call, gc::Value box, std::size_t mostWords = unlimited);

  bool isComplete() const { return words_ <= mostWords_; }
  std::size_t words() const { return words_; }

  /// Does nothing if the object is not among them.
  void select(gc::Value object);

  Reach& selectMutable(auto isWanted) {
    for (std::size_t number = 0; number < marked_.nodes.size(); ++number) {
      const gc::Header header = marked_.nodes[number].header;
      if (header.isMutable() && isWanted(header)) {
        selected_.push_back(number);
      }
    }
    return *this;
  }

  bool hasSelection() const { return !selected_.empty(); }

  /// A hash of the objects' contents, which collections leave as it is.
  std::size_t digest() const;

  /// The root, with copies in place of the selected objects and of all that reach them.
  gc::Value copySelected();

 private:
  template <class T>
  using Few = boost::container::small_vector<T, 32>;
  static constexpr std::size_t none = unlimited;

  struct Node {
    gc::Value object;
    gc::Header header;
    std::size_t firstHolder = none;  ///< An index of `holders_`
    gc::Value copy;                  ///< Unit if it has none
  };

  struct Holder {
    std::size_t node = 0;
    std::size_t next = none;
  };

  /// Puts the headers back, even if the walk runs out of memory.
  struct Marked {
    ~Marked();
    Few<Node> nodes;
  };

  /// `none` if the value is not among them.
  static std::size_t numberOf(gc::Value value);
  static std::size_t digestOf(gc::Value field);
  std::size_t add(gc::Value object);
  void fill(const Node& node);

  interp::PrimitiveCall& call_;
  std::size_t mostWords_;
  std::size_t words_ = 0;
  Marked marked_;
  Few<Holder> holders_;
  Few<std::size_t> selected_;
};

}  // namespace paraml::cellrt

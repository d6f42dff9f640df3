// Large graphs that reach nothing mutable, and that both ends of a link remember. A message then
// names an object of one by its number, which is the same on every node that has the graph.
#pragma once

#include <boost/intrusive/list_hook.hpp>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "interp/code_store.hpp"
#include "marshal/bytes.hpp"

namespace paraml::marshal {

struct Remembered;
using Graphs = std::vector<std::shared_ptr<Remembered>>;

struct Remembered
    : std::enable_shared_from_this<Remembered>,
      boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
  /// Of the heap. Anything smaller costs less to copy than to keep track of.
  static constexpr std::size_t leastBytes = std::size_t{64} << 10U;

  /// What remembering it takes: the objects, their bytes, and their places in the tables.
  static std::size_t costOf(std::size_t heapBytes, std::size_t wireBytes, std::size_t objects) {
    return heapBytes + wireBytes + (32 * objects);
  }
  std::size_t cost() const { return costOf(heapBytes, bytes.size(), objectCount); }

  std::uint64_t id = 0;  ///< For the caller to set
  Bytes bytes;
  Graphs bases;  ///< Those to which the bytes refer
  std::size_t heapBytes = 0;
  std::size_t objectCount = 0;

  // Empty until the bytes have been read.
  std::vector<gc::Word> objects;  ///< By number; the first reaches them all
  std::vector<const interp::LoadedUnit*> units;

  // The catalogue's.
  std::uint64_t listing = 0;  ///< Later ones are greater; 0 if it is not listed
  bool isDeep = false;        ///< Its objects have the deep bit
  std::size_t indexed = 0;    ///< How many of the objects, from the first
};

/// How far an encoding may rely on remembered graphs.
struct Recall {
  /// The greatest cost of a new graph.
  std::size_t largestNew = 0;
  /// Whether it may refer to one that is older than itself. By default it may.
  std::function<bool(const Remembered&)> admits;
};

}  // namespace paraml::marshal

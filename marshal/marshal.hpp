// Value graphs and code units, to bytes and back, with sharing and cycles kept.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "gc/heap.hpp"
#include "interp/code_store.hpp"
#include "marshal/remembered.hpp"

namespace paraml::marshal {

/// The value reaches something that cannot travel. The text names it and the way to it.
struct Unsendable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The bytes are not what a writer gives.
struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Says which external objects are names, and so may travel. They go beside the bytes, not in
/// them, so that one encoding can serve many receivers.
class Names {
 public:
  virtual bool travels(const gc::External& external) const = 0;

 protected:
  ~Names() = default;
};

struct Encoded {
  Bytes bytes;
  /// The units that the value refers to directly. A reader needs them, and so their imports.
  std::vector<const interp::LoadedUnit*> units;
  /// The names that it holds, each once; good until the next collection.
  std::vector<gc::Value> names;
  /// The remembered graphs to which it refers directly.
  Graphs graphs;
  /// Those that were made for it, each after its bases. They are listed in the catalogue.
  Graphs fresh;
};

class Catalogue;
class Reader;
class Writer;
struct Survey;

/// Gives the memory for an encoding of at least `Block::leastBytes`.
using BlockMaker = std::function<SharedBlock(std::size_t)>;

/// Keeps its working memory from one call to the next.
class Marshaller {
 public:
  Marshaller(gc::Heap& heap, const interp::CodeStore& code, const Names& names,
             BlockMaker makeBlock = Block::plain);
  ~Marshaller();

  /// Without `recall`, the encoding holds all of the value. Throws Unsendable.
  Encoded encode(gc::Value value, const Recall* recall = nullptr);

  /// `names` and `graphs` stand, in order, for those of the encoding. Throws Malformed.
  gc::Value decode(std::string_view bytes, const std::vector<gc::Value>& names,
                   const Graphs& graphs = {});

  Catalogue& catalogue() { return *catalogue_; }

 private:
  /// Adds a graph to `fresh`, taking the bytes for it, if the survey found one.
  void remember(Encoded& encoded, Survey& survey, Graphs& fresh);
  void readUnread(const Graphs& graphs);

  std::unique_ptr<Catalogue> catalogue_;
  std::unique_ptr<Writer> writer_;
  std::unique_ptr<Reader> reader_;
};

std::string encodeUnit(const code::Unit& unit);

/// Throws Malformed, also when the content does not match the unit's name.
code::Unit decodeUnit(std::string_view bytes);

}  // namespace paraml::marshal

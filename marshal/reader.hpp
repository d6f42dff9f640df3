// Bytes to a value.
//
// The reader trusts nothing: what it builds is a sound graph of well-formed objects, of a size in
// proportion to the bytes, and so is what it leaves behind when it refuses. Values carry no types,
// so whether the graph has the type that the receiver expects is beyond it.
#pragma once

#include <span>
#include <string_view>

#include "marshal/format.hpp"
#include "marshal/marshal.hpp"
#include "marshal/scratch.hpp"

namespace paraml::marshal {

class Reader {
 public:
  Reader(gc::Heap& heap, const interp::CodeStore& code) : heap_(heap), code_(code) {}

  /// `graphs` have their objects. If the bytes are those of `whole`, it gets its objects and units.
  gc::Value read(std::string_view bytes, std::span<const gc::Value> names, const Graphs& graphs,
                 Remembered* whole = nullptr);

 private:
  class Input;

  struct Item {
    gc::Value value;
    format::Fields unfilled;
  };

  void walk(Input input, gc::Word& root);
  Item readObject(Input& input, unsigned code);
  gc::Value readIntegers(Input& input, unsigned code);
  /// An item that stands for an object which exists already.
  gc::Value readReference(Input& input, unsigned code);
  const interp::LoadedUnit& readUnit(Input& input);
  Item allocate(gc::Header header);
  void reset();

  gc::Heap& heap_;
  const interp::CodeStore& code_;
  std::span<const gc::Value> namesLeft_;
  const Graphs* graphs_ = nullptr;
  /// Each scanned field takes a byte at least, so there are no more of them than of bytes.
  std::size_t fieldsLeft_ = 0;
  gc::Word flags_ = 0;  ///< For the headers of old objects
  bool intoOldSpace_ = false;
  bool remembering_ = false;
  Scratch<gc::Value> objects_;
  Scratch<const interp::LoadedUnit*> units_;
  Scratch<format::Fields> pending_;
};

}  // namespace paraml::marshal

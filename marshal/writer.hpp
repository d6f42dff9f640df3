// A value to bytes.
//
// Invariant: during the walk, and only then, the header of each heap object that it has reached
// is replaced by twice the object's number, and is kept in `visited_`. Statics are never written.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "marshal/catalogue.hpp"
#include "marshal/format.hpp"
#include "marshal/marshal.hpp"
#include "marshal/scratch.hpp"
#include "marshal/survey.hpp"

namespace paraml::marshal {

class Writer {
 public:
  Writer(const interp::CodeStore& code, const Names& names, Catalogue& catalogue,
         BlockMaker makeBlock)
      : code_(code), names_(names), catalogue_(catalogue), makeBlock_(std::move(makeBlock)) {}

  /// `recall`, if any, and `since` are for `Catalogue::find`. Sets `survey` if the value is large
  /// and `recall` allows a new graph. The objects of such a graph are left with the deep bit.
  Encoded write(gc::Value root, const Recall* recall, std::uint64_t since, Survey& survey);

 private:
  /// Large raw data stays in the heap until the size of the whole is known, and is copied once.
  struct Splice {
    std::size_t offset = 0;
    std::string_view data;
    std::span<const gc::Word> integers;  ///< In place of `data`
    unsigned scale = 0;

    std::size_t size() const { return data.size() + (integers.size() << scale); }
  };

  // Each of these takes the end of the output, with room for one item, and gives the new end.
  char* walk(char* out, gc::Value root);
  char* writeStatic(char* out, gc::Value object);
  /// Gives null, and writes nothing, if the object cannot be recalled.
  char* writeRecalled(char* out, gc::Value object);
  char* writeObject(char* out, gc::Value object, gc::Header header);
  /// Gives null, and writes nothing, unless it is a long sequence of integers.
  char* writeIntegers(char* out, gc::Value object, gc::Header header);
  char* writeRaw(char* out, std::string_view data);

  Bytes assemble(const char* end) const;
  /// For an error: the captured variables that lead to the latest object, if any do.
  std::string wayToLatest() const;
  void handOverObjects(Survey& survey);
  void restoreHeaders(gc::Word flags);
  void reset();

  const interp::CodeStore& code_;
  const Names& names_;
  Catalogue& catalogue_;
  BlockMaker makeBlock_;
  const Recall* recall_ = nullptr;
  std::uint64_t since_ = 0;
  std::size_t fixedBytes_ = 0;  ///< Of the immutable objects that have been reached
  bool allFixed_ = true;
  Scratch<char> output_;
  Scratch<Splice> splices_;
  Scratch<Visited> visited_;
  Scratch<format::Fields> pending_;
  /// By `LoadedUnit::number`: one more than the unit's place in `units_`, or 0.
  std::vector<std::uint32_t> unitPlaces_;
  std::vector<const interp::LoadedUnit*> units_;
  std::vector<gc::Value> namesFound_;
  Graphs graphs_;
  boost::unordered_flat_map<const Remembered*, std::size_t> graphPlaces_;
};

}  // namespace paraml::marshal

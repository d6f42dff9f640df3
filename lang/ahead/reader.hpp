// Gives a run the pieces of the compiled library (lang/ahead/format.hpp) that it reaches.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "lang/emit/linker.hpp"

namespace paraml::ahead {

class Reader {
 public:
  Reader(std::string_view bytes, opt::TopLevel& topLevel, emit::Linker& linker);

  /// Nothing unless that instance of the variable was compiled.
  std::optional<ir::Atom> find(core::VariableId variable, const opt::Arguments& arguments);

  /// The library's units that these need, and that have not been given before, imports first.
  std::vector<code::Unit> unitsFor(std::span<const code::Unit> units);

 private:
  class Port;

  struct Piece {
    std::vector<ir::Variable*> defined;
    std::vector<ir::Atom> values;
  };

  const Piece& load(std::uint32_t number);
  void deliver(std::uint32_t piece, std::vector<code::Unit>& units);

  std::string_view bytes_;
  const char* offsets_;
  const char* index_;
  std::uint32_t indexLength_;
  opt::TopLevel& topLevel_;
  emit::Linker& linker_;
  std::map<std::uint32_t, Piece> pieces_;
  std::map<code::UnitId, std::uint32_t> pieceOfUnit_;
  std::unordered_set<std::uint32_t> delivered_;
  std::unordered_set<std::string> texts_;
};

}  // namespace paraml::ahead

#include "lang/ahead/reader.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "lang/ahead/format.hpp"
#include "lang/code/serialize.hpp"

namespace paraml::ahead {
namespace {

template <class Entry>
Entry entryOf(const char* table, std::size_t index) {
  Entry entry;
  std::memcpy(&entry, table + (index * sizeof(Entry)), sizeof(Entry));
  return entry;
}

template <class Record>
Record take(InputArchive& archive) {
  Record record{};
  archive(record);
  return record;
}

}  // namespace

class Reader::Port {
 public:
  Port(Reader& reader, std::string_view bytes)
      : reader_(reader), store_(reader.topLevel_.store()), archive_(bytes) {}

  void operator()(auto&... parts) { archive_(parts...); }

  void variable(ir::Variable*& variable) {
    const std::uint64_t mention = archive_.readNumber();
    if (mention == foreign) {
      const Piece& piece = reader_.pieces_.at(take<PieceNumber>(archive_));
      variable = piece.defined.at(archive_.readNumber());
    } else if (mention == fresh) {
      variable = variables_.emplace_back(store_.variable(take<code::Rep>(archive_)));
      text(variable->name);
      transferCensus(archive_, variable->census);
    } else {
      variable = variables_.at(mention - firstKnown);
    }
  }

  void atom(ir::Atom& atom) {
    const auto kind = take<AtomKind>(archive_);
    if (kind == AtomKind::Variable) {
      ir::Variable* mentioned = nullptr;
      variable(mentioned);
      atom = mentioned;
    } else if (kind == AtomKind::Literal) {
      const std::string* bytes = nullptr;
      text(bytes);
      atom = ir::Atom::literal(*bytes);
    } else {
      const auto rep = take<code::Rep>(archive_);
      atom = ir::Atom::immediate(rep, archive_.readNumber());
    }
  }

  /// A label may be mentioned before it is bound, and is kept here meanwhile.
  void label(ir::Label*& label) {
    label = mentioned(labels_, [&] { return unbound_.emplace_back(new ir::Label).get(); });
  }

  void bind(std::unique_ptr<ir::Label>& bound) {
    ir::Label* wanted = nullptr;
    label(wanted);
    const auto found = std::ranges::find(unbound_, wanted, &std::unique_ptr<ir::Label>::get);
    bound = std::move(*found);
    unbound_.erase(found);
  }

  void text(const std::string*& text) {
    text = mentioned(texts_, [&] { return &*reader_.texts_.emplace(archive_.readText()).first; });
  }

  void position(const ir::Position*& wanted) {
    wanted = mentioned(positions_, [&] {
      ir::Position read;
      archive_(read.place.file, read.place.line, read.place.column);
      text(read.function);
      position(read.inlinedAt);
      return store_.position(read);
    });
  }

  void shape(const ir::Shape*& shape) {
    shape = mentioned(shapes_, [&] { return store_.shape(take<ir::Shape>(archive_)); });
  }

  bool hasBody(const ir::Function& /*function*/) { return take<bool>(archive_); }

 private:
  /// An object gets its number ahead of those within it.
  template <class Object>
  Object* mentioned(std::vector<Object*>& known, auto read) {
    const std::uint64_t mention = archive_.readNumber();
    if (mention != fresh) {
      return mention == absent ? nullptr : known.at(mention - firstKnown);
    }
    const std::size_t number = known.size();
    known.emplace_back();
    Object* object = read();
    return known[number] = object;
  }

  Reader& reader_;
  ir::Store& store_;
  InputArchive archive_;
  std::vector<ir::Variable*> variables_;
  std::vector<ir::Label*> labels_;
  std::vector<std::unique_ptr<ir::Label>> unbound_;
  std::vector<const std::string*> texts_;
  std::vector<const ir::Position*> positions_;
  std::vector<const ir::Shape*> shapes_;
};

Reader::Reader(std::string_view bytes, opt::TopLevel& topLevel, emit::Linker& linker)
    : bytes_(bytes), topLevel_(topLevel), linker_(linker) {
  const char* counts = bytes.data() + bytes.size() - (2 * sizeof(std::uint32_t));
  indexLength_ = entryOf<std::uint32_t>(counts, 1);
  index_ = counts - (indexLength_ * sizeof(IndexEntry));
  offsets_ = index_ - (entryOf<std::uint32_t>(counts, 0) * sizeof(Offsets));
}

std::optional<ir::Atom> Reader::find(core::VariableId variable, const opt::Arguments& arguments) {
  const auto entryAt = [&](std::uint32_t place) { return entryOf<IndexEntry>(index_, place); };
  const auto places = std::ranges::equal_range(
      std::views::iota(0U, indexLength_), variable, {},
      [&](auto place) { return core::VariableId{entryAt(place).variable}; });
  for (const std::uint32_t place : places) {
    const PieceNumber piece = entryAt(place).piece;
    InputArchive archive(bytes_.substr(entryOf<Offsets>(offsets_, piece).steps));
    const auto head = take<Head>(archive);
    if (head.arguments == arguments) {
      const auto position = std::ranges::find(head.variables, variable) - head.variables.begin();
      return load(piece).values.at(position);
    }
  }
  return std::nullopt;
}

const Reader::Piece& Reader::load(PieceNumber number) {
  if (const auto found = pieces_.find(number); found != pieces_.end()) {
    return found->second;
  }
  InputArchive archive(bytes_.substr(entryOf<Offsets>(offsets_, number).steps));
  const auto head = take<Head>(archive);
  for (const PieceNumber needed : head.needs) {
    load(needed);
  }
  pieceOfUnit_.emplace(head.unit, number);
  const std::uint32_t unit = linker_.adopt(head.unit);

  Port port(*this, archive.readText());
  Walk walk(port);
  Piece piece;
  std::size_t count = 0;
  port(count);
  std::vector<opt::Step> steps(count);
  for (opt::Step& step : steps) {
    walk.step(step);
    std::vector<Place> places;
    port(step.hasEffect, places);
    for (std::size_t index = 0; index < places.size(); ++index) {
      linker_.place(step.defines[index], unit, places[index].index, places[index].takesClosure);
    }
    step.scheduled = !places.empty();
    piece.defined.insert(piece.defined.end(), step.defines.begin(), step.defines.end());
  }
  walk.atoms(piece.values);
  topLevel_.adopt(std::move(steps));
  return pieces_.emplace(number, std::move(piece)).first->second;
}

std::vector<code::Unit> Reader::unitsFor(std::span<const code::Unit> units) {
  std::vector<code::Unit> needed;
  for (const code::Unit& unit : units) {
    for (const code::UnitId& id : unit.imports) {
      if (const auto found = pieceOfUnit_.find(id); found != pieceOfUnit_.end()) {
        deliver(found->second, needed);
      }
    }
  }
  return needed;
}

void Reader::deliver(PieceNumber piece, std::vector<code::Unit>& units) {
  if (!delivered_.insert(piece).second) {
    return;
  }
  InputArchive archive(bytes_.substr(entryOf<Offsets>(offsets_, piece).unit));
  for (const PieceNumber import : take<std::vector<PieceNumber>>(archive)) {
    deliver(import, units);
  }
  units.push_back(code::fromBytes(archive.readText()));
}

}  // namespace paraml::ahead

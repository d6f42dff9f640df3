#include "lang/ahead/writer.hpp"

#include <algorithm>
#include <map>

#include "lang/ahead/format.hpp"
#include "lang/code/serialize.hpp"
#include "lang/emit/linker.hpp"
#include "lang/opt/inlining.hpp"

namespace paraml::ahead {
namespace {

/// A top-level variable: its piece, and its place among all that the piece's steps define.
struct Origin {
  PieceNumber piece = 0;
  std::uint32_t index = 0;
};
using Origins = ir::Map<const ir::Variable*, Origin>;

class OutputPort {
 public:
  OutputPort(const Origins& origins, const emit::Linker& linker)
      : origins_(origins), linker_(linker) {}

  const std::string& bytes() const { return bytes_; }
  const std::vector<PieceNumber>& needs() const { return needs_; }

  void operator()(const auto&... parts) { archive_(parts...); }

  void variable(ir::Variable* variable) {
    if (const auto found = origins_.find(variable); found != origins_.end()) {
      const auto [piece, index] = found->second;
      if (std::ranges::count(needs_, piece) == 0) {
        needs_.push_back(piece);
      }
      archive_(foreign, piece, index);
    } else if (mention(variables_, variable)) {
      archive_(variable->rep);
      text(variable->name);
      transferCensus(archive_, variable->census);
    }
  }

  void atom(const ir::Atom& atom) {
    if (atom.variable() != nullptr) {
      archive_(AtomKind::Variable);
      variable(atom.variable());
    } else if (atom.bytes() != nullptr) {
      archive_(AtomKind::Literal);
      text(atom.bytes());
    } else {
      archive_(AtomKind::Immediate, atom.rep(), atom.bits());
    }
  }

  void label(const ir::Label* label) { mention(labels_, label); }
  void bind(const std::unique_ptr<ir::Label>& bound) { label(bound.get()); }

  void text(const std::string* text) {
    if (mention(texts_, text)) {
      archive_(*text);
    }
  }

  void position(const ir::Position* given) {
    if (mention(positions_, given)) {
      archive_(given->place.file, given->place.line, given->place.column);
      text(given->function);
      position(given->inlinedAt);
    }
  }

  void shape(const ir::Shape* shape) {
    if (mention(shapes_, shape)) {
      archive_(*shape);
    }
  }

  bool hasBody(const ir::Function& function) {
    const bool needed = !linker_.isStatic(function.self) || opt::mayBeInlined(function);
    archive_(needed);
    return needed;
  }

 private:
  using Numbers = ir::Map<const void*, std::size_t>;

  /// Gives whether its parts must follow.
  bool mention(Numbers& numbers, const void* object) {
    if (object == nullptr) {
      archive_.writeNumber(absent);
      return false;
    }
    const auto [entry, added] = numbers.try_emplace(object, numbers.size());
    archive_.writeNumber(added ? std::size_t{fresh} : firstKnown + entry->second);
    return added;
  }

  const Origins& origins_;
  const emit::Linker& linker_;
  std::string bytes_;
  OutputArchive archive_{bytes_};
  std::vector<PieceNumber> needs_;
  Numbers variables_, labels_, texts_, positions_, shapes_;
};

class Writer {
 public:
  Writer(core::Program& program, opt::TopLevel& topLevel) : linker_(program, topLevel) {}

  void add(const opt::Instance& instance) {
    const auto piece = static_cast<PieceNumber>(pieces_.size());
    const emit::Linker::Statics statics = linker_.linkStatics(instance.steps);
    OutputPort port(origins_, linker_);
    writeSteps(port, instance, statics);

    Offsets& offsets = pieces_.emplace_back(Offsets{.steps = offset()});
    Head head{instance.arguments, instance.variables, port.needs(), statics.unit.id};
    archive_(head);
    archive_.writeText(port.bytes());

    offsets.unit = offset();
    std::vector<PieceNumber> imports;
    for (const code::UnitId& id : statics.unit.imports) {
      imports.push_back(pieceOfUnit_.at(id));
    }
    archive_(imports, code::toBytes(statics.unit));
    pieceOfUnit_.emplace(statics.unit.id, piece);

    std::uint32_t index = 0;
    for (const opt::Step* step : instance.steps) {
      for (const ir::Variable* variable : step->defines) {
        origins_.emplace(variable, Origin{piece, index++});
      }
    }
    for (const core::VariableId variable : instance.variables) {
      index_.push_back({static_cast<std::uint32_t>(variable), piece});
    }
  }

  std::string finish() {
    std::ranges::sort(index_);
    bytes_.resize((bytes_.size() + 3) / 4 * 4);
    append(pieces_);
    append(index_);
    append(std::vector{static_cast<std::uint32_t>(pieces_.size()),
                       static_cast<std::uint32_t>(index_.size())});
    return std::move(bytes_);
  }

 private:
  std::uint32_t offset() const { return static_cast<std::uint32_t>(bytes_.size()); }

  template <class Entry>
  void append(const std::vector<Entry>& table) {
    bytes_.append(reinterpret_cast<const char*>(table.data()), table.size() * sizeof(Entry));
  }

  static void writeSteps(OutputPort& port, const opt::Instance& instance,
                         const emit::Linker::Statics& statics) {
    Walk walk(port);
    port(instance.steps.size());
    for (opt::Step* step : instance.steps) {
      walk.step(*step);
      std::vector<Place> places;
      for (const ir::Variable* variable : step->defines) {
        if (const auto found = statics.places.find(variable); found != statics.places.end()) {
          places.push_back({found->second.code.value, found->second.takesClosure});
        }
      }
      port(step->hasEffect, places);
    }
    std::vector<ir::Atom> values = instance.values;
    walk.atoms(values);
  }

  emit::Linker linker_;
  std::string bytes_;
  OutputArchive archive_{bytes_};
  std::vector<Offsets> pieces_;
  std::vector<IndexEntry> index_;
  Origins origins_;
  std::map<code::UnitId, PieceNumber> pieceOfUnit_;
};

}  // namespace

std::string compileLibrary(core::Program& program, std::span<const core::VariableId> variables) {
  const lang::CompilerOptions options;
  opt::TopLevel topLevel(program, options);
  Writer writer(program, topLevel);
  topLevel.onInstance = [&](const opt::Instance& instance) { writer.add(instance); };
  for (const core::VariableId variable : variables) {
    topLevel.require(variable);
    if (program.declarationOf(variable).binding.parameters.size() == 1) {
      topLevel.global(variable, {core::repTerm(code::Rep::Real64)});
    }
  }
  return writer.finish();
}

}  // namespace paraml::ahead

// Fetching elements, and the grids that are ordinary ML values.
#include "host/debug/grids.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "lang/front/state.hpp"

namespace paraml::host::debug {
namespace {

using front::Builtin;
using front::Type;
using gc::Word;
using Indices = std::vector<std::uint64_t>;

constexpr std::uint64_t mostSampled = std::uint64_t{1} << 24U;

/// An array or a vector, or those within one another. Rows may differ in length.
class NestedGrid final : public Grid {
 public:
  NestedGrid(Target& target, FarObjects& heap, Word outermost, std::size_t rank)
      : Grid(target), heap_(heap), outermost_(outermost) {
    // Three rows show the extent of a triangle too.
    for (std::vector<Word> rows{outermost}; shape.size() < rank;) {
      std::uint64_t& extent = shape.emplace_back(0);
      for (const Word row : std::exchange(rows, {})) {
        const gc::Header header = heap.header(row);
        extent = std::max(extent, header.length());
        innermost_ = Slot::in(heap, row);
        for (std::size_t half = 0; half <= 2 && header.length() > 0 && shape.size() < rank;
             ++half) {
          rows.push_back(heap.element(row, (header.length() - 1) * half / 2));
        }
      }
    }
  }

 private:
  std::vector<Stretch> locate(const std::vector<Range>& ranges, const Indices& strides) override {
    std::vector<Stretch> stretches{{.first = {.object = outermost_}}};
    for (std::size_t axis = 0; axis + 1 < ranges.size(); ++axis) {
      const auto& [first, step, count] = ranges[axis];
      protocol::Gather gather;
      for (const Stretch& each : stretches) {
        gather.runs.push_back({each.first.object, first, step, count});
      }
      const std::vector<std::string> runs = target().ask(heap_.node(), std::move(gather));
      const std::vector<Stretch> outer = std::exchange(stretches, {});
      for (std::size_t run = 0; run < runs.size(); ++run) {
        for (std::size_t row = 0; row < runs[run].size() / sizeof(Word); ++row) {
          Stretch& inner =
              stretches.emplace_back(Stretch{.into = outer[run].into + (row * strides[axis])});
          std::memcpy(&inner.first.object, &runs[run][row * sizeof(Word)], sizeof(Word));
        }
      }
    }
    for (Stretch& each : stretches) {
      const Word row = each.first.object;
      each = {innermost_, ranges.back().step, ranges.back().count, each.into};
      each.first.object = row;
      each.first.index = ranges.back().first;
    }
    return stretches;
  }

  FarObjects& heap_;
  Word outermost_;
  Slot innermost_;
};

/// An Array2.
class FlatGrid final : public Grid {
 public:
  FlatGrid(Target& target, Slot cells) : Grid(target), cells_(cells) {}

 private:
  std::vector<Stretch> locate(const std::vector<Range>& ranges, const Indices& strides) override {
    std::vector<Stretch> stretches;
    forEachRow(ranges, strides, [&](const Indices& index, std::uint64_t into) {
      stretches.push_back({cells_, ranges[1].step, ranges[1].count, into});
      stretches.back().first.index = (index[0] * shape[1]) + index[1];
    });
    return stretches;
  }

  Slot cells_;
};

}  // namespace

Slot Slot::in(FarObjects& heap, Word sequence, std::uint64_t index) {
  const gc::Header header = heap.header(sequence);
  const std::size_t width = elementWidth(header.kind());
  return {heap.node(), sequence, index, width, width == 1, header.isMutable()};
}

Word Slot::load(Word stored, Builtin type) const {
  if (!untagged) {
    return stored;
  }
  const bool isHalf = width < sizeof(Word) && type == Builtin::Int32;
  return code::tagged(isHalf ? static_cast<std::int32_t>(stored)
                             : static_cast<std::int64_t>(stored));
}

std::optional<Variable::Element> elementKindOf(Builtin type) {
  constexpr front::BuiltinSet integers =
      (front::integerTypes | front::wordTypes | front::setOf(Builtin::Char)) &
      ~front::setOf(Builtin::IntInf);
  if ((front::setOf(type) & front::realTypes) != 0) {
    return Variable::Element::Real;
  }
  if ((front::setOf(type) & integers) != 0) {
    return Variable::Element::Integer;
  }
  return type == Builtin::Bool ? std::optional(Variable::Element::Bool) : std::nullopt;
}

double numberOf(Word value, Builtin type) {
  switch (type) {
    case Builtin::Real:
      return std::bit_cast<double>(value);
    case Builtin::Real32:
      return std::bit_cast<float>(static_cast<std::uint32_t>(value));
    case Builtin::Int64:
      return static_cast<double>(static_cast<std::int64_t>(value));
    case Builtin::Word64:
      return static_cast<double>(value);
    case Builtin::Word:
      return static_cast<double>(value >> 1U);
    default:
      return static_cast<double>(code::untagged(value));
  }
}

std::unique_ptr<Grid> Grid::of(Target& target, Heaps& heaps, cellrt::NodeId node,
                               const Datum& value) {
  front::Context& context = target.frontend().state().context;
  FarObjects& heap = heaps[node];
  if (const std::vector<Datum> arrays = distributedArraysOf(heap, value); !arrays.empty()) {
    return arrays.size() == 1 ? distributedGridOf(target, heaps, node, arrays.front()) : nullptr;
  }
  const bool isAbstract = front::resolve(value.type)->kind == Type::Kind::Constructed;
  const auto rows = isAbstract ? heap.fieldOf(value, "rows") : std::nullopt;
  const auto columns = rows ? heap.fieldOf(value, "columns") : std::nullopt;
  const auto cells = columns && heap.is(*rows, Builtin::Int) && heap.is(*columns, Builtin::Int)
                         ? heap.fieldOf(value, "cells")
                         : std::nullopt;
  const Datum& sequence = cells ? *cells : value;
  std::size_t rank = 0;
  Type* element = context.types.reveal(sequence.type);
  for (; elementType(element, context.builtins) != nullptr; ++rank) {
    element = context.types.reveal(elementType(element, context.builtins));
  }
  if (rank == 0 || (cells && rank > 1) || !elementKindOf(builtinOf(element))) {
    return nullptr;
  }
  std::unique_ptr<Grid> grid;
  if (rows && columns && cells) {
    grid = std::make_unique<FlatGrid>(target, Slot::in(heap, cells->bits));
    grid->shape = {rows->bits >> 1U, columns->bits >> 1U};
  } else {
    grid = std::make_unique<NestedGrid>(target, heap, value.bits, rank);
  }
  grid->type = element;
  return grid;
}

void Grid::forEachRow(const std::vector<Range>& ranges, const Indices& strides,
                      const std::function<void(const Indices&, std::uint64_t)>& visit) {
  Indices index(ranges.size(), ranges.back().first);
  const auto descend = [&](const auto& again, std::size_t axis, std::uint64_t into) -> void {
    if (axis + 1 == ranges.size()) {
      visit(index, into);
      return;
    }
    for (std::uint64_t turn = 0; turn < ranges[axis].count; ++turn) {
      index[axis] = ranges[axis].first + (turn * ranges[axis].step);
      again(again, axis + 1, into + (turn * strides[axis]));
    }
  };
  descend(descend, 0, 0);
}

/// Calls `put(stretch, place in the result, value)` for each element that there is.
void Grid::fetch(const std::vector<Range>& ranges, const auto& put) {
  std::vector<Range> within = ranges;
  Indices strides(ranges.size(), 1);
  for (std::size_t axis = ranges.size(); axis-- > 0;) {
    auto& [first, step, count] = within[axis];
    if (first >= shape[axis] || count == 0) {
      return;
    }
    count = std::min(count, ((shape[axis] - first - 1) / step) + 1);
    step = count > 1 ? step : 1;
    strides[axis] = axis + 1 < ranges.size() ? strides[axis + 1] * ranges[axis + 1].count : 1;
  }
  if (everywhere) {
    forEachRow(within, strides, [&](const Indices& /*index*/, std::uint64_t into) {
      for (std::uint64_t turn = 0; turn < within.back().count; ++turn) {
        put(Stretch(), into + turn, *everywhere);
      }
    });
  }
  std::map<cellrt::NodeId, std::vector<Stretch>> byNode;
  for (const Stretch& stretch : locate(within, strides)) {
    byNode[stretch.first.node].push_back(stretch);
  }
  std::vector<std::pair<cellrt::NodeId, protocol::Gather>> questions;
  for (const auto& [node, stretches] : byNode) {
    protocol::Gather gather{.width = stretches.front().first.width};
    for (const Stretch& each : stretches) {
      gather.runs.push_back({each.first.object, each.first.index, each.step, each.count});
    }
    questions.emplace_back(node, std::move(gather));
  }
  const auto answers = target_.askEach(questions);
  const Builtin builtin = builtinOf(type);
  for (std::size_t asked = 0; asked < answers.size(); ++asked) {
    const std::vector<Stretch>& stretches = byNode.at(questions[asked].first);
    for (std::size_t run = 0; run < stretches.size(); ++run) {
      const Stretch& stretch = stretches[run];
      const std::string& bytes = answers[asked].at(run);
      const std::size_t width = stretch.first.width;
      for (std::size_t index = 0; index < bytes.size() / width; ++index) {
        Word stored = 0;
        std::memcpy(&stored, &bytes[index * width], width);
        put(stretch, stretch.into + (index * stretch.intoStep),
            stretch.first.load(stored, builtin));
      }
    }
  }
}

std::vector<double> Grid::sample(const std::vector<Range>& ranges) {
  std::uint64_t total = 1;
  for (const Range& range : ranges) {
    total *= std::min(range.count, mostSampled + 1);
    if (total > mostSampled) {
      throw Refusal(fmt::format("a picture can have at most {} elements", mostSampled));
    }
  }
  if (ranges.size() != shape.size() || std::ranges::count(ranges, 0U, &Range::step) > 0) {
    throw Refusal("a picture needs a range, with a step above 0, for each axis");
  }
  std::vector<double> numbers(total, NAN);
  const Builtin builtin = builtinOf(type);
  fetch(ranges, [&](const Stretch& /*stretch*/, std::uint64_t place, Word value) {
    numbers[place] = numberOf(value, builtin);
  });
  return numbers;
}

std::optional<std::pair<Slot, Word>> Grid::element(const Indices& index) {
  std::vector<Range> ranges;
  ranges.reserve(index.size());
  for (const std::uint64_t each : index) {
    ranges.push_back({.first = each});
  }
  std::optional<std::pair<Slot, Word>> found;
  if (ranges.size() == shape.size()) {
    fetch(ranges, [&](const Stretch& stretch, std::uint64_t /*place*/, Word value) {
      found = {stretch.first, value};
    });
  }
  return found;
}

}  // namespace paraml::host::debug

// Reads the library's distributed arrays (stdlib/arrays/array.sig), and the values that are built
// on them, by the names of their fields.
#include "host/debug/grids.hpp"
#include "lang/front/state.hpp"

namespace paraml::host::debug {
namespace {

using front::Builtin;
using front::Type;
using gc::Word;
using Indices = std::vector<std::uint64_t>;

constexpr std::size_t mostListed = 64;

/// The fields that lead from a value to the arrays with its elements.
constexpr std::array towardsArrays{"array", "arrays", "places", "storage", "fields"};

/// As InternalKind.t.
struct Kind {
  Builtin type;
  std::uint64_t width;
};
constexpr std::array kinds{Kind{Builtin::Bool, 1}, Kind{Builtin::Int32, 4}, Kind{Builtin::Int, 8},
                           Kind{Builtin::Real32, 4}, Kind{Builtin::Real, 8}};

bool isOfLibrary(const Datum& value) {
  const Type* type = front::resolve(value.type);
  return type->kind == Type::Kind::Constructed && type->name->stamp == 0;
}

bool isArray(FarObjects& heap, const Datum& value) {
  return isOfLibrary(value) && heap.fieldOf(value, "cut") && heap.fieldOf(value, "axis") &&
         heap.fieldOf(value, "name");
}

std::uint64_t numberIn(FarObjects& heap, const Datum& record, std::string_view label) {
  return heap.fieldOf(record, label).value().bits >> 1U;
}

Indices shapeIn(FarObjects& heap, const Datum& record) {
  Indices shape;
  for (const Datum& extent : heap.itemsOf(heap.fieldOf(record, "shape").value(), mostListed)) {
    shape.push_back(extent.bits >> 1U);
  }
  return shape;
}

/// A plural variable that is a shifted view of another, or a part of one, is not its array.
bool isView(FarObjects& heap, const Datum& place) {
  const auto by = heap.fieldOf(place, "by");
  const auto indices = heap.fieldOf(place, "indices");
  const auto shifts = [](const Datum& distance) { return distance.bits != code::tagged(0); };
  return by && indices && heap.is(*by, Builtin::List) &&
         (!isImmediate(indices->bits) ||
          std::ranges::any_of(heap.itemsOf(*by, mostListed), shifts));
}

void collectArrays(FarObjects& heap, const Datum& value, std::vector<Datum>& arrays) {
  if (heap.is(value, Builtin::Ref)) {
    collectArrays(heap, heap.contentsOf(value).value(), arrays);
  } else if (heap.is(value, Builtin::List)) {
    for (const Datum& item : heap.itemsOf(value, mostListed)) {
      collectArrays(heap, item, arrays);
    }
  } else if (isArray(heap, value)) {
    arrays.push_back(value);
  } else if (!isView(heap, value)) {
    for (const std::string_view label : towardsArrays) {
      if (const std::optional<Datum> field = heap.fieldOf(value, label)) {
        collectArrays(heap, *field, arrays);
      }
    }
  }
}

class DistributedGrid final : public Grid {
 public:
  DistributedGrid(Target& target, Heaps& heaps, FarObjects& heap, const Datum& array)
      : Grid(target),
        heaps_(heaps),
        name_(heap.idOf(heap.fieldOf(array, "name").value().bits)),
        kind_(kinds.at(numberIn(heap, array, "kind"))),
        axis_(numberIn(heap, array, "axis")),
        parts_(numberIn(heap, heap.fieldOf(array, "cut").value(), "parts")) {
    shape = shapeIn(heap, array);
    type = target.frontend().state().context.builtins.type(kind_.type);
  }

 private:
  struct Piece {
    cellrt::NodeId cell = 0;
    Range rows;
    Word data = 0;
  };

  /// A piece is {data, rows = {count, first, step}, spare} in a box. A dead cell has none.
  void findPieces() {
    std::vector<cellrt::NodeId> cells = target().nodes();
    std::erase_if(cells, [&](cellrt::NodeId node) { return node >= parts_; });
    const std::vector<Word> boxes = target().askAll(cells, protocol::Share{name_});
    pieces_.emplace();
    for (std::size_t index = 0; index < cells.size(); ++index) {
      if (FarObjects& heap = heaps_[cells[index]]; !isImmediate(boxes[index])) {
        const Word piece = heap.field(boxes[index], 0);
        const auto rows = [&](std::size_t field) {
          return heap.field(heap.field(piece, 1), field) >> 1U;
        };
        pieces_->push_back({cells[index], {rows(1), rows(2), rows(0)}, heap.field(piece, 0)});
      }
    }
  }

  /// Those indices of a range on the cut axis that a piece has: as turns of the range, and as rows
  /// of the piece. Two arithmetic progressions meet in a third.
  static std::pair<Range, Range> meet(const Range& range, const Range& rows) {
    const std::uint64_t period = rows.step / std::gcd(rows.step, range.step);
    const std::uint64_t before = rows.first > range.first ? rows.first - range.first : 0;
    std::uint64_t turn = (before + range.step - 1) / range.step;
    for (const std::uint64_t end = std::min(range.count, turn + period); turn < end; ++turn) {
      const std::uint64_t offset = range.first + (turn * range.step) - rows.first;
      const std::uint64_t row = offset / rows.step;
      if (offset % rows.step == 0 && row < rows.count) {
        const std::uint64_t rowStep = period * range.step / rows.step;
        const std::uint64_t count =
            1 + std::min((range.count - turn - 1) / period, (rows.count - row - 1) / rowStep);
        return {{turn, period, count}, {row, rowStep, count}};
      }
    }
    return {{.count = 0}, {.count = 0}};
  }

  std::vector<Stretch> locate(const std::vector<Range>& ranges, const Indices& strides) override {
    if (!pieces_) {
      findPieces();
    }
    const bool untagged = (front::setOf(kind_.type) & front::realTypes) == 0;
    std::vector<Stretch> stretches;
    for (const Piece& piece : pieces_.value()) {
      const auto [turns, rows] = meet(ranges[axis_], piece.rows);
      std::vector<Range> own = ranges;
      Indices ownStrides = strides;
      Indices extents = shape;
      own[axis_] = rows;
      ownStrides[axis_] *= turns.step;
      extents[axis_] = piece.rows.count;
      const std::uint64_t start = turns.first * strides[axis_];
      forEachRow(own, ownStrides, [&](const Indices& index, std::uint64_t into) {
        std::uint64_t position = 0;
        for (std::size_t axis = 0; axis < index.size(); ++axis) {
          position = (position * extents[axis]) + index[axis];
        }
        if (own.back().count > 0) {
          stretches.push_back({{piece.cell, piece.data, position, kind_.width, untagged, true},
                               own.back().step,
                               own.back().count,
                               start + into,
                               ownStrides.back()});
        }
      });
    }
    return stretches;
  }

  Heaps& heaps_;
  cellrt::Id name_;
  Kind kind_;
  std::size_t axis_;
  std::uint64_t parts_;
  std::optional<std::vector<Piece>> pieces_;
};

/// The activity outside every context.
class AllActive final : public Grid {
 public:
  explicit AllActive(Target& target) : Grid(target) { everywhere = code::tagged(1); }

 private:
  std::vector<Stretch> locate(const std::vector<Range>& /*ranges*/,
                              const Indices& /*strides*/) override {
    return {};
  }
};

}  // namespace

std::vector<Datum> distributedArraysOf(FarObjects& heap, const Datum& value) {
  std::vector<Datum> arrays;
  const Type* type = front::resolve(value.type);
  if (type->kind == Type::Kind::Constructed && type->name->realisation) {
    collectArrays(heap, value, arrays);
  }
  return arrays;
}

std::unique_ptr<Grid> distributedGridOf(Target& target, Heaps& heaps, cellrt::NodeId node,
                                        const Datum& array) {
  return std::make_unique<DistributedGrid>(target, heaps, heaps[node], array);
}

std::unique_ptr<Grid> activityOf(Target& target, Heaps& heaps, cellrt::NodeId node,
                                 const Datum& value) {
  FarObjects& heap = heaps[node];
  const Datum machine = isOfLibrary(value) ? heap.fieldOf(value, "machine").value_or(value) : value;
  const auto contexts = isOfLibrary(machine) ? heap.fieldOf(machine, "contexts") : std::nullopt;
  if (!contexts || !heap.fieldOf(machine, "masks")) {
    return nullptr;
  }
  for (const Datum& context : heap.itemsOf(heap.contentsOf(*contexts).value(), 1)) {
    if (const auto mask = heap.contentsOf(heap.fieldOf(context, "mask").value())) {
      return distributedGridOf(target, heaps, node, heap.fieldOf(*mask, "array").value());
    }
  }
  auto all = std::make_unique<AllActive>(target);
  all->shape = shapeIn(heap, machine);
  all->type = target.frontend().state().context.builtins.type(Builtin::Bool);
  return all;
}

}  // namespace paraml::host::debug

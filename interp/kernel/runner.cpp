#include "interp/kernel/runner.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "interp/kernel/evaluator.hpp"
#include "interp/kernel/printer.hpp"

namespace paraml::interp::kernel {
namespace {

constexpr std::int64_t pieceFuel = std::int64_t{1} << 23;
/// Few points take all their turns. If they do, a piece costs so many times too much.
constexpr std::int64_t loopOverrun = 8;
constexpr std::int64_t leastStretch = 64;
constexpr std::int64_t callFuel = 100;
constexpr std::size_t cacheBytes = std::size_t{32} << 20U;

}  // namespace

struct Runner::Entry {
  std::string code;
  Program program;
  std::optional<Compiled> compiled;
  std::optional<Evaluator> evaluator;
};

Runner::Runner(Target target) : target_(target) {}

Runner::~Runner() = default;

const Program* Runner::select(std::string_view kernel) {
  const std::optional<Encoded> parts = split(kernel);
  if (!parts) {
    return nullptr;
  }
  kernel_ = *parts;
  if (cachedBytes_ + workspace_.codeBytes > cacheBytes) {
    entries_.clear();
    entry_ = nullptr;
    cachedBytes_ = 0;
    workspace_.codeBytes = 0;
  }
  if (entry_ == nullptr || entry_->code != kernel_.code) {
    const auto found = entries_.find(kernel_.hash);
    const bool isKnown = found != entries_.end() && found->second->code == kernel_.code;
    entry_ = isKnown ? found->second.get() : admit();
  }
  return entry_ != nullptr && kernel_.suits(entry_->program) ? &entry_->program : nullptr;
}

Runner::Entry* Runner::admit() {
  std::optional<Program> program = decode(kernel_.code);
  if (!program || !kernel_.suits(*program)) {
    return nullptr;
  }
  if (std::getenv("PARAML_DUMP_KERNELS") != nullptr) {
    std::fputs(("kernel\n" + describe(*program, kernel_)).c_str(), stderr);
  }
  auto entry = std::make_unique<Entry>(Entry{std::string(kernel_.code), std::move(*program)});
  if (target_ != Target::Portable) {
    entry->compiled.emplace(target_, entry->program, workspace_);
  }
  cachedBytes_ += sizeof(Entry) + 3 * kernel_.code.size();
  return (entries_[kernel_.hash] = std::move(entry)).get();
}

std::optional<Piece> Runner::run(Integers extents, std::span<const View> views,
                                 std::int64_t first) {
  const Program& program = entry_->program;
  if (!box_.assign(program, extents, views) || first < 0) {
    return std::nullopt;
  }
  // What a loop's points cost is known only afterwards, so a piece may take many stretches.
  Tally tally;
  std::int64_t point = first;
  std::int64_t fuel = 0;
  while (point < box_.points() && fuel < pieceFuel / 2) {
    const std::int64_t end = endOfStretch(point);
    point = entry_->compiled ? entry_->compiled->run(kernel_, box_, point, end, tally) : point;
    if (point < end) {
      evaluate(point, end, tally);
    }
    point = end;
    fuel = (point - first) * program.fuelPerPoint + tally.turns * program.fuelPerTurn;
  }
  return Piece{tally.fault, tally.flagged, point < box_.points() ? point : 0, callFuel + fuel};
}

std::int64_t Runner::endOfStretch(std::int64_t first) const {
  const Program& program = entry_->program;
  std::int64_t fuel = program.fuelPerPoint;
  if (program.loop) {
    const std::int64_t turns = kernel_.constant(program.instructions[*program.loop].item);
    fuel += std::clamp<std::int64_t>(turns, 0, pieceFuel) * program.fuelPerTurn / loopOverrun;
  }
  const std::int64_t left = box_.points() - first;
  if (left <= leastStretch || static_cast<__int128>(left) * fuel <= pieceFuel) {
    return box_.points();
  }
  const std::int64_t points =
      std::max(pieceFuel / fuel / leastStretch, std::int64_t{1}) * leastStretch;
  const std::int64_t end = first + points;
  return points < box_.columns() ? end : end - end % box_.columns();
}

void Runner::evaluate(std::int64_t point, std::int64_t end, Tally& tally) {
  Evaluator& evaluator =
      entry_->evaluator ? *entry_->evaluator : entry_->evaluator.emplace(entry_->program);
  evaluator.prepare(kernel_, end - point, workspace_.stage.atLeast(evaluator.scratchBytes()));
  while (point < end) {
    const Tile tile = box_.tileAt(point, std::min(end - point, evaluator.blockPoints()));
    evaluator.run(tile, point, tally);
    point += tile.points();
  }
}

}  // namespace paraml::interp::kernel

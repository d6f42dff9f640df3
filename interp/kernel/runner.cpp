#include "interp/kernel/runner.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "interp/kernel/evaluator.hpp"
#include "interp/kernel/printer.hpp"

namespace paraml::interp::kernel {
namespace {

constexpr std::int64_t pieceFuel = std::int64_t{1} << 23;
constexpr std::int64_t leastPiece = 64;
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
  if (first >= box_.points()) {
    return Piece{.fuel = callFuel};
  }
  const std::int64_t end = endOfPiece(first);
  Tally tally;
  const std::int64_t reached =
      entry_->compiled ? entry_->compiled->run(kernel_, box_, first, end, tally) : first;
  if (reached < end) {
    evaluate(reached, end, tally);
  }
  return Piece{tally.fault, tally.flagged, end == box_.points() ? 0 : end,
               callFuel + (end - first) * program.fuelPerPoint + tally.turns * program.fuelPerTurn};
}

std::int64_t Runner::endOfPiece(std::int64_t first) const {
  const Program& program = entry_->program;
  std::int64_t fuel = program.fuelPerPoint;
  if (program.loop) {
    const std::int64_t turns = kernel_.constant(program.instructions[*program.loop].item);
    fuel += std::clamp<std::int64_t>(turns, 0, pieceFuel) * program.fuelPerTurn;
  }
  const std::int64_t left = box_.points() - first;
  if (left <= leastPiece || static_cast<__int128>(left) * fuel <= pieceFuel) {
    return box_.points();
  }
  const std::int64_t points = std::max(pieceFuel / fuel / leastPiece * leastPiece, leastPiece);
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

#include "host/debug/history.hpp"

#include <numeric>

namespace paraml::host::debug {

bool History::begin(Target& target) {
  changed_ = false;
  moment_ = 0;
  lastMoments_.clear();
  written_ = {};
  if (!sought_ && !aimedAt_) {
    return false;
  }
  target.agent().setTally([this](cellrt::Id process) { return reach(process); });
  return true;
}

void History::restart() {
  sought_.reset();
  aimedAt_.reset();
  shown_ = {};
}

void History::goBack(cellrt::Id process) {
  sought_ = process;
  // One step back leaves all that the next needs to know.
  if (moment_ == previous_) {
    aim();
  }
}

void History::aim() {
  const auto last = lastMoments_.find(std::exchange(sought_, std::nullopt).value());
  aimedAt_ = last != lastMoments_.end() ? last->second : previous_;
}

bool History::reach(cellrt::Id process) {
  if (aimedAt_ == moment_ + 1) {
    return true;
  }
  lastMoments_[process] = ++moment_;
  if (sought_ && moment_ == previous_) {
    aim();
    throw Rewind();
  }
  return false;
}

void History::noteStop(Target& target, const protocol::Hit& hit) {
  sought_.reset();
  aimedAt_.reset();
  target.agent().setTally(nullptr);
  const std::vector<std::uint64_t> counts = target.agent().statements.counts();
  previous_ =
      std::reduce(counts.begin(), counts.end()) - (hit.statement && target.isSimulated() ? 1 : 0);
}

void History::judge(Target& target, State& state) const {
  const Agent::Effects& effects = target.agent().effects;
  if (!target.isSimulated()) {
    state.whyNotBack = "only a run with --simulate can go back";
  } else if (previous_ == 0) {
    state.whyNotBack = "this is the first statement";
  } else if (changed_) {
    state.whyNotBack = "a value has been set, so a replay would take another course";
  } else if (effects.readsInput) {
    state.whyNotBack = "the program has read its standard input, which a replay could not";
  } else if (!effects.firstChange.empty()) {
    state.backRepeats = effects.firstChange;
  }
}

std::string_view History::unseen(Console::Author author, Console::Stream stream,
                                 std::string_view text) {
  const std::size_t lane = stream == Console::Stream::Output ? 0 : 1;
  std::uint64_t& written = written_.at(static_cast<std::size_t>(author)).at(lane);
  std::uint64_t& shown = shown_.at(static_cast<std::size_t>(author)).at(lane);
  const std::uint64_t old = std::min(shown - written, text.size());
  written += text.size();
  shown = std::max(shown, written);
  return text.substr(old);
}

}  // namespace paraml::host::debug

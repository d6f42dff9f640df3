// Turns functions into threaded code, and keeps it.
#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <map>
#include <vector>

#include "interp/portable/notes.hpp"
#include "interp/portable/step.hpp"

namespace paraml::interp::portable {

class Routines {
 public:
  /// No stack has room for it, so a call finds that it must translate at no cost of its own.
  static constexpr Entry untranslated{std::numeric_limits<std::int64_t>::max()};

  explicit Routines(Inspector* inspector);

  /// Translates the function, the first time.
  const Entry& entryOf(Descriptor& function);

  /// Where a fiber starts, with a closure and its argument in the first two slots.
  const Step* start() const { return start_; }

  /// A step to return to in place of `next`, which calls the inspector on its way there.
  const Step* landingFor(const Step* next);

 private:
  Inspector* inspector_;
  std::deque<Note> notes_;
  std::map<const Step*, const Step*> landings_;
  std::vector<std::vector<Word>> code_;
  std::deque<Site> sites_;
  const Step* start_;
};

}  // namespace paraml::interp::portable

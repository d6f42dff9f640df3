#include "interp/portable/remains.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "interp/portable/notes.hpp"

namespace paraml::interp::portable {
namespace {

constexpr std::size_t mostFrames = 1000;

}  // namespace

bool Remains::note(Word exception, bool again, Cursor top, const Word* handler,
                   const Word* stackEnd) {
  if (!again || exception != exception_) {
    exception_ = exception;
    covered_ = std::numeric_limits<std::ptrdiff_t>::max();
    escaped_ = false;
    frames_.clear();
  }
  bool inProgram = false;
  for (; top.site != nullptr && (handler == nullptr || top.frame <= handler); top = top.caller()) {
    inProgram = top.site->inProgram;
    if (top.site->note != nullptr && stackEnd - top.frame < covered_ &&
        frames_.size() < mostFrames) {
      const std::size_t origin =
          (frames_.empty() ? 0 : frames_.back().origin) + top.site->frameSize;
      if (origin >= words_.size()) {
        words_.resize(2 * origin);
      }
      for (const Note::Place& place : top.site->note->places) {
        (&words_[origin])[place.slot] = top.frame[place.slot];
      }
      frames_.push_back({top.site->note, origin});
    }
  }
  if (handler != nullptr) {
    covered_ = stackEnd - handler;
    if (inProgram || frames_.empty()) {
      return false;
    }
    for (; top.site != nullptr; top = top.caller()) {
      if (top.site->inProgram) {
        return false;
      }
    }
  }
  return !std::exchange(escaped_, true);
}

void Remains::visit(gc::RootVisitor& visitor) {
  using enum Note::Place::Kind;
  visitor.visit(exception_);
  std::vector<portable::Slot> slots;
  for (const Frame& frame : frames_) {
    slots.clear();
    for (const Note::Place& place : frame.note->places) {
      if ((place.kind == Field || (place.kind == Slot && place.rep == code::Rep::Word)) &&
          std::ranges::count(slots, place.slot) == 0) {
        slots.push_back(place.slot);
        visitor.visit((&words_[frame.origin])[place.slot]);
      }
    }
  }
}

}  // namespace paraml::interp::portable

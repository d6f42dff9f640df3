// Under the debugger, the marked frames that a fiber's latest exception has left behind. Whether
// anything will handle it is known only later, when handlers have passed it on. A frame is copied
// once, as it is popped, so this at most doubles the cost of a call.
#pragma once

#include <vector>

#include "gc/heap.hpp"
#include "interp/portable/step.hpp"

namespace paraml::interp::portable {

/// A place on a stack.
struct Cursor {
  const Site* site;  ///< Null beyond the outermost frame
  Word* frame;

  /// The caller of a frame.
  static Cursor above(Word* frame) {
    if (frame[0] == 0) {
      return {nullptr, frame};
    }
    const Site& site = Site::before(reinterpret_cast<const Step*>(frame[0] & ~seenBit));
    return {&site, frame + site.frameSize};
  }
  Cursor caller() const { return above(frame); }
};

class Remains {
 public:
  struct Frame {
    const Note* note;
    std::size_t origin;  ///< The index of its word 0
  };

  /// Takes in the frames from `top` to that of `handler`, or to the end if that is null. Gives true
  /// the first time that the exception has no marked frame left to come to.
  bool note(Word exception, bool again, Cursor top, const Word* handler, const Word* stackEnd);

  void visit(gc::RootVisitor& visitor);

  const std::vector<Frame>& frames() const { return frames_; }
  const Word* wordsOf(const Frame& frame) const { return &words_[frame.origin]; }

  bool shown = false;  ///< In place of the fiber's own frames

 private:
  Word exception_ = gc::Value().bits();
  std::ptrdiff_t covered_ = 0;  ///< How far from the stack's end the latest handler's frame is
  bool escaped_ = false;
  std::vector<Frame> frames_;
  std::vector<Word> words_;
};

}  // namespace paraml::interp::portable

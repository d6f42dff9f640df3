// The check that comes before each store once Program::checkStores has been called.
#include <climits>

#include "interp/native/emitter.hpp"

namespace paraml::interp::native {

using code::Op;
using gc::Header;

void Emitter::emitStoreCheck() {
  const Op op = instruction_->op;
  const Place object = operand(0);
  const Place index = op == Op::SetRef ? Place::constant(code::tagged(0)) : operand(1);
  std::uint64_t width = op == Op::StoreByte ? 1 : wordBytes;
  if (op == Op::Store && operand(2).rep == code::Rep::Real32) {
    width = sizeof(float);
  }

  const Label watched = newLabel();
  test(byte_ptr(inGeneral(object), 1), Header::watchedBit >> CHAR_BIT);
  jnz(watched);
  outOfLine(watched, [this, object, index, width, back = labelHere()] {
    storeWord(callArgument(0), object);
    storeWord(callArgument(1), index);
    storeWord(callArgument(2), Place::constant(width));
    callTo(helpers_.saveWatched);
    jmp(back);
  });
}

}  // namespace paraml::interp::native

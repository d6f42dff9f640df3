// The operators, in vector instructions. interp/kernel/operators.cpp says what they must give.
#pragma once

#include <span>

#include "interp/kernel/x86/vectors.hpp"

namespace paraml::interp::kernel::x86 {

/// A value in its register. A Bool is a mask.
struct Held {
  Reg reg;
  Kind kind = Kind::Bool;
  unsigned bits = 0;  ///< As Instruction::bits
};

/// The width of the widest lanes that a program needs. Integers that all fit narrower lanes than
/// their kind's are held in those.
unsigned widestLane(const Program& program);

/// Whether the program may call C++.
bool mayCall(Target target, const Program& program);

class Arithmetic {
 public:
  explicit Arithmetic(Vectors& vectors) : vectors_(vectors), listing_(vectors.listing) {}

  unsigned widthOf(Kind kind) const { return std::min(kernel::widthOf(kind), vectors_.widest); }

  Reg apply(const Instruction& instruction, std::span<const Held> operands);

 private:
  // arithmetic.cpp
  Reg ofReals(Op op, const Held& x, const Held& y);
  Reg convert(Kind to, const Held& x);
  Reg integerToReal(const Held& x);
  Reg realToInteger(Kind to, const Held& x);
  Reg truncate(const Reg& real);
  Reg round(unsigned width, const Reg& real, Op op);
  Reg call(Op op, Kind result, const Held& x, const Held& y);

  // integers.cpp
  Reg ofIntegers(Op op, const Held& x, const Held& y);
  Reg add(unsigned width, const Reg& x, const Reg& y);
  Reg subtract(unsigned width, const Reg& x, const Reg& y);
  Reg signOf(const Reg& wide);
  Reg multiply(const Held& x, const Held& y);
  Reg multiplyHigh(unsigned width, const Reg& x, const Reg& y);
  Reg shift(Op op, unsigned width, const Reg& x, const Reg& count);
  Reg quotient(const Held& x, const Held& y);
  Reg mendLargeQuotients(const Reg& quotient, const Reg& x, const Reg& y);
  Reg highHalves(const Reg& wide);
  Reg lowHalves(const Reg& wide);

  Vectors& vectors_;
  Listing& listing_;
};

}  // namespace paraml::interp::kernel::x86

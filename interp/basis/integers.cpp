// IntInf.int through GMP; lang/code/rep.hpp gives the representation. GMP reads operands where
// they lie, and its results are copied into the heap.
#include <gmp.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <cmath>
#include <cstring>
#include <string>

#include "interp/basis/data.hpp"
#include "interp/basis/groups.hpp"

namespace paraml::interp::basis {
namespace {

static_assert(sizeof(mp_limb_t) == sizeof(gc::Word));

constexpr std::uint64_t smallLimit = std::uint64_t{1} << 62U;

std::uint64_t magnitudeOf(Int n) {
  return n < 0 ? 0 - static_cast<std::uint64_t>(n) : static_cast<std::uint64_t>(n);
}

/// An integer of either kind, as GMP reads it.
class Operand {
 public:
  explicit Operand(Value value) {
    mp_limb_t* digits = &limb_;
    int size = 0;
    bool negative = false;
    if (value.isImmediate()) {
      limb_ = magnitudeOf(value.toInt());
      size = limb_ != 0 ? 1 : 0;
      negative = value.toInt() < 0;
    } else {
      digits = value.fields() + 1;
      size = static_cast<int>(value.header().words() - 1);
      negative = value.fields()[0] != 0;
    }
    const mpz_t view = MPZ_ROINIT_N(digits, negative ? -size : size);
    view_ = view[0];
  }
  Operand(const Operand&) = delete;
  Operand& operator=(const Operand&) = delete;

  mpz_srcptr get() const { return &view_; }
  Int limbs() const { return static_cast<Int>(mpz_size(&view_)); }

 private:
  mp_limb_t limb_ = 0;
  __mpz_struct view_{};
};

Value makeInteger(PrimitiveCall& call, bool negative, const mp_limb_t* limbs, std::size_t count) {
  if (count == 0) {
    return Value::fromInt(0);
  }
  if (count == 1 && (limbs[0] < smallLimit || (negative && limbs[0] == smallLimit))) {
    const auto magnitude = static_cast<Int>(limbs[0]);
    return Value::fromInt(negative ? -magnitude : magnitude);
  }
  const std::size_t bytes = count * sizeof(mp_limb_t);
  const Value result =
      call.heap->allocate(gc::Header::sequence(gc::Kind::Bytes, sizeof(gc::Word) + bytes));
  result.fields()[0] = negative ? 1 : 0;
  std::memcpy(result.fields() + 1, limbs, bytes);
  chargeBytes(call, bytes);
  return result;
}

/// Where GMP puts a result. Its memory is kept from call to call, unless that is large.
class Scratch {
 public:
  Scratch() { mpz_init(value_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { mpz_clear(value_); }

  mpz_ptr get() { return value_; }

  Value take(PrimitiveCall& call) {
    const std::size_t count = mpz_size(value_);
    const Value result = makeInteger(call, mpz_sgn(value_) < 0, mpz_limbs_read(value_), count);
    if (count > keptLimbs) {
      mpz_realloc2(value_, GMP_NUMB_BITS);
    }
    return result;
  }

 private:
  static constexpr std::size_t keptLimbs = std::size_t{1} << 17U;

  mpz_t value_;
};

thread_local Scratch first;
thread_local Scratch second;

/// For multiplying or dividing, which GMP does in less than quadratic time when both are long.
void chargeProduct(PrimitiveCall& call, Int limbs, Int otherLimbs) {
  constexpr Int quadraticLimbs = 256;
  call.charge(std::max(limbs, otherLimbs) * std::min({limbs, otherLimbs, quadraticLimbs}));
}

/// GMP ends the OS process if it has no memory, or if a result has more limbs than an int counts.
/// So a long result is refused beforehand. Multiplying takes a few times its size as scratch.
void requireFit(const PrimitiveCall& call, double limbs) {
  constexpr double usualLimbs = 1U << 14U;
  constexpr double mostLimbs = INT_MAX - 64;
  constexpr std::size_t scratchFactor = 4;
  if (limbs > mostLimbs) {
    throw gc::OutOfMemory();
  }
  if (limbs > usualLimbs) {
    call.heap->requireFit(static_cast<std::size_t>(limbs) * sizeof(mp_limb_t) * scratchFactor);
  }
}

enum class Cost : std::uint8_t { Linear, Product };

template <void (*Operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Cost Class>
Value binary(PrimitiveCall& call, Value left, Value right) {
  const Operand a(left);
  const Operand b(right);
  if constexpr (Operation == mpz_mul) {
    requireFit(call, static_cast<double>(a.limbs() + b.limbs()));
  }
  Operation(first.get(), a.get(), b.get());
  chargeProduct(call, std::max(a.limbs(), b.limbs()),
                Class == Cost::Product ? std::min(a.limbs(), b.limbs()) : 1);
  return first.take(call);
}

template <void (*Operation)(mpz_ptr, mpz_ptr, mpz_srcptr, mpz_srcptr)>
Value quotientAndRemainder(PrimitiveCall& call, Value left, Value right) {
  const Operand a(left);
  const Operand b(right);
  Operation(first.get(), second.get(), a.get(), b.get());
  chargeProduct(call, a.limbs(), b.limbs());
  return call.heap->makeRecord({first.take(call), second.take(call)});
}

Int compare(PrimitiveCall& call, Value left, Value right) {
  const Operand a(left);
  const Operand b(right);
  call.charge(a.limbs() == b.limbs() ? a.limbs() : 1);
  return mpz_cmp(a.get(), b.get());
}

Int bitLength(Value n) {
  return static_cast<Int>(mpz_sizeinbase(Operand(n).get(), 2));
}

Value power(PrimitiveCall& call, Value base, Int exponent) {
  const Operand operand(base);
  long scale = 0;
  const double fraction = std::abs(mpz_get_d_2exp(&scale, operand.get()));
  const double bits = static_cast<double>(scale) + std::log2(fraction);
  requireFit(call, bits * static_cast<double>(exponent) / GMP_NUMB_BITS);
  mpz_pow_ui(first.get(), operand.get(), exponent);
  const auto limbs = static_cast<Int>(mpz_size(first.get()));
  chargeProduct(call, limbs, limbs);
  return first.take(call);
}

Value shiftLeft(PrimitiveCall& call, Value n, Int distance) {
  const Operand operand(n);
  const Int limbs = operand.limbs() + distance / GMP_NUMB_BITS;
  requireFit(call, static_cast<double>(limbs));
  mpz_mul_2exp(first.get(), operand.get(), distance);
  return first.take(call);
}

Value shiftRight(PrimitiveCall& call, Value n, Value distance) {
  mpz_fdiv_q_2exp(first.get(), Operand(n).get(), distance.bits() >> 1U);
  return first.take(call);
}

Value fromUnsigned(PrimitiveCall& call, Raw word) {
  return makeInteger(call, false, &word.bits, 1);
}

Value fromSigned(PrimitiveCall& call, Raw word) {
  const auto n = static_cast<Int>(word.bits);
  const mp_limb_t limb = magnitudeOf(n);
  return makeInteger(call, n < 0, &limb, 1);
}

/// Of the two's complement.
Raw lowBits(Value n) {
  const Operand operand(n);
  const mp_limb_t limb = mpz_getlimbn(operand.get(), 0);
  return {mpz_sgn(operand.get()) < 0 ? 0 - limb : limb};
}

/// From C's spelling to ML's, in place.
Value makeNumeral(gc::Heap& heap, char* text, char* end, int base) {
  if (*text == '-') {
    *text = '~';
  }
  if (base > 10) {
    std::transform(text, end, text,
                   [](char c) { return c >= 'a' && c <= 'f' ? c - 'a' + 'A' : c; });
  }
  return heap.makeString({text, end});
}

Value format(PrimitiveCall& call, Value n, int base) {
  if (n.isImmediate()) {
    std::array<char, 64> text;
    char* end = std::to_chars(text.begin(), text.end(), n.toInt(), base).ptr;
    return makeNumeral(*call.heap, text.data(), end, base);
  }
  const Operand operand(n);
  const std::size_t length = mpz_sizeinbase(operand.get(), base) + 2;
  call.heap->requireFit(length);
  std::string text(length, '\0');
  mpz_get_str(text.data(), base, operand.get());
  chargeProduct(call, operand.limbs(), operand.limbs());
  return makeNumeral(*call.heap, text.data(), text.data() + std::strlen(text.data()), base);
}

/// Of what `format` could have written.
Value parse(PrimitiveCall& call, std::string_view numeral, int base) {
  std::string text(numeral);
  if (text.starts_with('~')) {
    text.front() = '-';
  }
  mpz_set_str(first.get(), text.c_str(), base);
  const auto limbs = static_cast<Int>(mpz_size(first.get()));
  chargeProduct(call, limbs, limbs);
  return first.take(call);
}

}  // namespace

void addIntegerPrimitives(PrimitiveTable& table) {
  table["intinf_add"] = adapt<binary<mpz_add, Cost::Linear>>;
  table["intinf_subtract"] = adapt<binary<mpz_sub, Cost::Linear>>;
  table["intinf_multiply"] = adapt<binary<mpz_mul, Cost::Product>>;
  table["intinf_div"] = adapt<binary<mpz_fdiv_q, Cost::Product>>;
  table["intinf_mod"] = adapt<binary<mpz_fdiv_r, Cost::Product>>;
  table["intinf_quot"] = adapt<binary<mpz_tdiv_q, Cost::Product>>;
  table["intinf_rem"] = adapt<binary<mpz_tdiv_r, Cost::Product>>;
  table["intinf_div_mod"] = adapt<quotientAndRemainder<mpz_fdiv_qr>>;
  table["intinf_quot_rem"] = adapt<quotientAndRemainder<mpz_tdiv_qr>>;
  table["intinf_and"] = adapt<binary<mpz_and, Cost::Linear>>;
  table["intinf_or"] = adapt<binary<mpz_ior, Cost::Linear>>;
  table["intinf_xor"] = adapt<binary<mpz_xor, Cost::Linear>>;
  table["intinf_compare"] = adapt<compare>;
  table["intinf_bit_length"] = adapt<bitLength>;
  table["intinf_power"] = adapt<power>;
  table["intinf_shift_left"] = adapt<shiftLeft>;
  table["intinf_shift_right"] = adapt<shiftRight>;
  table["intinf_from_unsigned"] = adapt<fromUnsigned>;
  table["intinf_from_signed"] = adapt<fromSigned>;
  table["intinf_low_bits"] = adapt<lowBits>;
  table["intinf_format"] = adapt<format>;
  table["intinf_parse"] = adapt<parse>;
}

}  // namespace paraml::interp::basis

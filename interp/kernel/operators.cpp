#include "interp/kernel/operators.hpp"

#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "interp/basis/power.hpp"

namespace paraml::interp::kernel {
namespace {

using Bool = std::uint8_t;

template <Op Operator, class T>
T integerResult(T x, T y) {
  using Bits = std::make_unsigned_t<T>;
  constexpr unsigned width = 8 * sizeof(T);
  const auto a = static_cast<Bits>(x);
  const auto b = static_cast<Bits>(y);
  // clang-format off
  switch (Operator) {
    case Op::Add:             return a + b;
    case Op::Subtract:        return a - b;
    case Op::Multiply:        return a * b;
    case Op::Negate:          return -a;
    case Op::Abs:             return x < 0 ? -a : a;
    case Op::Min:             return y < x ? y : x;
    case Op::Max:             return x < y ? y : x;
    case Op::Quot:            return y == 0 ? 0 : y == T(-1) ? T(-a) : x / y;
    case Op::And:             return a & b;
    case Op::Or:              return a | b;
    case Op::Xor:             return a ^ b;
    case Op::Not:             return std::is_same_v<T, Bool> ? a ^ 1U : ~a;
    case Op::ShiftLeft:       return a << b % width;
    case Op::ShiftRight:      return x >> b % width;
    case Op::ShiftRightZeros: return a >> b % width;
    default:                  return static_cast<unsigned __int128>(a) * b >> width;
  }
  // clang-format on
}

/// To the nearest, a tie going to the even, in any rounding mode.
template <class T>
T nearest(T x) {
  const T away = std::round(x);
  return std::abs(away - x) == T(0.5) ? 2 * std::round(x / 2) : away;
}

template <Op Operator, class T>
T realResult(T x, T y) {
  // Of two NaNs the result is the first, even where the C++ compiler swaps the operands.
  const T second = std::isnan(x) ? x : y;
  const double wide = x;
  // clang-format off
  switch (Operator) {
    case Op::Add:      return x + second;
    case Op::Subtract: return x - y;
    case Op::Multiply: return x * second;
    case Op::Negate:   return -x;
    case Op::Abs:      return std::abs(x);
    case Op::Min:      return std::isnan(x) || y < x ? y : x;
    case Op::Max:      return std::isnan(x) || x < y ? y : x;
    case Op::Divide:   return x / y;
    case Op::Sqrt:     return std::sqrt(x);
    case Op::Exp:      return std::exp(wide);
    case Op::Ln:       return std::log(wide);
    case Op::Sin:      return std::sin(wide);
    case Op::Cos:      return std::cos(wide);
    case Op::Tan:      return std::tan(wide);
    case Op::Atan:     return std::atan(wide);
    case Op::Tanh:     return std::tanh(wide);
    case Op::Atan2:    return std::atan2(wide, static_cast<double>(y));
    case Op::Pow:      return basis::power(wide, y);
    case Op::Floor:    return std::isnan(x) ? x + x : std::copysign(std::floor(x), x);
    case Op::Ceil:     return std::isnan(x) ? x + x : std::copysign(std::ceil(x), x);
    case Op::Trunc:    return std::isnan(x) ? x + x : std::trunc(x);
    default:           return std::isnan(x) ? x + x : nearest(x);
  }
  // clang-format on
}

template <Op Operator, class T>
auto converted(T x) {
  if constexpr (Operator == Op::ToReal32) {
    return static_cast<float>(x);
  } else if constexpr (Operator == Op::ToReal) {
    return static_cast<double>(x);
  } else {
    using Integer = std::conditional_t<Operator == Op::ToInt, std::int64_t, std::int32_t>;
    if constexpr (std::is_floating_point_v<T>) {
      constexpr double limit = wholeLimit(Operator == Op::ToInt ? Kind::Int : Kind::Int32);
      // No Real32 lies between -limit - 1 and -limit, nor does a Real if the limit is an Int's.
      return static_cast<Integer>((x >= -limit || x > -limit - 1) && x < limit ? x : 0);
    } else {
      return static_cast<Integer>(x);
    }
  }
}

template <Op Operator, class T>
auto result(T x, T y) {
  if constexpr (isComparison(Operator)) {
    return static_cast<Bool>(Operator == Op::Equal      ? x == y
                             : Operator == Op::NotEqual ? x != y
                             : Operator == Op::Less     ? x < y
                                                        : x <= y);
  } else if constexpr (isConversion(Operator)) {
    return converted<Operator>(x);
  } else if constexpr (std::is_floating_point_v<T>) {
    return realResult<Operator>(x, y);
  } else {
    return integerResult<Operator>(x, y);
  }
}

template <Op Operator, class T>
void block(void* __restrict out, const void* x, const void* y, const void* z, std::size_t count) {
  const auto* first = static_cast<const T*>(x);
  const auto* second = static_cast<const T*>(operandCount(Operator) == 1 ? x : y);
  for (std::size_t index = 0; index < count; ++index) {
    if constexpr (Operator == Op::Select) {
      const T yes = second[index];
      const T no = static_cast<const T*>(z)[index];
      static_cast<T*>(out)[index] = static_cast<const Bool*>(x)[index] != 0 ? yes : no;
    } else {
      const auto value = result<Operator>(first[index], second[index]);
      static_cast<std::remove_const_t<decltype(value)>*>(out)[index] = value;
    }
  }
}

constexpr bool occurs(Op op, Kind kind) {
  if ((op >= Op::Rem && op <= Op::Mod) || op == Op::ToBool || !takes(op, kind)) {
    return false;
  }
  if (kind == Kind::Bool) {
    return (op >= Op::And && op <= Op::Not) || op == Op::ToInt32 || op == Op::ToInt;
  }
  return op != conversionTo(kind);
}

template <Op Operator, Kind Operand, class T>
constexpr BlockFunction blockIfAny() {
  if constexpr (occurs(Operator, Operand)) {
    return block<Operator, T>;
  } else {
    return nullptr;
  }
}

template <Op Operator>
constexpr std::array<BlockFunction, 5> byKind{
    blockIfAny<Operator, Kind::Bool, Bool>(), blockIfAny<Operator, Kind::Int32, std::int32_t>(),
    blockIfAny<Operator, Kind::Int, std::int64_t>(), blockIfAny<Operator, Kind::Real32, float>(),
    blockIfAny<Operator, Kind::Real, double>()};

template <std::size_t... Operators>
constexpr auto makeTable(std::index_sequence<Operators...> /*operators*/) {
  return std::array{byKind<static_cast<Op>(Operators)>...};
}

constexpr auto table = makeTable(std::make_index_sequence<static_cast<int>(Op::Constant)>());

}  // namespace

BlockFunction blockFunction(Op op, Kind kind) {
  return table[static_cast<std::size_t>(op)][static_cast<std::size_t>(kind)];
}

}  // namespace paraml::interp::kernel

// The elementary functions, and exact conversion between reals and decimals. All take and give
// doubles; `single` says that the double stands for a Real32.real.
#include <algorithm>
#include <array>
#include <cfenv>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>

#include "interp/basis/data.hpp"
#include "interp/basis/groups.hpp"
#include "interp/basis/power.hpp"

namespace paraml::interp::basis {
namespace {

/// By the numbers of IEEEReal.rounding_mode.
constexpr std::array roundingModes{FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};

class RoundingScope {
 public:
  explicit RoundingScope(int mode) : mode_(mode) {
    if (mode_ != saved_) {
      std::fesetround(mode_);
    }
  }
  RoundingScope(const RoundingScope&) = delete;
  RoundingScope& operator=(const RoundingScope&) = delete;
  ~RoundingScope() {
    if (mode_ != saved_) {
      std::fesetround(saved_);
    }
  }

 private:
  int mode_;
  int saved_ = std::fegetround();
};

void setRounding(Int mode) {
  std::fesetround(roundingModes.at(mode));
}

Int rounding() {
  return std::ranges::find(roundingModes, std::fegetround()) - roundingModes.begin();
}

double toSingle(Int mode, double x) {
  const RoundingScope scope(roundingModes.at(mode));
  // The volatile accesses keep the conversion within the scope.
  const volatile double wide = x;
  const volatile auto narrow = static_cast<float>(wide);
  return narrow;
}

Int exponent(double x) {
  int result = 0;
  std::frexp(x, &result);
  return std::isfinite(x) ? result : 0;
}

double scale(double x, Int power) {
  return std::scalbln(x, power);
}

double next(double x, double towards, bool single) {
  return single ? std::nextafter(static_cast<float>(x), static_cast<float>(towards))
                : std::nextafter(x, towards);
}

double remainder(double x, double y) {
  return std::fmod(x, y);
}

double angle(double y, double x) {
  return std::atan2(y, x);
}

template <double (*Function)(double)>
double unary(double x) {
  return Function(x);
}

/// No double has a digit other than zero this many places after its point, or its first digit.
constexpr Int exactDigits = 1100;

std::string digitsOf(double x, std::chars_format format, Int decimals) {
  std::array<char, exactDigits + 400> text;
  const auto precision = static_cast<int>(std::min(decimals, exactDigits));
  return {text.data(), std::to_chars(text.begin(), text.end(), std::abs(x), format, precision).ptr};
}

/// `digits` with a point after the first, times ten to the power `exponent`.
struct Decimal {
  std::string digits;
  Int exponent = 0;
};

Decimal decimalOf(double x, Int significant) {
  std::string text = digitsOf(x, std::chars_format::scientific, significant - 1);
  const std::size_t letter = text.find('e');
  const Int power = std::strtol(text.c_str() + letter + 1, nullptr, 10);
  text.resize(letter);
  std::erase(text, '.');
  return {std::move(text), power};
}

std::string withPoint(std::string digits, std::size_t place) {
  if (place < digits.size()) {
    digits.insert(place, 1, '.');
  }
  return digits;
}

std::string inScientific(const Decimal& decimal) {
  return withPoint(decimal.digits, 1) + (decimal.exponent < 0 ? "E~" : "E") +
         std::to_string(std::abs(decimal.exponent));
}

std::string scientific(double x, Int decimals) {
  Decimal decimal = decimalOf(x, decimals + 1);
  decimal.digits.resize(decimals + 1, '0');
  return inScientific(decimal);
}

std::string fixed(double x, Int decimals) {
  std::string text = digitsOf(x, std::chars_format::fixed, decimals);
  text.append(std::max<Int>(decimals - exactDigits, 0), '0');
  return text;
}

/// Whichever notation is shorter, and fixed-point if they tie.
std::string general(double x, Int significant) {
  Decimal decimal = decimalOf(x, significant);
  decimal.digits.resize(std::max<std::size_t>(decimal.digits.find_last_not_of('0') + 1, 1));
  std::string plain = decimal.digits;
  if (decimal.exponent < 0) {
    plain.insert(0, -decimal.exponent, '0');
  }
  const std::size_t whole = std::max<Int>(decimal.exponent, 0) + 1;
  plain.resize(std::max(plain.size(), whole), '0');
  plain = withPoint(std::move(plain), whole);
  std::string raised = inScientific(decimal);
  return plain.size() <= raised.size() ? plain : raised;
}

constexpr Int conversionFuel = 300;

template <std::string (*Magnitude)(double, Int)>
Value format(PrimitiveCall& call, double x, Int digits) {
  call.charge(conversionFuel);
  if (std::isnan(x)) {
    return call.heap->makeString("nan");
  }
  std::string text = std::isinf(x) ? "inf" : Magnitude(x, digits);
  if (std::signbit(x)) {
    text.insert(0, 1, '~');
  }
  chargeBytes(call, text.size());
  return call.heap->makeString(text);
}

/// In C's spelling, which IEEEReal.scan reads.
Value shortest(PrimitiveCall& call, double x, bool single) {
  call.charge(conversionFuel);
  std::array<char, 32> text;
  constexpr auto notation = std::chars_format::scientific;
  char* end = single ? std::to_chars(text.begin(), text.end(), static_cast<float>(x), notation).ptr
                     : std::to_chars(text.begin(), text.end(), x, notation).ptr;
  return call.heap->makeString({text.data(), end});
}

template <class Real>
std::optional<double> nearest(const std::string& text) {
  const RoundingScope scope(FE_TONEAREST);
  Real result = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), result);
  return error == std::errc() ? std::optional<double>(result) : std::nullopt;
}

/// 0.d1 d2 ... times ten to the power `exponent`, rounded to the nearest or by the current mode.
double parse(PrimitiveCall& call, bool negative, Value digits, Int exponent, bool single,
             bool byMode) {
  std::string text;
  forEachItem(digits, [&](Value digit) {
    if (text.empty() && digit.toInt() == 0) {
      --exponent;
    } else {
      text += static_cast<char>('0' + digit.toInt());
    }
  });
  const auto count = static_cast<Int>(text.size());
  call.charge(conversionFuel + count);
  const double sign = negative ? -1 : 1;
  if (count == 0) {
    return sign * 0.0;
  }
  // With no decimal point, the locale has no say.
  text += 'e' + std::to_string(std::clamp(exponent, -exactDigits, exactDigits) - count);
  if (byMode && std::fegetround() != FE_TONEAREST) {
    text.insert(0, negative ? "-" : "");
    return single ? std::strtof(text.c_str(), nullptr) : std::strtod(text.c_str(), nullptr);
  }
  const double outOfRange = exponent > 0 ? std::numeric_limits<double>::infinity() : 0;
  return sign * (single ? nearest<float>(text) : nearest<double>(text)).value_or(outOfRange);
}

}  // namespace

void addRealPrimitives(PrimitiveTable& table) {
  table["real_set_rounding"] = adapt<setRounding>;
  table["real_rounding"] = adapt<rounding>;
  table["real_to_single"] = adapt<toSingle>;
  table["real_exponent"] = adapt<exponent>;
  table["real_scale"] = adapt<scale>;
  table["real_next"] = adapt<next>;
  table["real_rem"] = adapt<remainder>;
  table["real_scientific"] = adapt<format<scientific>>;
  table["real_fixed"] = adapt<format<fixed>>;
  table["real_general"] = adapt<format<general>>;
  table["real_shortest"] = adapt<shortest>;
  table["real_parse"] = adapt<parse>;
  table["math_sin"] = adapt<unary<std::sin>>;
  table["math_cos"] = adapt<unary<std::cos>>;
  table["math_tan"] = adapt<unary<std::tan>>;
  table["math_asin"] = adapt<unary<std::asin>>;
  table["math_acos"] = adapt<unary<std::acos>>;
  table["math_atan"] = adapt<unary<std::atan>>;
  table["math_atan2"] = adapt<angle>;
  table["math_exp"] = adapt<unary<std::exp>>;
  table["math_pow"] = adapt<power>;
  table["math_ln"] = adapt<unary<std::log>>;
  table["math_log10"] = adapt<unary<std::log10>>;
  table["math_sinh"] = adapt<unary<std::sinh>>;
  table["math_cosh"] = adapt<unary<std::cosh>>;
  table["math_tanh"] = adapt<unary<std::tanh>>;
}

}  // namespace paraml::interp::basis

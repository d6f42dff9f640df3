// The value in one field of a table, as spreadsheets and other programs spell it.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "interp/basis/arrays/holding.hpp"

namespace paraml::interp::basis::arrays {

enum class Reading : std::uint8_t { Held, NotHeld, NoValue };

inline bool isDigit(char c) {
  return c >= '0' && c <= '9';
}

inline std::optional<bool> truthIn(std::string_view field) {
  const auto is = [&](std::string_view word) {
    constexpr char lowerCase = 'a' - 'A';
    return std::ranges::equal(field, word, {}, [](char c) { return c | lowerCase; });
  };
  return is("true") ? std::optional(true) : is("false") ? std::optional(false) : std::nullopt;
}

/// As `from_chars` wants it: with a decimal point, no plus sign, and ML's or Unicode's minus as
/// `-`.
inline void respell(std::string_view field, std::string& plain) {
  constexpr std::string_view minus = "\u2212";
  plain.clear();
  if (field.starts_with(minus)) {
    plain.push_back('-');
    field.remove_prefix(minus.size());
  } else if (field.starts_with('+') && !field.starts_with("+-") && !field.starts_with("+~")) {
    field.remove_prefix(1);
  }
  plain += field;
  for (char& c : plain) {
    c = c == ',' ? '.' : c == '~' ? '-' : c;
  }
}

template <class Number>
Reading readAll(const std::string& plain, Number& number) {
  const char* past = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), past, number);
  if (stop != past || error == std::errc::invalid_argument) {
    return Reading::NoValue;
  }
  if constexpr (std::is_floating_point_v<Number>) {
    if (error == std::errc::result_out_of_range) {
      number = static_cast<Number>(std::strtold(plain.c_str(), nullptr));
      return std::isinf(number) ? Reading::NotHeld : Reading::Held;
    }
  }
  return error == std::errc() ? Reading::Held : Reading::NotHeld;
}

template <class T, class Number>
Reading readAs(const std::string& plain, T& value) {
  Number number{};
  const Reading reading = readAll(plain, number);
  if (reading != Reading::Held || !holds<T>(number)) {
    return reading == Reading::NoValue ? reading : Reading::NotHeld;
  }
  value = static_cast<T>(number);
  return reading;
}

/// If `strictly`, a Bool must be spelled as a word, and an integer without a fraction or exponent.
template <class T>
Reading readField(std::string_view field, bool strictly, std::string& plain, T& value) {
  if (const std::optional<bool> truth = truthIn(field)) {
    value = *truth;
    return Reading::Held;
  }
  respell(field, plain);
  if constexpr (std::is_floating_point_v<T>) {
    return readAs<T, T>(plain, value);
  } else {
    if (strictly && std::is_same_v<T, Bool>) {
      return Reading::NoValue;
    }
    Reading reading = readAs<T, Int>(plain, value);
    if (reading != Reading::NoValue || strictly) {
      return reading;
    }
    reading = readAs<T, double>(plain, value);
    constexpr Int exactInDouble = Int{1} << std::numeric_limits<double>::digits;
    const bool isExact = reading == Reading::Held && std::abs(Int{value}) < exactInDouble;
    return isExact ? reading : readAs<T, long double>(plain, value);
  }
}

/// Whether the mark at this index could be one between thousands, as in 12,345 or 1.234.
inline bool mayGroup(std::string_view number, std::size_t mark) {
  const std::size_t first = number.find_first_of("0123456789");
  return first < mark && mark - first <= 3 && number[first] != '0' && number.size() == mark + 4 &&
         std::all_of(number.begin() + mark + 1, number.end(), isDigit);
}

}  // namespace paraml::interp::basis::arrays

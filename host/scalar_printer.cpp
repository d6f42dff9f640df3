#include "host/scalar_printer.hpp"

#include <fmt/core.h>
#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/nowide/utf/utf.hpp>
#include <cmath>

namespace paraml::host {
namespace {

using front::Builtin;
using gc::Value;

constexpr std::string_view elided = "...";

std::string withTildes(std::string number) {
  std::ranges::replace(number, '-', '~');
  return number;
}

/// As Real.toString has it.
std::string realText(double real, int digits) {
  if (!std::isfinite(real)) {
    return std::isnan(real) ? "nan" : withTildes(fmt::format("{}", real));
  }
  std::string text = fmt::format("{:.{}g}", real, digits);
  if (const std::size_t exponent = text.find('e'); exponent != std::string::npos) {
    text = fmt::format("{}E{}", text.substr(0, exponent), std::stoi(text.substr(exponent + 1)));
  } else if (text.find('.') == std::string::npos) {
    text += ".0";
  }
  return withTildes(text);
}

mpz_class integerOf(Value integer) {
  if (integer.isImmediate()) {
    return integer.toInt();
  }
  mpz_class magnitude;
  mpz_import(magnitude.get_mpz_t(), integer.header().words() - 1, -1, sizeof(gc::Word), 0, 0,
             integer.fields() + 1);
  return integer.fields()[0] != 0 ? -magnitude : magnitude;
}

std::string integerText(Value integer) {
  std::string digits = integerOf(integer).get_str();
  if (digits.size() > maxCharacters) {
    digits.replace(maxCharacters, std::string::npos, elided);
  }
  return withTildes(digits);
}

/// The length of the UTF-8 sequence with which `bytes` begin, if a terminal shows it; or else 0.
std::size_t visibleSequence(std::string_view bytes) {
  // Controls, and marks that are invisible or that turn the direction of the text.
  constexpr std::array<std::pair<char32_t, char32_t>, 5> invisible{
      {{0, 0xA0}, {0x200B, 0x200F}, {0x2028, 0x202E}, {0x2060, 0x206F}, {0xFEFF, 0xFEFF}}};
  namespace utf = boost::nowide::utf;
  const char* end = bytes.data();
  const char32_t code = utf::utf_traits<char>::decode(end, bytes.data() + bytes.size());
  const auto holds = [&](const auto& range) { return range.first <= code && code <= range.second; };
  const bool visible = utf::is_valid_codepoint(code) && std::ranges::none_of(invisible, holds);
  return visible ? end - bytes.data() : 0;
}

}  // namespace

std::string stringText(std::string_view bytes) {
  constexpr std::string_view special = "\a\b\t\n\v\f\r\"\\";
  constexpr std::string_view letters = "abtnvfr\"\\";
  std::string text = "\"";
  for (std::size_t at = 0; at < std::min(bytes.size(), maxCharacters); ++at) {
    const char byte = bytes[at];
    const auto code = static_cast<unsigned char>(byte);
    if (const std::size_t index = special.find(byte); index != std::string_view::npos) {
      text += {'\\', letters[index]};
    } else if (code < ' ') {
      text += {'\\', '^', static_cast<char>(code + '@')};
    } else if (const std::size_t length = visibleSequence(bytes.substr(at)); length > 0) {
      text += bytes.substr(at, length);
      at += length - 1;
    } else if (code > '~') {
      text += fmt::format("\\{}", code);
    } else {
      text += byte;
    }
  }
  return text + (bytes.size() > maxCharacters ? "\"..." : "\"");
}

std::optional<std::string> scalarText(Value value, Builtin type) {
  switch (type) {
    case Builtin::Real:
      return realText(std::bit_cast<double>(value.bits()), 12);
    case Builtin::Real32:
      return realText(std::bit_cast<float>(static_cast<std::uint32_t>(value.bits())), 7);
    case Builtin::Int64:
      return withTildes(std::to_string(static_cast<std::int64_t>(value.bits())));
    case Builtin::Char:
      return "#" + stringText(std::string(1, static_cast<char>(value.toInt())));
    case Builtin::String:
      return stringText(value.text());
    default:
      break;
  }
  if ((front::setOf(type) & front::wordTypes) != 0) {
    return fmt::format("0wx{:X}", type == Builtin::Word64 ? value.bits() : value.bits() >> 1U);
  }
  if ((front::setOf(type) & front::integerTypes) == 0) {
    return std::nullopt;
  }
  return integerText(value);
}

std::string timeText(Value nanoseconds) {
  return fmt::format("<time {} s>",
                     withTildes(fmt::format("{}", integerOf(nanoseconds).get_d() / 1e9)));
}

}  // namespace paraml::host

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "host/debug/pictures_formula.hpp"

namespace paraml::host::debug {
namespace {

using Element = Variable::Element;

constexpr std::size_t longestText = 1000;

struct Infix {
  std::string_view symbol;
  int precedence;
};

/// A symbol comes before those that it starts with.
constexpr std::array<Infix, 18> infixes{{
    {"||", 1},
    {"&&", 2},
    {"|", 3},
    {"^", 4},
    {"&", 5},
    {"==", 6},
    {"!=", 6},
    {"<<", 8},
    {">>", 8},
    {"<=", 7},
    {">=", 7},
    {"<", 7},
    {">", 7},
    {"+", 9},
    {"-", 9},
    {"*", 10},
    {"/", 10},
    {"%", 10},
}};

bool inName(unsigned char character) {
  return std::isalnum(character) != 0 || character == '_' || character == '\'' || character == '.';
}

}  // namespace

class Formula::Parser {
 public:
  Parser(Formula& formula, std::string_view text) : formula_(formula), rest_(text) {}

  void whole() {
    choice();
    if (startsWith("=")) {
      throw Refusal("Equality is written ==, as in C.");
    }
    if (!rest_.empty()) {
      expected("an operator");
    }
  }

 private:
  bool startsWith(std::string_view symbol) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.starts_with(symbol);
  }

  bool take(std::string_view symbol) {
    const bool found = startsWith(symbol);
    rest_.remove_prefix(found ? symbol.size() : 0);
    return found;
  }

  [[noreturn]] void expected(std::string_view what) const {
    throw Refusal(rest_.empty() ? fmt::format("Expected {} at the end.", what)
                                : fmt::format("Expected {} before \"{}\".", what, rest_));
  }

  void require(std::string_view symbol) {
    if (!take(symbol)) {
      expected(fmt::format("\"{}\"", symbol));
    }
  }

  void choice() {
    binary(1);
    if (take("?")) {
      choice();
      require(":");
      choice();
      formula_.steps_.push_back({.kind = Step::Kind::Choice});
    }
  }

  void binary(int leastPrecedence) {
    operand();
    while (true) {
      const auto* infix =
          std::ranges::find_if(infixes, [&](const Infix& one) { return startsWith(one.symbol); });
      if (infix == infixes.end() || infix->precedence < leastPrecedence) {
        return;
      }
      take(infix->symbol);
      binary(infix->precedence + 1);
      formula_.steps_.push_back({.kind = Step::Kind::Binary, .symbol = infix->symbol});
    }
  }

  void operand() {
    for (const std::string_view prefix : {"!", "-", "+", "~"}) {
      if (take(prefix)) {
        operand();
        formula_.steps_.push_back({.kind = Step::Kind::Unary, .symbol = prefix});
        return;
      }
    }
    if (take("(")) {
      choice();
      require(")");
    } else if (rest_.empty() || !inName(rest_.front())) {
      expected("a variable or a number");
    } else if (rest_.find_first_of("0123456789.") == 0) {
      number();
    } else {
      name();
    }
  }

  void number() {
    const bool hexadecimal = take("0x") || take("0X");
    double value = 0;
    const auto [end, error] =
        std::from_chars(rest_.data(), rest_.data() + rest_.size(), value,
                        hexadecimal ? std::chars_format::hex : std::chars_format::general);
    const std::string_view digits = rest_.substr(0, end - rest_.data());
    const bool whole = digits.find_first_of(hexadecimal ? ".pP" : ".eE") == std::string_view::npos;
    if (error != std::errc()) {
      expected("a number");
    }
    if (whole && !hexadecimal && digits.starts_with('0')) {
      std::uint64_t octal = 0;
      if (std::from_chars(digits.data(), digits.data() + digits.size(), octal, 8).ptr != end) {
        expected("octal digits, after a 0,");
      }
      value = static_cast<double>(octal);
    }
    rest_.remove_prefix(digits.size());
    formula_.steps_.push_back({.constant = {whole ? Element::Integer : Element::Real, {value}}});
  }

  void name() {
    const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, inName));
    rest_.remove_prefix(word.size());
    if (word == "true" || word == "false") {
      formula_.steps_.push_back({.constant = {Element::Bool, {word == "true" ? 1.0 : 0.0}}});
      return;
    }
    std::vector<std::string>& names = formula_.names_;
    const std::size_t index = std::ranges::find(names, word) - names.begin();
    if (index == names.size()) {
      names.emplace_back(word);
    }
    formula_.steps_.push_back({.kind = Step::Kind::Name, .name = index});
  }

  Formula& formula_;
  std::string_view rest_;
};

Formula::Formula(std::string_view text) {
  if (text.size() > longestText) {
    throw Refusal(fmt::format("An expression may have {} characters at most.", longestText));
  }
  Parser(*this, text).whole();
}

}  // namespace paraml::host::debug

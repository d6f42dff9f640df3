// The expression of a picture: C's syntax without side effects, as in L, with real constants too.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/debug/debugger.hpp"

namespace paraml::host::debug {

/// A value for each point, or one for all of them. A NaN that is not a Real is undefined.
struct Column {
  Variable::Element kind = Variable::Element::Integer;
  std::vector<double> values;
};

class Formula {
 public:
  /// Throws Refusal if the text is not an expression.
  explicit Formula(std::string_view text);

  /// Each once. One may have dots, as `z.re` does.
  const std::vector<std::string>& names() const { return names_; }

  /// Takes a column for each name. Integers wrap at 32 bits as in L, or else are undefined from
  /// 2^53 on, where a sample is no longer exact. Throws Refusal if bits are asked of a real.
  Column evaluate(std::vector<Column> operands, bool wraps) const;

  /// In postfix order.
  struct Step {
    enum class Kind : std::uint8_t { Constant, Name, Unary, Binary, Choice };

    Kind kind = Kind::Constant;
    std::string_view symbol;
    std::size_t name = 0;
    Column constant;
  };

 private:
  class Parser;

  Column evaluate(const std::vector<Column>& operands, std::size_t first, std::size_t count,
                  bool wraps) const;

  std::vector<std::string> names_;
  std::vector<Step> steps_;
};

}  // namespace paraml::host::debug

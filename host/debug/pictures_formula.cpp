#include "host/debug/pictures_formula.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>

namespace paraml::host::debug {
namespace {

using Element = Variable::Element;
using Whole = std::int64_t;

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();
constexpr double leastInexact = 0x1p53;

double at(const Column& column, std::size_t point) {
  return column.values[column.values.size() == 1 ? 0 : point];
}

bool isUndefined(const Column& column, std::size_t point) {
  const double value = at(column, point);
  return column.kind != Element::Real && (std::isnan(value) || std::abs(value) >= leastInexact);
}

/// A column of one value stretches to the others' length.
template <class Function>
Column tabulate(Element kind, std::initializer_list<const Column*> operands, Function valueAt) {
  std::size_t points = 1;
  for (const Column* operand : operands) {
    points = operand->values.size() == 1 ? points : operand->values.size();
  }
  Column result{kind, std::vector<double>(points)};
  for (std::size_t point = 0; point < points; ++point) {
    result.values[point] = valueAt(point);
  }
  return result;
}

template <class Function>
Column combine(Element kind, const Column& left, const Column& right, Function function) {
  return tabulate(kind, {&left, &right}, [&](std::size_t point) {
    return isUndefined(left, point) || isUndefined(right, point)
               ? undefined
               : static_cast<double>(function(at(left, point), at(right, point)));
  });
}

/// Only the chosen side can leave a point undefined.
Column choose(const Column& test, const Column& yes, const Column& no) {
  return tabulate(std::max(yes.kind, no.kind), {&test, &yes, &no}, [&](std::size_t point) {
    return isUndefined(test, point) ? undefined : at(at(test, point) != 0 ? yes : no, point);
  });
}

Column truth(const Column& column) {
  return combine(Element::Bool, column, {Element::Integer, {0}}, std::not_equal_to());
}

/// Wide enough for any product or shift of two operands.
__extension__ using Wide = __int128;
using WholeOperation = std::optional<Wide> (*)(Whole, Whole);

const std::map<std::string_view, WholeOperation>& wholeOperations() {
  using Result = std::optional<Wide>;
  static const std::map<std::string_view, WholeOperation> operations{
      {"+", [](Whole left, Whole right) { return Result(left + right); }},
      {"-", [](Whole left, Whole right) { return Result(left - right); }},
      {"*", [](Whole left, Whole right) { return Result(Wide{left} * right); }},
      {"/", [](Whole left, Whole right) { return right == 0 ? Result() : left / right; }},
      {"%", [](Whole left, Whole right) { return right == 0 ? Result() : left % right; }},
      {"&", [](Whole left, Whole right) { return Result(left & right); }},
      {"|", [](Whole left, Whole right) { return Result(left | right); }},
      {"^", [](Whole left, Whole right) { return Result(left ^ right); }},
      {"<<", [](Whole left, Whole right) { return Result(Wide{left} << (right & 63)); }},
      {">>", [](Whole left, Whole right) { return Result(left >> (right & 63)); }}};
  return operations;
}

Column wholeArithmetic(std::string_view symbol, const Column& left, const Column& right,
                       bool wraps) {
  const WholeOperation operation = wholeOperations().at(symbol);
  const Whole kept = wraps && (symbol == "<<" || symbol == ">>") ? 31 : -1;
  return combine(Element::Integer, left, right, [&](double one, double other) {
    const auto result = operation(static_cast<Whole>(one), static_cast<Whole>(other) & kept);
    if (!result) {
      return undefined;
    }
    if (wraps) {
      return static_cast<double>(static_cast<std::int32_t>(*result));
    }
    const auto value = static_cast<double>(static_cast<Whole>(*result));
    return static_cast<Whole>(*result) == *result && std::abs(value) < leastInexact ? value
                                                                                    : undefined;
  });
}

using Operation = Column (*)(const Column&, const Column&);

template <Element Kind, class Function>
Column pointwise(const Column& left, const Column& right) {
  return combine(Kind, left, right, Function());
}

Column binary(std::string_view symbol, const Column& left, const Column& right, bool wraps) {
  static const std::map<std::string_view, Operation> tests{
      {"==", pointwise<Element::Bool, std::equal_to<>>},
      {"!=", pointwise<Element::Bool, std::not_equal_to<>>},
      {"<", pointwise<Element::Bool, std::less<>>},
      {"<=", pointwise<Element::Bool, std::less_equal<>>},
      {">", pointwise<Element::Bool, std::greater<>>},
      {">=", pointwise<Element::Bool, std::greater_equal<>>},
      {"&&", [](const Column& one,
                const Column& other) { return choose(one, truth(other), {Element::Bool, {0}}); }},
      {"||", [](const Column& one, const Column& other) {
         return choose(one, {Element::Bool, {1}}, truth(other));
       }}};
  static const std::map<std::string_view, Operation> realOperations{
      {"+", pointwise<Element::Real, std::plus<>>},
      {"-", pointwise<Element::Real, std::minus<>>},
      {"*", pointwise<Element::Real, std::multiplies<>>},
      {"/", pointwise<Element::Real, std::divides<>>}};
  if (tests.contains(symbol)) {
    return tests.at(symbol)(left, right);
  }
  if (left.kind != Element::Real && right.kind != Element::Real) {
    return wholeArithmetic(symbol, left, right, wraps);
  }
  if (!realOperations.contains(symbol)) {
    throw Refusal(fmt::format("{} is for integers, but is given a real.", symbol));
  }
  return realOperations.at(symbol)(left, right);
}

Column unary(std::string_view symbol, const Column& operand, bool wraps) {
  if (symbol == "!") {
    return binary("==", operand, {Element::Integer, {0}}, wraps);
  }
  if (symbol == "~" && operand.kind == Element::Real) {
    throw Refusal("~ flips the bits of an integer, as in C. A negative number is written with -.");
  }
  return binary(symbol == "~" ? "^" : "*", operand,
                {Element::Integer, {symbol == "+" ? 1.0 : -1.0}}, wraps);
}

Column slice(const Column& column, std::size_t first, std::size_t count) {
  const auto start = column.values.begin() + (column.values.size() == 1 ? 0 : first);
  return {column.kind, {start, start + (column.values.size() == 1 ? 1 : count)}};
}

}  // namespace

Column Formula::evaluate(std::vector<Column> operands, bool wraps) const {
  if (steps_.size() == 1 && !operands.empty()) {
    return std::move(operands.front());
  }
  // Values between two steps then stay in the cache.
  constexpr std::size_t blockPoints = 2048;
  std::size_t points = 1;
  for (const Column& operand : operands) {
    points = std::max(points, operand.values.size());
  }
  Column result;
  result.values.reserve(points);
  for (std::size_t first = 0; first < points; first += blockPoints) {
    const Column block = evaluate(operands, first, std::min(blockPoints, points - first), wraps);
    result.kind = block.kind;
    result.values.insert(result.values.end(), block.values.begin(), block.values.end());
  }
  return result;
}

Column Formula::evaluate(const std::vector<Column>& operands, std::size_t first, std::size_t count,
                         bool wraps) const {
  std::vector<Column> stack;
  const auto pop = [&] {
    Column top = std::move(stack.back());
    stack.pop_back();
    return top;
  };
  for (const Step& step : steps_) {
    switch (step.kind) {
      case Step::Kind::Constant:
        stack.push_back(wraps ? unary("+", step.constant, wraps) : step.constant);
        break;
      case Step::Kind::Name:
        stack.push_back(slice(operands.at(step.name), first, count));
        break;
      case Step::Kind::Unary:
        stack.back() = unary(step.symbol, stack.back(), wraps);
        break;
      case Step::Kind::Binary: {
        const Column right = pop();
        stack.back() = binary(step.symbol, stack.back(), right, wraps);
        break;
      }
      case Step::Kind::Choice: {
        const Column no = pop();
        const Column yes = pop();
        stack.back() = choose(stack.back(), yes, no);
        break;
      }
    }
  }
  return pop();
}

}  // namespace paraml::host::debug

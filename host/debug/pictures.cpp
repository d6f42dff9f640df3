#include "host/debug/pictures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "host/text.hpp"

namespace paraml::host::debug {
namespace {

constexpr std::uint64_t mostSamples = std::uint64_t{2048} * 2048;
constexpr std::size_t mostFields = 256;

/// Looks through refs, and other wrappers of one part.
Variable contentsOf(Debugger& debugger, Variable value) {
  constexpr int deepest = 4;  // A ref may hold itself.
  for (int depth = 0; depth < deepest && value.shape.empty() && value.parts == 1; ++depth) {
    value = debugger.parts(value.id, 0, 1).at(0);
  }
  return value;
}

/// Elements are numbered from 0, and a tuple's fields from 1.
std::optional<Variable> partOf(Debugger& debugger, const Variable& value, std::string_view name) {
  const std::uint64_t index = parseNumber(name).value_or(0);
  for (Variable& part : index > 0 ? debugger.parts(value.id, index - 1, 2)
                                  : debugger.parts(value.id, 0, mostFields)) {
    if (part.name == name) {
      return part;
    }
  }
  return std::nullopt;
}

/// A dot may be within a variable's name, after a structure's, or else lead to a part.
std::optional<Variable> findAmong(Debugger& debugger, const std::vector<Variable>& variables,
                                  const std::string& name) {
  const auto found = std::ranges::find(variables, name, &Variable::name);
  if (found != variables.end()) {
    return contentsOf(debugger, *found);
  }
  const std::size_t dot = name.rfind('.');
  const auto whole =
      dot == std::string::npos ? std::nullopt : findAmong(debugger, variables, name.substr(0, dot));
  const auto part = whole ? partOf(debugger, *whole, name.substr(dot + 1)) : std::nullopt;
  return part ? std::optional(contentsOf(debugger, *part)) : std::nullopt;
}

std::vector<std::optional<Variable>> lookUp(Debugger& debugger, const Scope& scope,
                                            const std::vector<std::string>& names) {
  std::vector<std::optional<Variable>> found(names.size());
  const std::size_t frames =
      scope.process.empty() ? 0 : debugger.process(scope.process).stack.size();
  for (std::size_t frame = std::min(scope.frame, frames);
       frame <= frames && !std::ranges::all_of(found, &std::optional<Variable>::has_value);
       ++frame) {
    const std::vector<Variable> variables =
        frame < frames ? debugger.variables(scope.process, frame) : debugger.globals();
    for (std::size_t index = 0; index < names.size(); ++index) {
      if (!found[index]) {
        found[index] = findAmong(debugger, variables, names[index]);
      }
    }
  }
  return found;
}

void checkRanges(const std::vector<Range>& ranges, const std::vector<std::uint64_t>& extents) {
  bool fits = ranges.size() == extents.size();
  std::uint64_t samples = 1;
  for (std::size_t axis = 0; fits && axis < ranges.size(); ++axis) {
    const auto [first, step, count] = ranges[axis];
    fits = first < extents[axis] && step > 0 && count > 0 && count <= mostSamples / samples &&
           count - 1 <= (extents[axis] - 1 - first) / step;
    samples *= count;
  }
  if (!fits) {
    throw Refusal("That is outside the array, or is more than a picture can show.");
  }
}

std::vector<double> positions(const std::vector<Range>& ranges,
                              const std::vector<std::uint64_t>& shape) {
  std::vector<double> outer{0};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    std::vector<double> inner;
    for (const double before : outer) {
      for (std::uint64_t index = 0; index < ranges[axis].count; ++index) {
        inner.push_back(before * shape[axis] + ranges[axis].first + index * ranges[axis].step);
      }
    }
    outer = std::move(inner);
  }
  return outer;
}

}  // namespace

Picture::Picture(Debugger& debugger, const Scope& scope, std::string_view expression)
    : debugger_(debugger),
      formula_(expression),
      operands_(lookUp(debugger, scope, formula_.names())) {
  std::string first;
  for (std::size_t index = 0; index < operands_.size(); ++index) {
    const std::string& name = formula_.names()[index];
    const std::optional<Variable>& operand = operands_[index];
    if (!operand && name != "POSITION") {
      throw Refusal(fmt::format("There is no variable {} here.", name));
    }
    if (!operand || operand->shape.empty()) {
      continue;
    }
    if (shape_.empty()) {
      shape_ = operand->shape;
      first = name;
    } else if (operand->shape != shape_) {
      throw Refusal(fmt::format("{} is {}, but {} is {}.", first, fmt::join(shape_, " × "), name,
                                fmt::join(operand->shape, " × ")));
    }
  }
  if (shape_.empty()) {
    throw Refusal("A picture needs an array of numbers or Booleans, and this names none.");
  }
  if (std::ranges::count(shape_, 0) > 0) {
    throw Refusal(fmt::format("{} has no elements.", first));
  }
}

std::vector<double> Picture::read(const std::optional<Variable>& operand,
                                  const std::vector<Range>& ranges) const {
  return operand ? debugger_.sample(operand->id, ranges) : positions(ranges, shape_);
}

std::vector<double> Picture::readFolded(const std::optional<Variable>& operand, Range rows,
                                        Range columns, std::uint64_t fold) const {
  const std::uint64_t points = rows.count * columns.count;
  if (rows.step * fold == columns.step * columns.count) {
    // Each row goes on where the one before ends.
    columns.count = points;
    rows.count = 1;
  }
  std::vector<double> values;
  for (std::uint64_t row = 0; row < rows.count; ++row) {
    const std::uint64_t first = (rows.first + row * rows.step) * fold + columns.first;
    if (first < shape_[0]) {
      const std::uint64_t left = (shape_[0] - 1 - first) / columns.step + 1;
      const auto run = read(operand, {{first, columns.step, std::min(columns.count, left)}});
      values.insert(values.end(), run.begin(), run.end());
    }
  }
  values.resize(points, std::numeric_limits<double>::quiet_NaN());
  return values;
}

Column Picture::sample(const std::vector<Range>& ranges, std::uint64_t fold, bool wraps) const {
  const bool folded = fold > 0 && shape_.size() == 1;
  checkRanges(ranges, folded ? std::vector{(shape_[0] - 1) / fold + 1, fold} : shape_);
  std::vector<Column> columns;
  for (const std::optional<Variable>& operand : operands_) {
    Column& column = columns.emplace_back();
    column.kind = operand ? operand->element : Variable::Element::Integer;
    if (operand && operand->shape.empty()) {
      column.values = debugger_.sample(operand->id, {});
    } else {
      column.values =
          folded ? readFolded(operand, ranges[0], ranges[1], fold) : read(operand, ranges);
    }
  }
  return formula_.evaluate(std::move(columns), wraps);
}

std::vector<Variable> Picture::elements(const std::vector<std::uint64_t>& index) const {
  std::vector<Range> point;
  for (const std::uint64_t along : index) {
    point.push_back({.first = along});
  }
  checkRanges(point, shape_);
  std::vector<Variable> found;
  for (std::size_t operand = 0; operand < operands_.size(); ++operand) {
    if (operands_[operand] && !operands_[operand]->shape.empty()) {
      found.push_back(debugger_.element(operands_[operand]->id, index));
      found.back().name = formula_.names()[operand];
    }
  }
  return found;
}

}  // namespace paraml::host::debug

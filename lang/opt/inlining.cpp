#include "lang/opt/inlining.hpp"

#include <algorithm>

namespace paraml::opt {
namespace {

using namespace ir;

/// For a callee that makes no call itself, in a loop or a recursion. No register survives a call,
/// so these gain more from losing one than the call itself costs.
constexpr std::uint32_t repeatedLeafSize = 72;
/// For another callee there, whose call is often on a rare path.
constexpr std::uint32_t repeatedSize = 40;
/// Each use of a known argument, up to a point, allows a larger callee.
constexpr std::uint32_t sizePerUse = 2;
constexpr std::uint32_t mostUses = 4;

}  // namespace

bool isWorthInlining(const Function& callee, const Call& call, Growth growth) {
  if (!callee.size || !callee.accepts(call)) {
    return false;
  }
  if (callee.wrapper || callee.recursive) {
    return callee.wrapper;
  }
  if (growth == Growth::Little) {
    return *callee.size <= smallSize / 4;
  }
  std::uint32_t limit = smallSize;
  if (growth == Growth::Generous) {
    limit = callee.leaf ? repeatedLeafSize : repeatedSize;
  }
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const Atom& argument = call.arguments[index];
    const Census& census = callee.parameters[index]->census;
    if (argument.function() != nullptr) {
      limit = std::max(limit, census.calls > 0 ? specialisedSize : 2 * smallSize);
    } else if (argument.variable() == nullptr || argument.madeBy(Op::Record) != nullptr) {
      limit += std::min(census.uses, mostUses) * sizePerUse;
    }
  }
  return *callee.size <= limit;
}

bool mayBeInlined(const Function& callee) {
  if (!callee.size || callee.wrapper || callee.recursive) {
    return callee.wrapper;
  }
  const auto isCalled = [](const Variable* parameter) { return parameter->census.calls > 0; };
  const std::uint32_t limit =
      std::ranges::any_of(callee.parameters, isCalled) ? specialisedSize : repeatedLeafSize;
  return *callee.size <= limit + (callee.parameters.size() * mostUses * sizePerUse);
}

}  // namespace paraml::opt

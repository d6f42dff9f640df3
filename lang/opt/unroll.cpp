// A small recursion is inlined into itself once, which halves its calls.

#include <algorithm>
#include <utility>

#include "lang/opt/passes.hpp"

namespace paraml::opt {
namespace {

using namespace ir;

/// Of a whole group, once it is unrolled.
constexpr std::uint32_t maxUnrolledSize = 240;

/// Visits the calls in the body of `caller`, outside its inner functions, of members of `group`.
template <class Visit>
void forEachRecursiveCall(Function& caller, const Functions& group, const Visit& visit) {
  forEachBlock(caller.body, [&](Block& block, unsigned) {
    auto* call = std::get_if<Call>(&block.exit);
    if (call == nullptr) {
      return;
    }
    const auto callee =
        std::ranges::find(group.members, call->callee.function(), &std::unique_ptr<Function>::get);
    if (callee != group.members.end() && !(*callee)->wrapper) {
      visit(*call, static_cast<std::size_t>(callee - group.members.begin()));
    }
  });
}

bool isWorthUnrolling(const Functions& group) {
  std::uint32_t size = 0;
  for (const auto& member : group.members) {
    size += member->size.value_or(maxUnrolledSize);
  }
  if (!group.members[0]->recursive || size > maxUnrolledSize / 2) {
    return false;
  }
  std::uint32_t added = 0;
  for (const auto& member : group.members) {
    forEachRecursiveCall(*member, group, [&](const Call& /*call*/, std::size_t callee) {
      added += member->wrapper ? 0 : group.members[callee]->size.value_or(0);
    });
  }
  // A small function with many calls, such as a walk over a datatype, runs few of them each time.
  const bool isSmall = size <= maxUnrolledSize / 4;
  return added > 0 && size + added <= (isSmall ? 2 : 1) * maxUnrolledSize;
}

/// Each member hands its body to a wrapper, keeps a copy, and calls the wrappers from that.
void unroll(Functions& group, Store& store) {
  std::vector<std::unique_ptr<Function>> originals(group.members.size());
  for (std::size_t index = 0; index < originals.size(); ++index) {
    Function& member = *group.members[index];
    if (!member.wrapper) {
      originals[index] = store.takeBody(member);
      originals[index]->wrapper = true;
      copyBody(*originals[index], member, store);
    }
  }
  for (const auto& member : group.members) {
    if (!member->wrapper) {
      forEachRecursiveCall(*member, group, [&](Call& call, std::size_t callee) {
        call.callee = originals[callee]->self;
      });
    }
  }
  std::erase(originals, nullptr);
  std::ranges::move(originals, std::back_inserter(group.members));
}

}  // namespace

bool unrollRecursion(Function& function, Store& store) {
  bool changed = false;
  forEachGroup(function.body, [&](Functions& group) {
    if (isWorthUnrolling(group)) {
      unroll(group, store);
      changed = true;
    }
  });
  return changed;
}

}  // namespace paraml::opt

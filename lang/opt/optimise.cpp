#include "lang/opt/optimise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "lang/ir/check.hpp"
#include "lang/ir/print.hpp"
#include "lang/opt/passes.hpp"

namespace paraml::opt {
namespace {

struct Pass {
  std::string_view name;
  bool (*run)(ir::Function&, ir::Store&);
};

/// One round. The first pass inlines the wrappers that the others leave, so it also ends the last.
constexpr Pass passes[] = {
    {"simplify", simplify},
    // Before loops are made: only once a tuple is flat can its unchanging parts leave the loop.
    {"flatten-arguments", flattenArguments},
    {"holes", fillHoles},
    {"loops", makeLoops},
    // After loops, which lift their unchanging arguments at no cost.
    {"lift-arguments", liftFunctionArguments},
    {"flatten-labels", flattenLabels},
    // After labels, which turn a loop's tuple into one that is built at its return.
    {"flatten-results", flattenResults},
    {"catches", catchLocally},
};

/// These copy code, and so run once, when the others have made it as small as they can.
constexpr Pass copyingPasses[] = {
    {"unroll", unrollRecursion},
    // Only the smallest recursions still qualify.
    {"unroll", unrollRecursion},
    {"peel", peelLoops},
};

/// These leave nothing for the others to improve.
constexpr Pass lastPasses[] = {
    {"cache-refs", cacheRefs},
    {"masks", dropMasks},
};

constexpr int maxRounds = 10;

bool contains(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

void optimise(ir::Function& function, ir::Store& store, const lang::CompilerOptions& options,
              const std::function<bool(const ir::Variable*)>& isTopLevel) {
  const auto finishPass = [&](std::string_view name) {
    tidy(function, store);
    if (contains(options.dumped, name)) {
      fmt::print(stderr, "(* after {} *)\n{}\n", name, ir::toText(function));
    }
    if (const auto breach = options.check ? ir::check(function, isTopLevel) : std::nullopt) {
      throw std::logic_error(
          fmt::format("the IR is broken after {}: {}\n{}", name, *breach, ir::toText(function)));
    }
  };
  const auto run = [&](const Pass& pass) {
    if (contains(options.disabled, pass.name) || contains(options.disabled, "all")) {
      return false;
    }
    const bool changed = pass.run(function, store);
    // The simplifier makes a copy, even when it reports nothing worth another round.
    if (changed || &pass == passes) {
      finishPass(pass.name);
    }
    return changed;
  };

  const auto runRounds = [&] {
    bool changed = true;
    for (int round = 0; changed && round < maxRounds; ++round) {
      changed = false;
      for (const Pass& pass : passes) {
        changed = run(pass) || changed;
      }
    }
    if (changed) {
      run(passes[0]);
    }
  };

  finishPass("input");
  store.inlining = {.allowed = 8000 + (20 * std::uint64_t{function.size.value_or(0)})};
  runRounds();
  bool copied = false;
  for (const Pass& pass : copyingPasses) {
    if (!store.inlining.isLow() && run(pass)) {
      copied = true;
      run(passes[0]);
    }
  }
  if (copied) {
    runRounds();
  }
  std::ranges::for_each(lastPasses, run);
  if (contains(options.dumped, "output")) {
    finishPass("output");
  }
}

}  // namespace paraml::opt

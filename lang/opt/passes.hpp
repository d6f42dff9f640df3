// The optimiser's passes. Each takes a tidy function, and says whether it changed it.
//
// Two rules bind them all, because closures are copied between processes: no pass makes a closure
// reach more than its source reaches, and none duplicates the making of a ref or an array.
#pragma once

#include "lang/ir/ir.hpp"

namespace paraml::opt {

/// Drops dead code, splits groups of functions into their strongly connected components, moves
/// allocations into the branch that needs them, and takes the census. Not optional.
void tidy(ir::Function& function, ir::Store& store);

/// Inlines functions and labels, folds what is known, and threads jumps through switches.
bool simplify(ir::Function& function, ir::Store& store);

/// Gives `to`, which has results but no parameters or body, a simplified copy of those of `from`.
void copyBody(const ir::Function& from, ir::Function& to, ir::Store& store);

/// The same for a label. `labels` says what to put for each that its body names and does not bind.
using Renaming = std::vector<std::pair<const ir::Label*, ir::Label*>>;
void copyBody(const ir::Label& from, ir::Label& to, const Renaming& labels, ir::Store& store);

/// Passes the fields of a record in its place, to functions that only take it apart.
bool flattenArguments(ir::Function& function, ir::Store& store);

/// The same for labels, which also lose the parameters that they do not use.
bool flattenLabels(ir::Function& function, ir::Store& store);

/// Returns the fields of a record in its place, from functions that always build one.
bool flattenResults(ir::Function& function, ir::Store& store);

/// Turns tail calls within a recursive group into loops.
bool makeLoops(ir::Function& function, ir::Store& store);

/// Lifts the function arguments that a recursion never changes out of it, so that inlining can
/// give each caller a copy of its own.
bool liftFunctionArguments(ir::Function& function, ir::Store& store);

/// Turns a recursion whose result only goes into a new record into one by tail calls.
bool fillHoles(ir::Function& function, ir::Store& store);

/// Turns a raise that the same function handles into a jump, and drops handlers that nothing
/// reaches.
bool catchLocally(ir::Function& function, ir::Store& store);

/// Runs the first turn of a small loop ahead of it, if the others can then reuse some of its work.
bool peelLoops(ir::Function& function, ir::Store& store);

/// Lets a loop that makes no call read, from registers, the outer refs that it writes.
bool cacheRefs(ir::Function& function, ir::Store& store);

/// Drops the masks of narrow words that a later mask makes needless.
bool dropMasks(ir::Function& function, ir::Store& store);

/// Inlines small recursive functions into themselves. Each run does so again.
bool unrollRecursion(ir::Function& function, ir::Store& store);

}  // namespace paraml::opt

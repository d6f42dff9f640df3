// Keeps the tasks of a farm's worker from affecting one another.
//
// The worker *watches* what tasks have in common: all that their function captured, and whatever
// their items reach in more than one way. After each task its stores to watched objects are undone.
//
// Two header bits make every walk stop at what an earlier one has covered. `seen`: it has been
// reached once. `watched`: so is all that it reaches, except while a task is changing that. Static
// and remembered objects reach nothing mutable, and are never marked.
#pragma once

#include "cellrt/process.hpp"
#include "interp/journal.hpp"

namespace paraml::cellrt {

class Isolation final : public interp::Journal {
 public:
  explicit Isolation(interp::PrimitiveCall& call);

  /// That of the calling process, made if need be.
  static Isolation& of(interp::PrimitiveCall& call);

  void watchAll(interp::PrimitiveCall& call, gc::Value root);
  void watchShared(interp::PrimitiveCall& call, gc::Value root);

  /// Undoes the task's changes, and gives its result as the task left it.
  gc::Value endTask(interp::PrimitiveCall& call, gc::Value result);

  /// What the process keeps from one task to the next; unit until it is set.
  gc::Root kept;
  /// Whether that includes state which tasks may change, and so let into their results.
  bool keepsState = false;
  /// The state of the process's access to distributed arrays, which no task's end undoes.
  gc::Root access;

 private:
  gc::Value detach(interp::PrimitiveCall& call, gc::Value result);

  std::shared_ptr<const std::string> folder_;
  std::vector<gc::Value> toWatch_;
  std::vector<gc::Value> toSee_;
  bool watchesMutable_ = false;
};

}  // namespace paraml::cellrt

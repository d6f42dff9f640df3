// What the cells are doing, as the host learns it on request.
#pragma once

#include <map>
#include <set>

#include "cellrt/frames.hpp"
#include "cellrt/process.hpp"

namespace paraml::cellrt {

class Census {
 public:
  explicit Census(Cell& cell) : cell_(cell) {}

  /// On the host: forgets the former answers, and asks every cell.
  void begin();
  bool complete() const { return asked_.empty(); }
  void lose(NodeId cell) { asked_.erase(cell); }
  const std::map<NodeId, frame::Status>& answers() const { return answers_; }

  void receive(NodeId from, const frame::Survey& survey);
  void receive(NodeId from, frame::Status& status);

 private:
  Cell& cell_;
  std::uint64_t round_ = 0;
  std::set<NodeId> asked_;  ///< And yet to answer
  std::map<NodeId, frame::Status> answers_;
};

}  // namespace paraml::cellrt

// Joins the nodes' groups of processes into one tree. A process hangs below the call that made it,
// whether or not its creator is still there.
#pragma once

#include "host/debug/scene.hpp"

namespace paraml::host::debug {

class ActivityTree {
 public:
  ActivityTree(Target& target, Scene& scene);

  /// All of these come before the groups.
  void learn(std::vector<protocol::Origin> origins);
  void add(cellrt::NodeId node, const protocol::Group& group);

  /// Leaves in `members` the first processes at each node.
  Activities finish(std::vector<std::vector<ProcessAddress>>& members);

 private:
  using Index = std::size_t;

  struct Node {
    Activity activity;
    std::map<std::tuple<Place, Activity::Kind, std::string>, Index> children;
    std::map<std::string, std::uint64_t> doings;
    std::vector<ProcessAddress> members;
    bool inProgram = false;  ///< Its place is where processes stand
  };

  Index child(Index parent, Activity::Kind kind, const std::string& label, const Place& place);
  Index nodeOf(cellrt::SiteId site);
  Index follow(Index from, const protocol::Path& path);
  Index enter(Index from, std::optional<std::uint32_t> construct);
  Activity::Kind kindOf(const front::Mark& mark);
  std::uint64_t write(Index index, std::uint32_t parent, Activities& activities,
                      std::vector<std::vector<ProcessAddress>>& members);

  Target& target_;
  Scene& scene_;
  std::vector<Node> nodes_;  ///< The main program's is first
  std::map<cellrt::SiteId, protocol::Origin> origins_;
  std::map<cellrt::SiteId, Index> sites_;
  std::map<Place, Marker> markers_;
};

}  // namespace paraml::host::debug

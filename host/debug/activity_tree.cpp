#include "host/debug/activity_tree.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace paraml::host::debug {
namespace {

using front::Mark;
using Kind = Activity::Kind;

constexpr std::size_t root = 0;
constexpr std::size_t mostMembers = 1000;

/// The folders of the library whose calls are statements on many elements at once.
constexpr std::array dataParallel{"forall/", "simd/", "cellular/"};

std::string describeDoings(const std::map<std::string, std::uint64_t>& doings) {
  if (doings.size() <= 1) {
    return doings.empty() ? "" : doings.begin()->first;
  }
  std::vector<std::string> parts;
  parts.reserve(doings.size());
  for (const auto& [doing, count] : doings) {
    parts.push_back(fmt::format("{} ({})", doing, count));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

ActivityTree::ActivityTree(Target& target, Scene& scene) : target_(target), scene_(scene) {
  nodes_.emplace_back().activity.label = "main";
}

void ActivityTree::learn(std::vector<protocol::Origin> origins) {
  for (protocol::Origin& origin : origins) {
    // Where processes make more of their kind, the first was made from elsewhere.
    if (!origins_.contains(origin.site) || origin.parent != origin.site) {
      origins_[origin.site] = std::move(origin);
    }
  }
}

ActivityTree::Index ActivityTree::child(Index parent, Kind kind, const std::string& label,
                                        const Place& place) {
  const auto [found, isNew] =
      nodes_[parent].children.try_emplace({place, kind, label}, nodes_.size());
  const Index index = found->second;
  if (isNew) {
    nodes_.push_back({.activity = {.kind = kind, .label = label, .place = place}});
  }
  return index;
}

ActivityTree::Index ActivityTree::nodeOf(cellrt::SiteId site) {
  const auto origin = origins_.find(site);
  if (origin == origins_.end()) {
    return child(root, Kind::Process, "processes of the library", {});
  }
  // The root stands in meanwhile, should a chain of creators come round to this one.
  if (sites_.try_emplace(site, root).second) {
    const auto& [own, parent, path] = origin->second;
    const Index maker = follow(parent == 0 ? root : nodeOf(parent), path);
    const Place place = nodes_[maker].activity.place;
    sites_[site] = child(maker, Kind::Process, "processes", place);
  }
  return sites_[site];
}

ActivityTree::Index ActivityTree::enter(Index from, std::optional<std::uint32_t> construct) {
  if (!construct) {
    return from;
  }
  const Mark& mark = target_.table().marks[*construct];
  const bool isLoop = mark.kind == Mark::Kind::Condition || mark.kind == Mark::Kind::Turn;
  return child(enter(from, mark.within), isLoop ? Kind::Loop : Kind::Branch,
               isLoop ? "while" : constructOf(mark), target_.placeOf(mark.position));
}

Kind ActivityTree::kindOf(const Mark& mark) {
  if (mark.libraryCallee) {
    const core::Declaration& callee = target_.frontend().declarationOf(*mark.libraryCallee);
    const std::string file = target_.placeOf(callee.expressions.back().position).file;
    if (std::ranges::any_of(dataParallel, [&](auto folder) { return file.starts_with(folder); })) {
      return Kind::Forall;
    }
  }
  return mark.kind == Mark::Kind::Call ? Kind::Call : Kind::Statement;
}

ActivityTree::Index ActivityTree::follow(Index from, const protocol::Path& path) {
  if (path.cut) {
    from = child(from, Kind::Call, "...", {});
  }
  std::string called;
  for (const auto& [number, repeats] : path.entries) {
    const Mark& mark = target_.table().marks.at(number);
    const Place place = target_.placeOf(mark.position);
    // A function has a node of its own if it was reached by a tail call, or through the library.
    if (!mark.function.empty() && mark.function != called.substr(called.rfind('.') + 1)) {
      from = child(from, Kind::Call, mark.function, target_.placeOf(mark.functionAt));
    }
    called = scene_.calleeOf(mark);
    if (mark.isStatement() && mark.kind > Mark::Kind::Body) {
      from = enter(from, number);
    } else {
      const bool isBody = mark.kind == Mark::Kind::Body;
      const std::string construct = isBody ? "start" : constructOf(mark);
      from =
          child(enter(from, mark.within), kindOf(mark), called.empty() ? construct : called, place);
    }
    nodes_[from].inProgram = true;
    nodes_[from].activity.repeats = std::max(nodes_[from].activity.repeats, repeats);
  }
  return from;
}

void ActivityTree::add(cellrt::NodeId node, const protocol::Group& group) {
  const bool isMain = group.isMain && node == scene_.main().node;
  Node& place = nodes_[follow(isMain ? root : nodeOf(group.site), group.path)];
  place.activity.here += group.count;
  place.doings[group.doing] += group.count;
  for (const cellrt::Id id : group.first) {
    if (place.members.size() < mostMembers) {
      place.members.push_back({node, id});
    }
  }
}

std::uint64_t ActivityTree::write(Index index, std::uint32_t parent, Activities& activities,
                                  std::vector<std::vector<ProcessAddress>>& members) {
  Node& node = nodes_[index];
  const auto id = static_cast<std::uint32_t>(activities.tree.size());
  node.activity.id = id;
  node.activity.parent = parent;
  node.activity.doing = describeDoings(node.doings);
  activities.tree.push_back(node.activity);
  members.push_back(std::move(node.members));
  if (node.inProgram && node.activity.here > 0) {
    Marker& marker = markers_[node.activity.place];
    marker.place = node.activity.place;
    marker.processes += node.activity.here;
    marker.activities.push_back(id);
  }
  std::uint64_t processes = node.activity.here;
  for (const auto& [key, below] : node.children) {
    processes += write(below, id, activities, members);
  }
  return activities.tree[id].processes = processes;
}

Activities ActivityTree::finish(std::vector<std::vector<ProcessAddress>>& members) {
  Activities activities;
  members.clear();
  write(root, 0, activities, members);
  for (auto& [place, marker] : markers_) {
    activities.markers.push_back(std::move(marker));
  }
  return activities;
}

}  // namespace paraml::host::debug

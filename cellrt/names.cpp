#include "cellrt/names.hpp"

#include <algorithm>

#include "cellrt/entities.hpp"

namespace paraml::cellrt {
namespace {

/// A bijection that scatters ids over all 64 bits: the finaliser of SplitMix64.
std::uint64_t scatter(Id id) {
  id = (id ^ (id >> 30U)) * 0xBF58476D1CE4E5B9U;
  id = (id ^ (id >> 27U)) * 0x94D049BB133111EBU;
  return id ^ (id >> 31U);
}

Name* allocate(NameKind kind) {
  switch (kind) {
    case NameKind::Process:
      return new ProcessName;
    case NameKind::Mailbox:
      return new MailboxName;
    case NameKind::Form:
      return new FormName;
    case NameKind::Point:
      return new PointName;
  }
  throw ProtocolError("a name of no known kind");
}

/// A parcel may hold the very name that keeps it.
void dropParcels(Name& name) {
  if (name.kind() == NameKind::Process) {
    static_cast<ProcessName&>(name).outcome.reset();
  } else if (name.kind() == NameKind::Mailbox) {
    static_cast<MailboxName&>(name).mail = {};
  } else if (name.kind() == NameKind::Point) {
    auto& point = static_cast<PointName&>(name);
    point.branch.reset();
    point.arrivals.clear();
  }
}

}  // namespace

std::string numberOf(Id id, const Shape& shape) {
  const Id maker = id >> idCountBits;
  const std::string count = std::to_string(id - (maker << idCountBits));
  return maker == shape.host() ? count : std::to_string(maker) + "." + count;
}

void Name::lastHolderGone() {
  if (table_ == nullptr) {
    delete this;
  } else {
    table_->suspect(*this);
  }
}

Names::~Names() {
  // Names hold one another, so each is held until all have left the table.
  std::vector<Held<Name>> orphans;
  for (const auto& [id, name] : table_) {
    name->table_ = nullptr;
    orphans.emplace_back(name);
  }
  for (const Held<Name>& orphan : orphans) {
    dropParcels(*orphan);
  }
}

std::vector<Name*> Names::all(NameKind kind) const {
  std::vector<Name*> found;
  for (const auto& [id, name] : table_) {
    if (name->kind() == kind) {
      found.push_back(name);
    }
  }
  std::ranges::sort(found, {}, &Name::id);
  return found;
}

bool Names::isDead(Maker maker) const {
  if (maker.node == self_.node) {
    return maker.incarnation != self_.incarnation;
  }
  const auto found = losses_.find(maker.node);
  return found != losses_.end() && maker.incarnation <= found->second.latest;
}

Maker Names::present(NodeId node) const {
  if (node == self_.node) {
    return self_;
  }
  const auto found = losses_.find(node);
  if (found == losses_.end()) {
    return {node, 0};
  }
  return {node, found->second.latest + (found->second.replaced ? 1 : 0)};
}

void Names::lose(NodeId cell, Incarnation incarnation) {
  losses_[cell] = {.latest = incarnation};
  for (const auto& [id, name] : table_) {
    if (name->home() == cell && isDead(name->home_)) {
      name->lost_ = true;
      suspect(*name);
    }
  }
}

std::uint64_t Names::lend(Name& name, std::size_t copies) {
  const std::uint64_t share = scatter(freshId());
  name.weight_ -= share * copies;
  return share;
}

Name& Names::accept(NameKind kind, Maker home, Id id, std::uint64_t weight) {
  const auto found = table_.find(id);
  Name& name = found != table_.end() ? *found->second : insert(kind, home, id);
  if (name.kind() != kind || name.home_ != home) {
    throw ProtocolError("one id for two names");
  }
  name.weight_ += weight;
  if (name.holders_ == 0) {
    suspect(name);
  }
  return name;
}

void Names::sweep(const std::function<void(Name&)>& retire) {
  while (!suspects_.empty()) {
    Name* name = suspects_.back();
    suspects_.pop_back();
    name->suspect_ = false;
    const bool heldElsewhere = name->home_ == self_ && name->weight_ != 0;
    if (name->holders_ != 0 || heldElsewhere) {
      continue;
    }
    const bool remembered = remembers_ && name->home_ != self_ && !name->lost_;
    if (!name->lost_ && (!remembered || name->weight_ != 0)) {
      retire(*name);
      name->weight_ = 0;
    }
    if (!remembered || name->forgotten_) {
      table_.erase(name->id());
      delete name;
    }
  }
}

void Names::takeBack(NameKind kind, Id id, std::uint64_t weight, NodeId from) {
  accept(kind, self_, id, weight);
  if (remembers_) {
    keepers_[id].insert(from);
  }
}

boost::container::flat_set<NodeId> Names::keepers(Id id) {
  boost::container::flat_set<NodeId> nodes;
  if (const auto found = keepers_.find(id); found != keepers_.end()) {
    nodes = std::move(found->second);
    keepers_.erase(found);
  }
  return nodes;
}

void Names::forget(Id id) {
  if (const auto found = table_.find(id); found != table_.end()) {
    found->second->forgotten_ = true;
    suspect(*found->second);
  }
}

Name& Names::create(NameKind kind, Maker home) {
  Name& name = insert(kind, home, freshId());
  name.weight_ += scatter(name.id());
  return name;
}

Name& Names::insert(NameKind kind, Maker home, Id id) {
  Name* name = allocate(kind);
  name->table_ = this;
  name->id_ = id;
  name->home_ = home;
  name->kind_ = kind;
  name->lost_ = isDead(home);
  name->weight_ = home == self_ ? -scatter(id) : 0;
  if (name->lost_ && kind == NameKind::Process) {
    static_cast<ProcessName*>(name)->endAsLost();
  }
  table_.emplace(id, name);
  return *name;
}

void Names::suspect(Name& name) {
  if (!name.suspect_) {
    name.suspect_ = true;
    suspects_.push_back(&name);
  }
}

}  // namespace paraml::cellrt

#include "marshal/catalogue.hpp"

#include <algorithm>
#include <utility>

namespace paraml::marshal {

using gc::Header;
using gc::Value;
using gc::Word;

namespace {

constexpr std::size_t indexedAtOnce = 64;

constexpr std::size_t lookAhead = 32;

/// A graph is in use while the program holds one part in so many of it.
constexpr std::size_t leastShareInUse = 4;

}  // namespace

Catalogue::~Catalogue() {
  if (isRootSet_) {
    heap_.removeRoots(*this);
  }
}

void Catalogue::adopt(Remembered& graph) {
  if (!std::exchange(isRootSet_, true)) {
    heap_.addRoots(*this);
  }
  adopted_.push_back(graph);
  if (std::ranges::any_of(graph.objects,
                          [&](Word bits) { return heap_.nursery().isYoung(bits); })) {
    young_.push_back(graph.weak_from_this());
  }
  if (graph.listing != 0) {
    publish(graph);
  }
}

void Catalogue::list(Remembered& graph) {
  graph.listing = ++latestListing_;
  if (!graph.objects.empty()) {
    publish(graph);
  }
}

void Catalogue::publish(Remembered& graph) {
  if (!std::exchange(graph.isDeep, true)) {
    for (const Word object : graph.objects) {
      *Value::fromBits(object).object() |= Header::deepBit;
    }
  }
  index(graph, std::min(indexedAtOnce, graph.objects.size()));
  partlyIndexed_.push_back(&graph);
}

void Catalogue::unlist(Remembered& graph) {
  for (std::size_t number = 0; number < graph.objects.size(); ++number) {
    const Word object = graph.objects[number];
    const Word later = graph.objects[std::min(number + lookAhead, graph.objects.size() - 1)];
    __builtin_prefetch(Value::fromBits(later).object(), 1);
    if (number >= graph.indexed || unindex(object, graph)) {
      *Value::fromBits(object).object() &= ~Header::deepBit;
    }
  }
  graph.isDeep = false;
  graph.indexed = 0;
  graph.listing = 0;
  std::erase(partlyIndexed_, &graph);
  if (places_.empty()) {
    places_.rehash(0);
  }
}

/// An object that is in several graphs is found in the latest.
void Catalogue::index(Remembered& graph, std::size_t count) {
  places_.reserve(places_.size() + count - graph.indexed);
  for (; graph.indexed < count; ++graph.indexed) {
    Place& place = places_[graph.objects[graph.indexed]];
    if (place.graph == nullptr || place.graph->listing < graph.listing) {
      place = {&graph, graph.indexed};
    }
  }
}

/// Gives false if the index has the object in another graph.
bool Catalogue::unindex(Word object, const Remembered& graph) {
  const auto found = places_.find(object);
  if (found == places_.end() || found->second.graph != &graph) {
    return false;
  }
  places_.erase(found);
  return true;
}

std::optional<Catalogue::Place> Catalogue::find(Value object, const Recall& recall,
                                                std::uint64_t since) {
  while (true) {
    const auto found = places_.find(object.bits());
    if (found != places_.end()) {
      const Remembered& graph = *found->second.graph;
      if (graph.listing > since || !recall.admits || recall.admits(graph)) {
        return found->second;
      }
    }
    if (partlyIndexed_.empty()) {
      return std::nullopt;
    }
    Remembered& latest = *partlyIndexed_.back();
    partlyIndexed_.pop_back();
    index(latest, latest.objects.size());
  }
}

void Catalogue::followMoves(Remembered& graph, gc::RootVisitor& visitor) {
  for (std::size_t number = 0; number < graph.objects.size(); ++number) {
    Word& object = graph.objects[number];
    const bool moves = heap_.nursery().isYoung(object);
    const bool wasIndexed = moves && number < graph.indexed && unindex(object, graph);
    if (moves) {
      visitor.visit(object);
    }
    if (wasIndexed) {
      places_[object] = {&graph, number};
    }
  }
}

void Catalogue::visitRoots(gc::RootVisitor& visitor) {
  if (!visitor.isMinor()) {
    for (Remembered& graph : adopted_) {
      visitor.visit(graph.objects.front());
    }
    return;
  }
  for (const std::weak_ptr<Remembered>& young : std::exchange(young_, {})) {
    if (const std::shared_ptr<Remembered> graph = young.lock()) {
      followMoves(*graph, visitor);
    }
  }
}

void Catalogue::inspect(bool (*isReached)(const Word* object)) {
  disused_.clear();
  for (const Remembered& graph : adopted_) {
    if (graph.listing == 0) {
      continue;
    }
    const std::size_t enough = graph.heapBytes / leastShareInUse;
    std::size_t reached = 0;
    for (auto next = graph.objects.begin(); next != graph.objects.end() && reached < enough;
         ++next) {
      const Value object = Value::fromBits(*next);
      reached += isReached(object.object()) ? (object.header().words() + 1) * sizeof(Word) : 0;
    }
    if (reached < enough) {
      disused_.push_back(graph.id);
    }
  }
}

}  // namespace paraml::marshal

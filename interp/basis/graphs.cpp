// Bisection of a graph by METIS. Partition recurses in ML, because METIS's own recursion prints to
// standard output when a side comes out empty, and cannot be preempted.
#include <metis.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <limits>
#include <string>
#include <vector>

#include "interp/basis/data.hpp"
#include "interp/basis/groups.hpp"

namespace paraml::interp::basis {
namespace {

/// METIS adds weights up, and doubles the sums, in its own narrow integers.
constexpr Int greatestTotal = std::numeric_limits<idx_t>::max() / 4;

constexpr Int fuelPerEntry = 100;

/// METIS takes these two signals for its own errors, and puts their handlers back without their
/// flags, of which ML stacks need SA_ONSTACK. A SIGTERM from outside waits until it has done.
class SignalGuard {
 public:
  SignalGuard() {
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &held, &mask_);
    sigaction(SIGTERM, nullptr, &terminate_);
    sigaction(SIGABRT, nullptr, &abort_);
  }
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;
  ~SignalGuard() {
    sigaction(SIGABRT, &abort_, nullptr);
    sigaction(SIGTERM, &terminate_, nullptr);
    pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
  }

 private:
  sigset_t mask_{};
  struct sigaction terminate_{};
  struct sigaction abort_{};
};

/// An int vector, each item divided by `unit` and rounded up.
std::vector<idx_t> narrow(Value items, Int unit = 1) {
  std::vector<idx_t> result(items.header().length());
  for (std::size_t index = 0; index < result.size(); ++index) {
    const Int item = items.field(index).toInt();
    result[index] = static_cast<idx_t>(unit == 1 ? item : (item + unit - 1) / unit);
  }
  return result;
}

/// In a unit that is large enough for their sum to fit.
std::vector<idx_t> narrowWeights(Value weights) {
  double total = 0;
  for (std::size_t index = 0; index < weights.header().length(); ++index) {
    total += static_cast<double>(weights.field(index).toInt());
  }
  return narrow(weights, static_cast<Int>(total / greatestTotal) + 1);
}

/// A byte for each vertex, 0 for about `share` of the load and 1 for the rest; or no bytes if the
/// graph is too large. The graph is symmetric and simple, and its edges' weights are positive.
Value bisect(PrimitiveCall& call, Value starts, Value neighbours, Value weights, Value loads,
             double share) {
  const auto entries = static_cast<Int>(loads.header().length() + neighbours.header().length());
  if (entries > greatestTotal) {
    return call.heap->makeString("");
  }
  call.charge(fuelPerEntry * entries);

  auto vertices = static_cast<idx_t>(loads.header().length());
  idx_t constraints = 1;
  idx_t parts = 2;
  idx_t cut = 0;
  std::array shares{static_cast<real_t>(share), static_cast<real_t>(1 - share)};
  std::array<idx_t, METIS_NOPTIONS> options{};
  METIS_SetDefaultOptions(options.data());
  options[METIS_OPTION_SEED] = 1;
  std::vector<idx_t> sides(vertices);

  const SignalGuard guard;
  const int status = METIS_PartGraphRecursive(
      &vertices, &constraints, narrow(starts).data(), narrow(neighbours).data(),
      narrowWeights(loads).data(), nullptr, narrowWeights(weights).data(), &parts, shares.data(),
      nullptr, options.data(), &cut, sides.data());
  return call.heap->makeString(status == METIS_OK ? std::string(sides.begin(), sides.end()) : "");
}

/// Adds up listed channels of reals, as stdlib/cellular/delivery.sml describes them. This is not ML
/// because it must prefetch: on a large graph nearly every channel is a miss of the cache.
void sumListed(PrimitiveCall& call, Value pool, Value listed, Value stage, bool isFirst) {
  constexpr std::size_t valuesAhead = 96;
  constexpr std::size_t positionsAhead = 512;
  const auto* values = reinterpret_cast<const double*>(pool.fields());
  const auto* series = reinterpret_cast<const std::uint32_t*>(listed.fields());
  auto* sums = reinterpret_cast<double*>(stage.fields());
  const std::size_t length = listed.header().length() / sizeof(std::uint32_t);
  call.charge(static_cast<Int>(4 * length));

  const auto valueAt = [&](std::size_t at) {
    __builtin_prefetch(values + series[std::min(at + valuesAhead, length - 1)]);
    return values[series[at]];
  };
  for (std::size_t at = 0; at < length;) {
    // The series is read once, and should not push the pool out of the cache.
    __builtin_prefetch(series + at + positionsAhead, 0, 0);
    const std::uint32_t node = series[at];
    const std::uint32_t count = series[at + 1];
    const std::size_t stop = at + 2 + count + (count % 2);
    double sum = isFirst ? valueAt(at + 2) : sums[node] + valueAt(at + 2);
    for (at = stop - (count - 1); at < stop; ++at) {
      sum += valueAt(at);
    }
    sums[node] = sum;
  }
}

}  // namespace

void addGraphPrimitives(PrimitiveTable& table) {
  table["graph_bisect"] = adapt<bisect>;
  table["graph_sum_listed"] = adapt<sumListed>;
}

}  // namespace paraml::interp::basis

#include "host/cells/local_cells.hpp"

#include "cellrt/lane.hpp"

namespace paraml::host {
namespace {

class LocalCells final : public Keeper {
 public:
  explicit LocalCells(const Options& options) : options_(options) {}

  std::unique_ptr<cellrt::Network> connect() override {
    const cellrt::Shape shape = options_.shape;
    secureDescriptors(shape, false);
    crew_.emplace(CrewPlan{shape, 0, shape.cells(), cellCommandLine(options_),
                           options_.sharesMemory, options_.timeout});
    const int listener = cellrt::listenAt(cellrt::socketPath(crew_->folder(), shape.host()));
    Directory directory{.origin = options_.origin, .folder = startingFolder()};
    for (const pid_t pid : crew_->pids()) {
      directory.locations.push_back({machine_, pid});
    }
    crew_->brief(directory);
    std::unique_ptr<cellrt::Network> network = cellrt::makeZeroMqNetwork(
        {shape, shape.host(), crew_->folder(), listener, std::move(directory.locations)});
    if (!crew_->lane()) {
      return network;
    }
    return cellrt::addLane(std::move(network), *crew_->lane(), shape.allNodes(), shape.host(),
                           shape);
  }

  void beat() override { crew_->beat(); }
  int descriptor() const override { return crew_->descriptor(); }
  std::vector<Loss> takeLosses() override { return crew_->takeLosses(); }

  std::optional<cellrt::Location> replace(cellrt::NodeId cell, cellrt::Incarnation next) override {
    const std::optional<pid_t> pid = crew_->replace(cell, next);
    return pid ? std::optional(cellrt::Location{machine_, *pid}) : std::nullopt;
  }

 private:
  const Options& options_;
  std::string machine_ = thisMachine();
  std::optional<Crew> crew_;
};

}  // namespace

std::unique_ptr<Keeper> keepLocalCells(const Options& options) {
  return std::make_unique<LocalCells>(options);
}

}  // namespace paraml::host

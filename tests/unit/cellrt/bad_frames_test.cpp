// Frames that no cell would send.
#include <catch2/catch.hpp>

#include "cellrt/cell.hpp"

namespace paraml::cellrt {
namespace {

class NoNetwork final : public Network {
 public:
  void send(Way /*way*/, std::span<const NodeId> /*to*/, std::string /*packet*/) override {}
  void deliver(Receiver& /*receiver*/) override {}
  void wait(Receiver& /*receiver*/, std::optional<Time> /*deadline*/,
            std::span<const pollfd> /*descriptors*/) override {}
  Time now() override { return {}; }
  Location locate(NodeId /*cell*/) override { return {}; }
};

TEST_CASE("A cell refuses to cancel its main process, or to start a process twice") {
  interp::Machine machine({}, {});
  NoNetwork network;
  Cell cell({.shape = {1, 2}, .folder = "/"}, machine, network);
  const Id main = cell.main().name->id();
  CHECK_THROWS_AS(cell.tell(0, frame::Cancel{main}), ProtocolError);
  CHECK_THROWS_AS(cell.tell(0, frame::Spawn{.process = main}), ProtocolError);

  const frame::Spawn spawn{.process = cell.names().freshId()};
  cell.tell(0, spawn);
  CHECK_THROWS_AS(cell.tell(0, spawn), ProtocolError);
}

}  // namespace
}  // namespace paraml::cellrt

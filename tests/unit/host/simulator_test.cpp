#include <catch2/catch.hpp>

#include "host/run.hpp"

namespace paraml::host {
namespace {

TEST_CASE("a simulated node forgets the names that it remembered, once they are freed at home") {
  Run run({.command = Options::Command::Run,
           .shape = {2, 2},
           .simulated = cellrt::MachineModel(),
           .seed = GENERATE(0U, 1U, 2U)});
  const auto evaluate = [&](const std::string& text) {
    const front::Source source{"test", text};
    REQUIRE(run.session().evaluate({&source, 1}));
  };
  evaluate(R"(
    val kept = ref (List.tabulate (100, fn _ =>
      Farm.map (fn x => Channel.new () : int Channel.t) [1, 2, 3, 4]))
  )");
  cellrt::Cell& host = run.session().node();
  const std::size_t before = host.names().size();
  evaluate("val () = kept := []");
  // A cell does its chores only when it has some other cause to wake.
  for (int round = 0; round < 8; ++round) {
    run.session().machine().heap().collectAll();
    evaluate(
        "val _ = Process.results (List.tabulate (4, fn c => Process.on c Process.spawn ignore))");
  }
  CHECK(before > 400);
  CHECK(host.names().size() < 30);
  CHECK(host.forms().imageCount() == 0);
  CHECK(run.finish(0) == 0);
}

}  // namespace
}  // namespace paraml::host

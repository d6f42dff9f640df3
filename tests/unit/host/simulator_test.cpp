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
    val worker = Process.form (fn () => Channel.new () : int Channel.t) (fn _ => fn () => ())
    val _ = Process.results (List.tabulate (400, fn _ => worker ()))
  )");
  cellrt::Cell& host = run.session().node();
  const std::size_t before = host.names().size();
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

#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "cellrt/pulse.hpp"
#include "host/cluster/addresses.hpp"
#include "host/cluster/blame.hpp"
#include "host/cluster/hosts.hpp"

namespace paraml::host {
namespace {

using Counts = std::vector<cellrt::NodeId>;
using namespace std::chrono_literals;

std::string hostsIn(const std::string& text) {
  std::vector<std::string> words;
  for (const HostEntry& host : parseHosts(text)) {
    words.push_back(host.login() + (host.cells ? fmt::format("={}", *host.cells) : ""));
  }
  return fmt::format("{}", fmt::join(words, " "));
}

TEST_CASE("Lists of hosts are read in the forms of the usual launchers") {
  CHECK(hostsIn("a,b:4") == "a b=4");
  CHECK(hostsIn(" a , me@b.example.org : 4 ,") == "a me@b.example.org=4");
  CHECK(hostsIn("a slots=2 max_slots=8\nb max-slots = 3\nc slots=0\nd username=me") ==
        "a=2 b=3 me@d");
  CHECK(hostsIn("a:2 ifhn=a-ib binding=user:0,b 4") == "a=2 b=4");
  CHECK(hostsIn("a\nb\na\na:2") == "a=4 b");
  CHECK(hostsIn("n[08-10,3]:2,r[1-2]x[1-2]") == "n08=2 n09=2 n10=2 n3=2 r1x1 r1x2 r2x1 r2x2");
  CHECK(hostsIn("a*2,3*me@b,4/c") == "a=2 me@b=3 c=4");
  CHECK(hostsIn("10.0.0.1:2,fd00::1,[fd00::2]:3,fd00::\t4") ==
        "10.0.0.1=2 fd00::1 fd00::2=3 fd00::=4");
}

TEST_CASE("A list of hosts that could be misread is refused") {
  const char* text =
      GENERATE("", ",", "a:", "a:-1", "a:x", "a:1.5", "a,4", "a b", "a;b", "-a", "@a",
               "a:2 slots=3", "a slot=2", "a[", "a[]", "a[2-1]", "a[1-]", "a:0", "a[1-99999999999]",
               "a[1-999]b[1-999]:0", "a:65535", "a:40000,b:40000");
  CAPTURE(text);
  CHECK_THROWS_AS(parseHosts(text), std::runtime_error);
}

TEST_CASE("Cells are spread in proportion") {
  CHECK(spread(6, Counts{2, 4}) == Counts{2, 4});
  CHECK(spread(5, Counts{8, 8}) == Counts{3, 2});
  CHECK(spread(2, Counts{1, 1, 1, 1}) == Counts{1, 0, 1, 0});
  CHECK(spread(60000, Counts{60000, 30000}) == Counts{40000, 20000});
}

TEST_CASE("A machine is called at an address that leads to it") {
  const Address bridge{"172.17.0.1", 16};
  const Whereabouts caller{{bridge, {"10.0.0.2", 24}, {"10.1.0.2", 23}}, "10.0.0.2", "10.0.0.1"};
  const auto chosen = [&](std::vector<Address> addresses, std::string own, std::string host) {
    return chooseAddress(caller, {std::move(addresses), std::move(own), std::move(host)});
  };
  CHECK(chosen({bridge, {"10.1.0.3", 23}, {"10.0.0.3", 24}}, "10.0.0.3", "10.0.0.1") == "10.0.0.3");
  CHECK(chosen({bridge, {"10.2.0.3", 24}, {"10.1.1.3", 23}}, "10.2.0.3", "10.2.0.1") == "10.1.1.3");
  CHECK(chosen({bridge, {"10.2.0.3", 24}, {"fd00::3", 64}}, "10.2.0.3", "10.0.0.1") == "10.2.0.3");
  CHECK(chosen({bridge, {"10.0.0.1", 24}}, bridge.text, bridge.text) == "10.0.0.1");
}

TEST_CASE("A partition costs as little as it can") {
  const Counts cells{8, 2, 4};
  const auto blamed = [&](const std::vector<Severance>& all) { return blame(all, cells); };
  CHECK(blamed({{0, 1}}) == 1);
  CHECK(blamed({{1, 0}, {1, 0}}) == 1);
  CHECK(blamed({{1, 0}, {0, 2}}) == 0);
  CHECK(blamed({{3, 0}, {1, 2}, {0, 1}}) == 0);
}

TEST_CASE("However long the listener is away, that is one beat") {
  cellrt::Pulse pulse(10s);
  CHECK(pulse.patience() * pulse.interval() == 10s);
  CHECK(pulse.beats(100s));
  CHECK_FALSE(pulse.beats(100500ms));
  CHECK(pulse.beats(9000s));
  CHECK_FALSE(pulse.beats(9000s));
  CHECK(pulse.beats(50s));
}

}  // namespace
}  // namespace paraml::host

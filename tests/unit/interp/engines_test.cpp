// What every engine must do with stacks, exceptions, fuel and the heap.
#include <algorithm>
#include <catch2/catch.hpp>

#include "tests/unit/interp/unit_builder.hpp"

using namespace paraml;
using namespace paraml::testing;
using gc::Value;
using interp::Stop;

namespace {

interp::MachineOptions eachConfiguration() {
  return GENERATE(from_range(everyConfiguration()));
}

gc::Word park(interp::PrimitiveCall& call) {
  call.park();
  call.charge(5);
  return call.heap->makeString("woken").bits();
}

/// fun sum 0 = atBottom | sum n = let val box = (n, real n) in sum (n - 1) + (n, from box) end
template <typename AtBottom>
code::Unit recursiveSum(AtBottom atBottom) {
  FunctionBuilder f;
  const Operand n = f.parameter(1);
  f.fuel(2);
  const BlockIndex more = f.when(Op::Equal, {n, integer(0)});
  atBottom(f);
  f.emit(Op::Return, {integer(0)});
  f.enter(more);
  const Operand asReal = f.value(Op::IntToReal, {n}, Rep::Real64);
  const Operand box = f.value(Op::Record, {n, asReal});
  const Operand rest =
      f.value(Op::CallClosure, {f.parameter(0), f.value(Op::SubInt, {n, integer(1)})});
  const Operand twice = f.value(Op::AddReal, {asReal, f.field(box, 1, Rep::Real64)}, Rep::Real64);
  const Operand own = f.value(Op::SubInt, {f.value(Op::RealToInt, {twice}), f.field(box, 0)});
  f.emit(Op::Return, {f.value(Op::AddInt, {rest, own})});
  return {.functions = {f.function}};
}

code::Unit recursiveSum() {
  return recursiveSum([](FunctionBuilder&) {});
}

}  // namespace

TEST_CASE("a deep recursion keeps what its frames hold") {
  Runner runner(eachConfiguration());
  constexpr std::int64_t depth = 1000000;
  REQUIRE(runner.run(recursiveSum(), Value::fromInt(depth)) == Stop::Returned);
  CHECK(runner.result().toInt() == depth * (depth + 1) / 2);
  CHECK(runner.spent == 2 * (depth + 1));
}

TEST_CASE("a stack that passes its limit raises StackOverflow") {
  interp::MachineOptions options = eachConfiguration();
  options.stackLimitBytes = 1 << 20;
  Runner runner(options);
  CHECK(runner.run(recursiveSum(), Value::fromInt(1000)) == Stop::Returned);
  CHECK(runner.run(recursiveSum(), Value::fromInt(-1)) == Stop::Raised);
  CHECK(runner.result().field(0).toInt() == code::stackOverflowStamp);
  runner.machine.heap().collectAll();
}

TEST_CASE("tail calls take no stack, and pass their arguments all at once") {
  FunctionBuilder main;
  Operands arguments{functionAt(1), main.parameter(1)};
  for (int index = 1; index < 8; ++index) {
    arguments.push_back(integer(index));
  }
  main.emit(Op::TailCall, arguments);

  FunctionBuilder rotate(std::vector(8, Rep::Word));
  const BlockIndex more = rotate.when(Op::Equal, {rotate.parameter(0), integer(0)});
  rotate.emit(Op::Return, {rotate.parameter(1)});
  rotate.enter(more);
  arguments = {functionAt(1), rotate.value(Op::SubInt, {rotate.parameter(0), integer(1)})};
  for (std::uint32_t index = 1; index < 8; ++index) {
    arguments.push_back(rotate.parameter(index % 7 + 1));
  }
  rotate.emit(Op::TailCall, arguments);

  interp::MachineOptions options = eachConfiguration();
  options.stackLimitBytes = 1 << 16;
  Runner runner(options);
  REQUIRE(runner.run({.functions = {main.function, rotate.function}}, Value::fromInt(700003)) ==
          Stop::Returned);
  CHECK(runner.result().toInt() == 4);
}

TEST_CASE("the widest call and return keep every value in its place") {
  std::vector<Rep> reps;
  Operands arguments{functionAt(1)};
  Operands results;
  FunctionBuilder main;
  for (int index = 0; index < 8; ++index) {
    reps.insert(reps.end(), {Rep::Word, Rep::Real64});
    arguments.insert(arguments.end(), {main.value(Op::Record, {integer(index)}), real(index)});
    results.insert(results.end(), {main.newRegister(Rep::Real64), main.newRegister()});
  }
  main.emit(Op::Call, arguments, results);
  Operands fields = results;
  std::ranges::stable_sort(fields, {}, &Operand::rep);
  main.emit(Op::Return, {main.value(Op::Record, fields)});

  FunctionBuilder reverse(reps);
  reverse.value(Op::NewArray, {integer(1000), integer(0)});
  Operands reversed;
  for (std::uint32_t index = 16; index-- > 0;) {
    reversed.push_back(reverse.parameter(index));
  }
  reverse.emit(Op::Return, reversed);

  Runner runner(eachConfiguration());
  REQUIRE(runner.run({.functions = {main.function, reverse.function}}) == Stop::Returned);
  CHECK(runner.result().header().scanned() == 8);
  for (int index = 0; index < 8; ++index) {
    CHECK(runner.result().field(index).field(0).toInt() == 7 - index);
    CHECK(std::bit_cast<double>(runner.result().fields()[8 + index]) == 7 - index);
  }
}

TEST_CASE("an exception unwinds a stack that has grown, to the innermost handler in force") {
  code::Unit unit = recursiveSum([](FunctionBuilder& f) {
    f.emit(Op::Raise, {f.value(Op::Record, {integer(40)})}).position = 1;
    f.enter(f.newBlock());
  });
  unit.files = {{"deep.sml"}};
  unit.positions = {{0, 3, 4}};

  FunctionBuilder main;
  const Operand kept = main.value(Op::Record, {integer(2)});
  const BlockIndex popped = main.newBlock();
  const BlockIndex inner = main.newBlock();
  const BlockIndex outer = main.newBlock();
  const Operand caught = main.newRegister();
  const Operand passing = main.newRegister();
  main.emit(Op::PushHandler, {}, {caught}, {outer});
  main.emit(Op::PushHandler, {}, {main.newRegister()}, {popped});
  main.emit(Op::PopHandler);
  main.emit(Op::PushHandler, {}, {passing}, {inner});
  main.value(Op::CallClosure, {main.value(Op::Closure, {functionAt(1)}), integer(5000)});
  main.emit(Op::Raise, {integer(0)});
  main.enter(popped);
  main.emit(Op::Raise, {integer(0)});
  main.enter(inner);
  main.emit(Op::Reraise, {passing});
  main.enter(outer);
  main.emit(Op::Reraise, {main.value(Op::AddInt, {main.field(caught, 0), main.field(kept, 0)})});
  unit.functions.insert(unit.functions.begin(), main.function);

  Runner runner(eachConfiguration());
  REQUIRE(runner.run(unit) == Stop::Raised);
  CHECK(runner.result().toInt() == 42);
  const std::string trace = runner.fiber->traceOf(Value::fromInt(40)).describe();
  CHECK(trace == "deep.sml:3:4");
}

TEST_CASE("Overflow has its origin outside the library") {
  constexpr std::int64_t largest = (std::int64_t{1} << 62) - 1;
  const auto [op, operand] =
      GENERATE(table<Op, int>({{Op::AddInt, 1}, {Op::SubInt, -1}, {Op::MulInt, 2}}));
  FunctionBuilder f;
  const Operand result = f.value(op, {f.parameter(1), integer(operand)});
  f.last().position = 2;
  f.emit(Op::Return, {result});
  const code::Unit unit{.functions = {f.function},
                        .positions = {{0, 7, 1}, {1, 100, 1, 1}},
                        .files = {{"user.sml"}, {"int.sml", true}}};

  Runner runner(eachConfiguration());
  CHECK(runner.run(unit, Value::fromInt(largest / 2)) == Stop::Returned);
  REQUIRE(runner.run(unit, Value::fromInt(largest)) == Stop::Raised);
  CHECK(runner.result().field(0).toInt() == code::overflowStamp);
  CHECK(runner.result().field(1).field(0).text() == "Overflow");
  CHECK(runner.fiber->traceOf(runner.result()).describe() == "user.sml:7:1");
}

TEST_CASE("fibers stop exactly when their fuel is gone, and survive each other's collections") {
  Runner runner(eachConfiguration());
  std::vector<std::unique_ptr<interp::Fiber>> fibers(30);
  for (auto& fiber : fibers) {
    fiber = runner.start(recursiveSum(), Value::fromInt(100));
  }
  for (int slice = 0; slice < 20; ++slice) {
    for (const auto& fiber : fibers) {
      std::int64_t fuel = 8;
      REQUIRE(fiber->run(fuel) == Stop::OutOfFuel);
      REQUIRE(fuel == -2);
    }
    fibers.erase(fibers.begin());
    runner.machine.heap().collectAll();
  }
  for (const auto& fiber : fibers) {
    std::int64_t fuel = 2;
    REQUIRE(fiber->run(fuel) == Stop::Returned);
    CHECK(fuel == 0);
    CHECK(fiber->result().toInt() == 5050);
  }
}

TEST_CASE("a parked fiber goes on with its primitive's result") {
  FunctionBuilder f;
  const Operand woken = f.value(Op::Primitive, {});
  f.emit(Op::Return, {f.value(Op::Record, {woken, f.parameter(1)})});
  Runner runner(eachConfiguration(), {{"park", park}});
  gc::Heap& heap = runner.machine.heap();
  REQUIRE(runner.run({.functions = {f.function}, .primitives = {"park"}},
                     heap.makeString("argument")) == Stop::Parked);
  CHECK(runner.spent == 5);
  heap.collectAll();
  std::int64_t fuel = 0;
  REQUIRE(runner.fiber->run(fuel) == Stop::Returned);
  heap.collectAll();
  CHECK(runner.result().field(0).text() == "woken");
  CHECK(runner.result().field(1).text() == "argument");
}

TEST_CASE("a frame keeps nothing that it will not read") {
  const bool readsLater = GENERATE(false, true);
  FunctionBuilder f;
  const Operand array = f.value(Op::NewArray, {integer(1 << 17), integer(0)});
  f.value(Op::Primitive, {array});
  f.emit(Op::Return, {readsLater ? array : integer(0)});
  Runner runner(eachConfiguration(), {{"park", park}});
  REQUIRE(runner.run({.functions = {f.function}, .primitives = {"park"}}) == Stop::Parked);
  runner.machine.heap().collectAll();
  CHECK((runner.machine.heap().statistics().liveBytes >= 1 << 20) == readsLater);
}

TEST_CASE("assignments of young values to old objects are remembered") {
  constexpr int length = 20000;
  FunctionBuilder f;
  const Operand array = f.value(Op::NewArray, {integer(length), f.value(Op::Record, {integer(0)})});
  const Operand total = f.value(Op::NewRef, {f.value(Op::Record, {integer(0)})});
  f.repeat(integer(length),
           [&](Operand index) { f.emit(Op::Store, {array, index, f.value(Op::Record, {index})}); });
  f.repeat(integer(length), [&](Operand index) {
    const Operand sum = f.value(Op::AddInt, {f.field(f.value(Op::GetRef, {total}), 0),
                                             f.field(f.value(Op::Load, {array, index}), 0)});
    f.emit(Op::SetRef, {total, f.value(Op::Record, {sum})});
  });
  f.emit(Op::Return, {f.field(f.value(Op::GetRef, {total}), 0)});
  Runner runner(eachConfiguration());
  REQUIRE(runner.run({.functions = {f.function}}) == Stop::Returned);
  CHECK(runner.result().toInt() == length * (length - 1) / 2);
}

TEST_CASE("a function with thousands of live registers") {
  constexpr int count = 3000;
  FunctionBuilder f;
  Operands boxes;
  for (int index = 0; index < count; ++index) {
    boxes.push_back(f.value(Op::Record, {integer(index)}));
  }
  f.emit(Op::Return, {f.value(Op::Record, boxes)});
  Runner runner(eachConfiguration());
  REQUIRE(runner.run({.functions = {f.function}}) == Stop::Returned);
  int wrong = 0;
  for (int index = 0; index < count; ++index) {
    wrong += runner.result().field(index).field(0).toInt() == index ? 0 : 1;
  }
  CHECK(wrong == 0);
}

TEST_CASE("a primitive that the machine lacks is an error only when it is called") {
  FunctionBuilder f;
  const BlockIndex calls = f.when(Op::Equal, {f.parameter(1), integer(0)});
  f.emit(Op::Return, {integer(0)});
  f.enter(calls);
  f.emit(Op::Return, {f.value(Op::Primitive, {})});
  const code::Unit unit{.functions = {f.function}, .primitives = {"unheard_of"}};
  Runner runner(eachConfiguration());
  CHECK(runner.run(unit, Value::fromInt(0)) == Stop::Returned);
  CHECK(runner.run(unit, Value::fromInt(1)) == Stop::Parked);
  CHECK(runner.world.exitStatus == 1);
}

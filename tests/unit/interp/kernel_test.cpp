#include <catch2/catch.hpp>
#include <cfenv>

#include "tests/unit/interp/kernel_model.hpp"

namespace paraml::interp::kernel::test {
namespace {

using Operands = std::vector<Bits>;

template <class... Values>
ValueId of(Builder& builder, Op op, Values... operands) {
  return builder.apply(op, std::array<ValueId, sizeof...(Values)>{operands...});
}

std::vector<Operands> everyChoice(const std::vector<Kind>& operands) {
  std::vector<Operands> choices{{}};
  for (const Kind kind : operands) {
    std::vector<Operands> longer;
    for (const Operands& choice : choices) {
      for (const Bits value : awkwardValues(kind)) {
        longer.emplace_back(choice).push_back(value);
      }
    }
    choices = longer;
  }
  return choices;
}

/// Views for the operands, and then one for the result.
std::vector<Array> arraysOf(const std::vector<Kind>& operands, const std::vector<Operands>& choices,
                            Kind result) {
  std::vector<Array> arrays;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    arrays.push_back({operands[index]});
    for (const Operands& choice : choices) {
      arrays.back().elements.push_back(choice[index]);
    }
  }
  arrays.push_back({result, std::vector<Bits>(choices.size())});
  return arrays;
}

/// The last operand is a constant, if one is given.
std::vector<ValueId> operandsIn(Builder& builder, const std::vector<Kind>& operands,
                                std::optional<Bits> last) {
  std::vector<ValueId> values;
  for (const Kind kind : operands) {
    values.push_back(last && values.size() + 1 == operands.size()
                         ? builder.constant(kind, *last)
                         : builder.load(kind, values.size()));
  }
  return values;
}

/// Calls `check(op, operand kinds, choices, constant)` with variables, and with each constant.
template <class Check>
void forEachOperation(Check check) {
  for (auto op = Op::Add; op < Op::MultiplyHigh; op = static_cast<Op>(static_cast<int>(op) + 1)) {
    for (const Kind kind : kinds) {
      const std::vector<Kind> operands = operandKinds(op, kind);
      if (operands.empty()) {
        continue;
      }
      CAPTURE(op, kind);
      const std::vector<Operands> choices = everyChoice(operands);
      check(op, operands, choices, std::nullopt);
      const std::vector<Bits>& constants = awkwardValues(kind);
      for (std::size_t first = 0; first < constants.size(); ++first) {
        CAPTURE(constants[first]);
        std::vector<Operands> some;
        for (std::size_t index = first; index < choices.size(); index += constants.size()) {
          some.push_back(choices[index]);
        }
        check(op, operands, some, constants[first]);
      }
    }
  }
}

/// Checks that all targets agree, to the bit.
Outcome runEverywhere(const Builder& builder, const std::vector<std::int64_t>& extents,
                      const std::vector<Array>& arrays) {
  const std::string kernel = builder.finish().kernel;
  std::optional<Outcome> first;
  for (const Target target : availableTargets()) {
    const Outcome outcome = run(target, kernel, extents, arrays);
    if (outcome != first.value_or(outcome)) {
      FAIL("target " << static_cast<int>(target) << " differs");
    }
    first = outcome;
  }
  return *first;
}

std::vector<Bits> resultsOf(Builder& builder, ValueId value, const std::vector<Kind>& operands,
                            const std::vector<Operands>& choices) {
  builder.store(operands.size(), value);
  const std::vector<Array> arrays = arraysOf(operands, choices, builder.kind(value));
  return runEverywhere(builder, {std::ssize(choices)}, arrays).arrays.at(operands.size()).elements;
}

void buildLife(Builder& builder) {
  ValueId sum = builder.constant(Kind::Int, 0);
  const ValueId always = builder.constant(Kind::Bool, 1);
  for (std::uint32_t view = 1; view <= 8; ++view) {
    const std::array operands{sum, of(builder, Op::ToInt, builder.load(Kind::Bool, view))};
    REQUIRE(!builder.hazard(Hazard::Overflow, always, Op::Add, operands));
    sum = builder.apply(Op::Add, operands);
  }
  const auto is = [&](Bits n) {
    return of(builder, Op::Equal, sum, builder.constant(Kind::Int, n));
  };
  builder.store(
      9, of(builder, Op::Or, is(3), of(builder, Op::And, builder.load(Kind::Bool, 0), is(2))));
}

TEST_CASE("each operator gives what plain C++ gives", "[kernel]") {
  forEachOperation([](Op op, const auto& operands, const auto& choices, std::optional<Bits> last) {
    Builder builder;
    const ValueId value = builder.apply(op, operandsIn(builder, operands, last));
    const std::vector<Bits> results = resultsOf(builder, value, operands, choices);
    for (std::size_t index = 0; index < choices.size(); ++index) {
      const Bits wanted = expected(op, operands.back(), choices[index]);
      if (!agree(builder.kind(value), results[index], wanted)) {
        CAPTURE(choices[index]);
        REQUIRE(results[index] == wanted);
      }
    }
  });
}

TEST_CASE("each operator has a fault exactly where ML raises", "[kernel]") {
  const auto isMl = [](Bits n) { return (n + (Bits{1} << 62U)) >> 63U == 0; };
  forEachOperation([&](Op op, const auto& operands, const auto& choices, std::optional<Bits> last) {
    for (const Hazard hazard : {Hazard::Div, Hazard::Domain, Hazard::Overflow}) {
      Builder builder;
      const std::optional<ValueId> bad = builder.hazard(hazard, builder.constant(Kind::Bool, 1), op,
                                                        operandsIn(builder, operands, last));
      const std::vector<Bits> results =
          bad ? resultsOf(builder, *bad, operands, choices) : std::vector<Bits>(choices.size());
      for (std::size_t index = 0; index < choices.size(); ++index) {
        const bool counts =
            operands.back() != Kind::Int || std::ranges::all_of(choices[index], isMl);
        if (counts &&
            (results[index] != 0) != raises(hazard, op, operands.back(), choices[index])) {
          CAPTURE(hazard, choices[index]);
          FAIL("the fault is " << results[index]);
        }
      }
    }
  });
}

TEST_CASE("the targets agree in every rounding mode", "[kernel]") {
  const int mode = GENERATE(FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO);
  for (const Op op : {Op::Quot, Op::Floor, Op::Ceil, Op::Round, Op::Trunc, Op::ToInt, Op::ToInt32,
                      Op::ToReal, Op::ToReal32}) {
    for (const Kind kind : kinds) {
      if (const std::vector<Kind> operands = operandKinds(op, kind); !operands.empty()) {
        CAPTURE(mode, op, kind);
        const std::vector<Operands> choices = everyChoice(operands);
        Builder builder;
        const ValueId value = builder.apply(op, operandsIn(builder, operands, std::nullopt));
        std::fesetround(mode);
        CHECK_NOTHROW(resultsOf(builder, value, operands, choices));
        std::fesetround(FE_TONEAREST);
      }
    }
  }
}

TEST_CASE("Life has no checks, and runs in byte lanes", "[kernel]") {
  Builder builder;
  buildLife(builder);
  const auto [kernel, canFault] = builder.finish();
  CHECK(!canFault);
  if (isAvailable(Target::Avx2)) {
    CHECK(MachineCode::lanes(Target::Avx2, *decode(split(kernel)->code)) == 32);
  }
}

TEST_CASE("ranges settle checks", "[kernel]") {
  Builder builder;
  const auto mayRaise = [&](Op op, ValueId x, ValueId y) {
    const ValueId always = builder.constant(Kind::Bool, 1);
    return builder.hazard(Hazard::Div, always, op, std::array{x, y}) ||
           builder.hazard(Hazard::Overflow, always, op, std::array{x, y});
  };
  const auto number = [&](std::int64_t n) { return builder.constant(Kind::Int, n); };
  const ValueId any = builder.load(Kind::Int, 0);
  const ValueId ramp = builder.ramp(1);
  CHECK(!mayRaise(Op::Div, any, number(-3)));
  CHECK(!mayRaise(Op::Mod, any, number(-1)));
  CHECK(!mayRaise(Op::Add, of(builder, Op::Multiply, ramp, number(1000)), ramp));
  CHECK(!mayRaise(Op::Multiply, of(builder, Op::Mod, any, number(1000003)), number(48271)));
  CHECK(mayRaise(Op::Div, any, number(-1)));
  CHECK(mayRaise(Op::Div, number(1), ramp));
  CHECK(mayRaise(Op::Add, any, number(1)));
  CHECK(mayRaise(Op::Multiply, ramp, ramp));
}

TEST_CASE("a constant can change without new machine code", "[kernel]") {
  const auto scale = [](double factor) {
    Builder builder;
    const ValueId by = builder.constant(Kind::Real, std::bit_cast<Bits>(factor));
    const ValueId product = of(builder, Op::Multiply, builder.load(Kind::Real, 0), by);
    return resultsOf(builder, product, {Kind::Real}, {{std::bit_cast<Bits>(2.0)}})[0];
  };
  CHECK(scale(3) == std::bit_cast<Bits>(6.0));
  const std::size_t before = runnerFor(availableTargets().back()).codeBytes();
  CHECK(scale(0.25) == std::bit_cast<Bits>(0.5));
  CHECK(runnerFor(availableTargets().back()).codeBytes() == before);
}

TEST_CASE("the cache of machine code is bounded", "[kernel]") {
  const Target target = availableTargets().back();
  std::size_t most = 0;
  for (std::uint32_t number = 0; number < 10000; ++number) {
    Builder builder;
    ValueId value = builder.load(Kind::Int32, 0);
    Bits wanted = 3;
    for (std::uint32_t bits = number; bits != 0; bits /= 2) {
      const Op op = bits % 2 == 0 ? Op::Add : Op::Multiply;
      value = of(builder, op, value, value);
      wanted = expected(op, Kind::Int32, std::array{wanted, wanted});
    }
    builder.store(0, value);
    const Outcome outcome = run(target, builder.finish().kernel, {1}, {{Kind::Int32, {3}}});
    REQUIRE(outcome.arrays.at(0).elements[0] == wanted);
    most = std::max(most, runnerFor(target).codeBytes());
  }
  CHECK(most <= std::size_t{32} << 20U);
}

TEST_CASE("a long call comes in pieces, and finds the least fault of all", "[kernel]") {
  Builder builder;
  const auto number = [&](std::int64_t n) { return builder.constant(Kind::Int, n); };
  const ValueId point = builder.ramp(0);
  const std::vector<ValueId> state =
      builder.beginLoop(4000, std::array{builder.constant(Kind::Bool, 1), number(0)});
  const ValueId count = of(builder, Op::Add, state[1], of(builder, Op::ToInt, state[0]));
  const ValueId isAt = of(builder, Op::Equal, of(builder, Op::Add, count, point), number(3000));
  builder.check(7, of(builder, Op::And, state[0], isAt));
  builder.store(0,
                builder.endLoop(std::array{of(builder, Op::Less, count, number(2000)), count})[1]);
  const Outcome outcome =
      runEverywhere(builder, {50, 99}, {{Kind::Int, std::vector<Bits>(5000), 0, {100, 1}}});
  CHECK(outcome.fuel.size() > 2);
  CHECK((outcome.fault == Fault{2, 7, 29 * 99 + 98}));
  CHECK(std::ranges::count(outcome.arrays[0].elements, 2000) == 50 * 99);
}

TEST_CASE("a check after a loop comes after it, even if nothing needs the loop", "[kernel]") {
  Builder builder;
  const ValueId bad = builder.load(Kind::Bool, 0);
  builder.endLoop(builder.beginLoop(3, std::array{bad}));
  builder.check(1, bad);
  CHECK((runEverywhere(builder, {2}, {{Kind::Bool, {0, 1}}}).fault == Fault{4, 1, 1}));
}

TEST_CASE("random stencils read their neighbours, and nothing beyond them", "[kernel]") {
  Random random(1);
  for (int trial = 0; trial < 150; ++trial) {
    CAPTURE(trial);
    const Kind kind = std::array{Kind::Bool, Kind::Int32, Kind::Int}[trial % 3];
    const auto below = [&](std::int64_t limit) {
      return static_cast<std::int64_t>(random() % limit);
    };
    const std::int64_t rows = 1 + below(4);
    const std::int64_t columns = (700 + below(trial % 5 == 0 ? 9000 : 900)) / widthOf(kind);
    const std::int64_t stride = columns + 9;
    Builder builder;
    std::vector<Array> arrays;
    std::int64_t farthest = 0;
    ValueId sum = builder.constant(kind, 0);
    for (std::int64_t count = 2 + below(9); count > 0; --count) {
      const std::int64_t offset = arrays.empty() ? 0 : below(3) * stride + below(1 + trial % 9);
      farthest = std::max(farthest, offset);
      const ValueId value = builder.load(kind, arrays.size());
      sum = kind == Kind::Bool ? of(builder, Op::Xor, sum, value)
                               : of(builder, Op::Subtract, of(builder, Op::Add, sum, sum), value);
      arrays.push_back(
          {kind, {}, offset, {stride, 1}, arrays.empty() ? std::nullopt : std::optional(0)});
    }
    std::vector<Bits> elements(farthest + (rows - 1) * stride + columns);
    std::ranges::generate(elements, [&] { return randomValue(kind, random); });
    for (Array& array : arrays) {
      array.elements = elements;
    }
    if (trial % 4 == 0) {
      builder.check(0, of(builder, Op::Equal, sum, builder.constant(kind, 1)));
    }
    if (trial % 7 < 2) {
      sum = of(builder, Op::Add, of(builder, Op::ToInt, sum), builder.ramp(0));
    }
    builder.store(arrays.size(), sum);
    arrays.push_back({builder.kind(sum), std::vector<Bits>(rows * stride), below(9), {stride, 1}});
    const std::string kernel = builder.finish().kernel;
    const auto compare = [&](const std::vector<std::int64_t>& extents) {
      const Outcome wanted = run(Target::Portable, kernel, extents, arrays);
      REQUIRE(!wanted.isRefused);
      for (const Target target : availableTargets()) {
        REQUIRE((run(target, kernel, extents, arrays, trial % 2 == 0) == wanted));
      }
    };
    compare({rows, columns});
    for (Array& array : arrays) {
      array.strides[1] = 2;
    }
    compare({rows, 1 + below(columns / 2)});
  }
}

TEST_CASE("thousands of values may be live at once", "[kernel]") {
  constexpr std::uint32_t count = 3000;
  Builder builder;
  std::vector<ValueId> values{builder.load(Kind::Int32, 0)};
  for (std::uint32_t step = 1; step < count; ++step) {
    values.push_back(of(builder, Op::Add, values.back(), builder.constant(Kind::Int32, 1)));
  }
  ValueId sum = values.back();
  for (std::uint32_t step = 0; step + 1 < count; ++step) {
    sum = of(builder, Op::Add, sum, values[step]);
  }
  CHECK(resultsOf(builder, sum, {Kind::Int32}, std::vector<Operands>(40, {2})) ==
        std::vector<Bits>(40, 2 * count + count * (count - 1) / 2));
}

TEST_CASE("a view must lie within its buffer", "[kernel]") {
  Builder builder;
  builder.store(0, builder.constant(Kind::Real, 0));
  const auto isRefused = [&](const std::vector<std::int64_t>& extents, std::int64_t offset,
                             const std::vector<std::int64_t>& strides) {
    const Array array{Kind::Real, std::vector<Bits>(12), offset, strides};
    return runEverywhere(builder, extents, {array}).isRefused;
  };
  CHECK(!isRefused({3, 4}, 0, {4, 1}));
  CHECK(!isRefused({3, 4}, 11, {-4, -1}));
  CHECK(!isRefused({0, 4}, 99, {4, 1}));
  CHECK(isRefused({3, 4}, 1, {4, 1}));
  CHECK(isRefused({3, 4}, 10, {-4, -1}));
  CHECK(isRefused({3, 4}, 0, {1}));
  CHECK(isRefused({-3, -4}, 0, {4, 1}));
  CHECK(isRefused({17}, 0, {std::int64_t{1} << 60U}));
  CHECK(runEverywhere(builder, {1}, {}).isRefused);
}

TEST_CASE("a gather from a large buffer looks no further ahead than its row", "[kernel]") {
  constexpr std::int64_t length = 1100000;
  Builder builder;
  builder.store(2,
                builder.gather(Kind::Int, 0, of(builder, Op::Negate, builder.load(Kind::Int, 1))));
  std::vector<Array> arrays{{Kind::Int, std::vector<Bits>(length), length - 1, {0}},
                            {Kind::Int},
                            {Kind::Int, std::vector<Bits>(1000)}};
  std::vector<Bits> wanted;
  for (std::int64_t point = 0; point < 1000; ++point) {
    arrays[1].elements.push_back(point * 1000);
    wanted.push_back(arrays[0].elements[length - 1 - point * 1000] = point + 1);
  }
  CHECK(runEverywhere(builder, {1000}, arrays).arrays.at(2).elements == wanted);
}

TEST_CASE("a gather from an empty buffer gives zeros", "[kernel]") {
  Builder builder;
  builder.store(1, builder.gather(Kind::Int, 0, builder.constant(Kind::Int, 0)));
  const Outcome outcome = runEverywhere(builder, {3}, {{Kind::Int}, {Kind::Int, {1, 2, 3}}});
  CHECK(outcome.arrays.at(1).elements == std::vector<Bits>(3));
}

TEST_CASE("a damaged kernel is refused, or stays within its buffers", "[kernel]") {
  Builder builder;
  const ValueId x = builder.load(Kind::Int32, 0);
  const std::vector<ValueId> state =
      builder.beginLoop(3, std::array{of(builder, Op::ToBool, x), x});
  const ValueId next = builder.gather(Kind::Int32, 0, of(builder, Op::Div, state[1], x));
  builder.check(1, of(builder, Op::Less, next, x));
  builder.store(1, builder.endLoop(std::array{state[0], next})[1]);
  const std::string sound = builder.finish().kernel;
  const std::vector<Array> arrays(2, {Kind::Int32, std::vector<Bits>(40, 3)});
  Random random(1);
  int refusals = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string kernel = sound;
    kernel[random() % split(sound)->code.size()] = static_cast<char>(random() % 60);
    for (const Target target : availableTargets()) {
      refusals += run(target, kernel, {20}, arrays).isRefused ? 1 : 0;
    }
  }
  CHECK(refusals > 1000);
  CHECK(run(Target::Portable, sound.substr(0, sound.size() - 8), {20}, arrays).isRefused);
}

}  // namespace
}  // namespace paraml::interp::kernel::test

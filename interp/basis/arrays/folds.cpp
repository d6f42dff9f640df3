// The primitives of stdlib/collectives/builtin.sml, which says what each gives.
#include "interp/basis/arrays/groups.hpp"
#include "interp/basis/arrays/masks.hpp"

namespace paraml::interp::basis::arrays {
namespace {

/// Numbered as InternalBuiltinFold.operator.
enum class Operator : std::uint8_t { Sum, Product, Min, Max, And, Or, Xor };

/// An ML triple.
struct Plan {
  explicit Plan(Value plan)
      : operation(static_cast<Operator>(plan.field(0).toInt())),
        kind(static_cast<Kind>(plan.field(1).toInt())),
        yield(static_cast<Yield>(plan.field(2).toInt())) {}

  Operator operation;
  Kind kind;
  Yield yield;
};

template <class T, class Visit>
Value withSum(Yield yield, Visit visit) {
  if constexpr (std::is_floating_point_v<T>) {
    return visit(Rounding<T, std::plus<>, 0>());
  } else if constexpr (std::is_same_v<T, Int>) {
    const bool scans = yield == Yield::Inclusive || yield == Yield::Exclusive;
    return scans ? visit(RunningSum()) : visit(WideSum());
  } else if constexpr (std::is_same_v<T, Bool>) {
    return visit(Count());
  } else {
    return visit(Wrapping<T, std::plus<>, 0>());
  }
}

template <class T, class Visit>
Value withProduct(Visit visit) {
  if constexpr (std::is_floating_point_v<T>) {
    return visit(Rounding<T, std::multiplies<>, 1>());
  } else if constexpr (std::is_same_v<T, Int>) {
    return visit(SaturatingProduct());
  } else if constexpr (std::is_same_v<T, Bool>) {
    return visit(Wrapping<T, std::bit_and<>, 1>());
  } else {
    return visit(Wrapping<T, std::multiplies<>, 1>());
  }
}

template <class T, class Visit>
Value withBitwise(Operator operation, Visit visit) {
  if constexpr (std::is_floating_point_v<T>) {
    return none;
  } else {
    constexpr int ones = std::is_same_v<T, Bool> ? 1 : -1;
    return operation == Operator::And  ? visit(Wrapping<T, std::bit_and<>, ones>())
           : operation == Operator::Or ? visit(Wrapping<T, std::bit_or<>, 0>())
                                       : visit(Wrapping<T, std::bit_xor<>, 0>());
  }
}

/// Calls `visit` with a value of the plan's monoid.
template <class Visit>
Value withMonoid(const Plan& plan, Visit visit) {
  return withKind(plan.kind, [&]<class T>(T) {
    switch (plan.operation) {
      case Operator::Sum:
        return withSum<T>(plan.yield, visit);
      case Operator::Product:
        return withProduct<T>(visit);
      case Operator::Min:
        return visit(Extreme<T, true>());
      case Operator::Max:
        return visit(Extreme<T, false>());
      default:
        return withBitwise<T>(plan.operation, visit);
    }
  });
}

/// Of an ML option of a place.
const Bool* flagsAt(Value place) {
  return place == none ? nullptr : elementsAt<Bool>(place.field(0));
}

Value start(PrimitiveCall& call, Int first) {
  return call.heap->makeString({reinterpret_cast<const char*>(&first), sizeof first});
}

/// An InternalBuiltinFold.run.
struct Run {
  explicit Run(Value run)
      : values(run.field(0)),
        mask(flagsAt(run.field(1))),
        starts(flagsAt(run.field(2))),
        count(run.field(3).toInt()) {}

  Value values;
  const Bool* mask;
  const Bool* starts;
  Int count;
};

/// Gives an option of the next state.
template <class M, Yield What>
[[gnu::noinline]] Value sweepInto(gc::Heap& heap, std::string_view state, const Run& run,
                                  Value out) {
  Forest<M> forest(state);
  const Block<M> block{elementsAt<typename M::Input>(run.values), run.starts, run.count};
  Sink<M, What> sink{What == Yield::Nothing ? nullptr : elementsAt<typename M::Output>(out)};
  sweepAny(forest, block, run.mask, sink);
  return sink.excess < 0 ? none : some(heap, forest.save(heap));
}

Value absorb(PrimitiveCall& call, Value plan, std::string_view state, Value points) {
  const Run run(points);
  call.charge(run.count);
  return withMonoid(Plan(plan), [&]<class M>(M) {
    return sweepInto<M, Yield::Nothing>(*call.heap, state, run, none);
  });
}

Value emit(PrimitiveCall& call, Value plan, std::string_view state, Value points, Value out) {
  const Run run(points);
  call.charge(2 * run.count);
  beforeFilling(call, out.field(0));
  return withMonoid(Plan(plan), [&]<class M>(M) {
    switch (Plan(plan).yield) {
      case Yield::Inclusive:
        return sweepInto<M, Yield::Inclusive>(*call.heap, state, run, out);
      case Yield::Exclusive:
        return sweepInto<M, Yield::Exclusive>(*call.heap, state, run, out);
      default:
        return sweepInto<M, Yield::Totals>(*call.heap, state, run, out);
    }
  });
}

Value join(PrimitiveCall& call, Value plan, std::string_view left, std::string_view right) {
  chargeBytes(call, left.size() + right.size());
  return withMonoid(Plan(plan), [&]<class M>(M) {
    Forest<M> forest(left);
    forest.append(Forest<M>(right));
    return forest.save(*call.heap);
  });
}

Value finish(PrimitiveCall& call, Value plan, std::string_view state, Value place) {
  beforeFilling(call, place.field(0));
  return withMonoid(Plan(plan), [&]<class M>(M) {
    const typename M::State total = Forest<M>(state).value().value;
    auto* out = elementsAt<typename M::Output>(place);
    *out = M::narrow(total);
    if constexpr (!M::exact) {
      settleNans(out, 1);
    }
    return Value::fromBool(M::excess(total) >= 0);
  });
}

/// Looks through a vector's worth at once, until it comes to one that has the value.
template <class T>
Int findFirst(const T* values, const Bool* mask, Int count, T wanted) {
  Int next = withVectors([=](auto width) {
    constexpr Int lanes = 4 * width / sizeof(T);
    Int first = 0;
    for (; first + lanes <= count; first += lanes) {
      int matches = 0;
#pragma GCC unroll 1
      for (Int lane = 0; lane < lanes; ++lane) {
        matches += values[first + lane] == wanted;
      }
      if (matches != 0) {
        break;
      }
    }
    return first;
  });
  while (next < count && (values[next] != wanted || (mask != nullptr && mask[next] == 0))) {
    ++next;
  }
  return next < count ? next : -1;
}

template <class M>
Int locateWith(Value place, Value mask, Int count, Value rival) {
  using T = typename M::Input;
  const T* values = elementsAt<T>(place);
  const T best = M::total(values, count);
  const bool wins = rival == none || M::beats(best, *elementsAt<T>(rival.field(0)));
  return wins ? findFirst(values, flagsAt(mask), count, best) : -1;
}

Int locate(PrimitiveCall& call, bool least, Kind kind, Value values, Value mask, Int count,
           Value rival) {
  call.charge(count);
  return withKind(kind, [&]<class T>(T) {
    return least ? locateWith<Extreme<T, true>>(values, mask, count, rival)
                 : locateWith<Extreme<T, false>>(values, mask, count, rival);
  });
}

Int countTrue(PrimitiveCall& call, Value flags, Int count) {
  chargeBytes(call, count);
  return Count::total(elementsAt<Bool>(flags), count);
}

}  // namespace

void addFoldPrimitives(PrimitiveTable& table) {
  table["fold_start"] = adapt<start>;
  table["fold_absorb"] = adapt<absorb>;
  table["fold_emit"] = adapt<emit>;
  table["fold_join"] = adapt<join>;
  table["fold_finish"] = adapt<finish>;
  table["fold_locate"] = adapt<locate>;
  table["fold_count"] = adapt<countTrue>;
}

}  // namespace paraml::interp::basis::arrays

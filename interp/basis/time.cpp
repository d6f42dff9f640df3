// Clocks, sleep and time zones. Times are nanoseconds, and instants count from the Unix epoch.
#include <sys/resource.h>

#include <chrono>
#include <ctime>

#include "interp/basis/data.hpp"
#include "interp/basis/groups.hpp"
#include "interp/basis/outcome.hpp"
#include "interp/world.hpp"

namespace paraml::interp::basis {
namespace {

using std::chrono::nanoseconds;

const nanoseconds startOfProcess = std::chrono::system_clock::now().time_since_epoch();

Int now(PrimitiveCall& call) {
  call.world->settle(call.fuel);
  return call.world->now().count();
}

Int started(PrimitiveCall& call) {
  const auto simulated = call.world->simulatedTimes();
  return (simulated ? simulated->start : startOfProcess).count();
}

Int sleepUntil(PrimitiveCall& call, Int deadline) {
  if (now(call) >= deadline) {
    return 0;
  }
  call.world->wakeAt(nanoseconds(deadline));
  call.park();
  return outcome::again;
}

Value durationOf(const timeval& time) {
  const nanoseconds total =
      std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
  return Value::fromInt(total.count());
}

/// User time, system time, the time of collections, and a number that tells whose they are.
Value processorTimes(PrimitiveCall& call) {
  call.charge(systemCallFuel);
  call.world->settle(call.fuel);
  if (const auto simulated = call.world->simulatedTimes()) {
    return call.heap->makeRecord({Value::fromInt(simulated->busy.count()), Value(), Value(),
                                  Value::fromInt(simulated->cell)});
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto collecting = static_cast<Int>(call.heap->statistics().seconds * 1e9);
  return call.heap->makeRecord({durationOf(usage.ru_utime), durationOf(usage.ru_stime),
                                Value::fromInt(collecting),
                                Value::fromInt(startOfProcess.count())});
}

/// At an instant in seconds whose year fits an int: the seconds east of UTC, whether it is summer
/// time, and the zone's name.
Value zone(PrimitiveCall& call, std::time_t instant) {
  std::tm local{.tm_zone = ""};
  localtime_r(&instant, &local);
  return call.heap->makeRecord({Value::fromInt(local.tm_gmtoff),
                                Value::fromBool(local.tm_isdst > 0),
                                call.heap->makeString(local.tm_zone)});
}

}  // namespace

void addTimePrimitives(PrimitiveTable& table) {
  table["time_now"] = adapt<now>;
  table["time_started"] = adapt<started>;
  table["time_sleep"] = adapt<sleepUntil>;
  table["time_processor"] = adapt<processorTimes>;
  table["time_zone"] = adapt<zone>;
}

}  // namespace paraml::interp::basis

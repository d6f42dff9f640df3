#include "cellrt/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace paraml::cellrt {
namespace {

constexpr auto redrawInterval = std::chrono::milliseconds(100);
constexpr std::size_t barColumns = 20;
constexpr double longestSeconds = 1e9;

std::string withCommas(std::int64_t number) {
  std::string digits = std::to_string(number);
  for (auto place = static_cast<std::ptrdiff_t>(digits.size()) - 3; place > 0; place -= 3) {
    digits.insert(place, ",");
  }
  return digits;
}

std::string describeRate(double perSecond) {
  if (perSecond >= 100) {
    return withCommas(std::llround(perSecond)) + "/s";
  }
  return perSecond >= 1 ? fmt::format("{:.1f}/s", perSecond)
                        : fmt::format("{:.1f} s each", 1 / perSecond);
}

std::string describeTime(double exact) {
  const auto seconds = static_cast<std::int64_t>(std::ceil(std::min(exact, longestSeconds)));
  const std::int64_t minutes = seconds / 60;
  return minutes < 60 ? fmt::format("{}:{:02}", minutes, seconds % 60)
                      : fmt::format("{}:{:02}:{:02}", minutes / 60, minutes % 60, seconds % 60);
}

}  // namespace

std::string describeHeadway(const Headway& headway, std::string_view unit) {
  const auto [done, total, perSecond] = headway;
  std::string text;
  if (total > 0) {
    const double part = std::clamp(static_cast<double>(done) / static_cast<double>(total), 0., 1.);
    const std::string bar(static_cast<std::size_t>(part * barColumns), '#');
    text = fmt::format("[{:.<{}}] {:3}%  ", bar, barColumns, static_cast<int>(part * 100));
  }
  text += fmt::format("{} {} done", withCommas(done), unit);
  if (perSecond > 0) {
    text += "  " + describeRate(perSecond);
  }
  if (perSecond > 0 && total >= done) {
    text += "  " + describeTime(static_cast<double>(total - done) / perSecond) + " left";
  }
  return text;
}

void Progress::show(Supervisor& supervisor, std::int64_t done, std::int64_t total) {
  const Clock::time_point now = Clock::now();
  if (now < due_) {
    return;
  }
  due_ = now + redrawInterval;
  shown_ = true;
  const double seconds = std::chrono::duration<double>(now - began_).count();
  supervisor.showStatus(
      describeHeadway({done, total, static_cast<double>(done - doneBefore_) / seconds}, unit_));
}

void Progress::end(Supervisor& supervisor) const {
  if (shown_) {
    supervisor.showStatus("");
  }
}

}  // namespace paraml::cellrt

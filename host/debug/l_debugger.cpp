#include "host/debug/l_debugger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "host/debug/l_link.hpp"
#include "host/run.hpp"

namespace paraml::host::debug {
namespace {

using Row = std::vector<std::string>;

constexpr std::string_view activity = "ACTIF";

/// As stdlib/debug/answers.sml writes it.
std::vector<Row> parseTable(std::string_view text) {
  std::vector<Row> rows(1);
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = text.find_first_of("\t\n", start);
    if (text.at(end) == '\t') {
      rows.back().emplace_back(text.substr(start, end - start));
    } else {
      rows.emplace_back();
    }
  }
  rows.pop_back();
  return rows;
}

std::uint64_t numberIn(const Row& row, std::size_t field) {
  return std::stoull(row.at(field));
}

class LDebugger final : public Debugger {
 public:
  LDebugger(const Options& options, Listener listener)
      : options_(options), listener_(std::move(listener)) {}

  int run() override {
    Run run(options_);
    run.session().lLink = &link_;
    const front::Source driver{"L", "val () = L.debug ()\n"};
    const int status = run.runFiles({&driver, 1});
    link_.close();
    return status;
  }

  void quit() override { link_.close(); }

  State state() override {
    const std::scoped_lock lock(mutex_);
    return state_;
  }

  std::vector<SourceText> sources() override {
    return {{options_.program(), link_.command("text"), linesOf("places")}};
  }

  std::vector<std::uint32_t> setBreakpoints(const std::string&,
                                            const std::vector<std::uint32_t>& lines) override {
    return linesOf(
        fmt::format("breakpoints {}", fmt::join(std::set(lines.begin(), lines.end()), " ")));
  }

  void stopAtFailures(bool) override {}
  void interrupt() override { link_.command("interrupt"); }
  void restart() override { link_.command("restart"); }

  void resume(Motion motion, const ProcessName&) override {
    constexpr std::array names{"run", "in", "over", "out", "back", "back"};
    const std::string_view name = names.at(static_cast<std::size_t>(motion));
    if (name == "back" && !state().whyNotBack.empty()) {
      throw Refusal(state().whyNotBack);
    }
    link_.command(fmt::format("resume {}", name));
  }

  /// Each statement is within the one before, and holds the elements that the next does not.
  Activities activities() override {
    Activities found;
    for (const Row& row : table("activities")) {
      const auto id = static_cast<std::uint32_t>(found.tree.size());
      const std::uint64_t elements = numberIn(row, 4);
      if (id > 0) {
        found.tree.back().here -= elements;
      }
      const bool isNext = row[2] == "next";
      found.tree.push_back({.kind = isNext             ? Activity::Kind::Statement
                                    : row[2] == "loop" ? Activity::Kind::Loop
                                                       : Activity::Kind::Branch,
                            .id = id,
                            .parent = id > 0 ? id - 1 : 0,
                            .label = row[3],
                            .place = placeIn(row, 0),
                            .processes = elements,
                            .here = elements,
                            .doing = isNext ? "active" : "idle"});
    }
    for (const Activity& node : found.tree) {
      if (node.here > 0 || node.kind == Activity::Kind::Statement) {
        found.markers.push_back({node.place, node.here, {node.id}});
      }
    }
    return found;
  }

  // The elements are not processes, and all variables are global.
  std::vector<ProcessName> members(std::uint32_t, std::size_t) override { return {}; }
  ProcessView process(const ProcessName&) override { return {}; }
  std::vector<Variable> variables(const ProcessName&, std::size_t) override { return {}; }

  std::vector<Variable> globals() override {
    std::vector<Row> rows = table("variables");
    grid_ = {numberIn(rows[0], 0), numberIn(rows[0], 1)};
    std::vector<Variable> found{
        whole(std::string(activity), fmt::format("{} of {} active", rows[0].at(2), elements()))};
    for (const Row& row : std::span(rows).subspan(1)) {
      found.push_back(whole(row.at(0), row.at(1) == row.at(2)
                                           ? fmt::format("all {}", row[1])
                                           : fmt::format("from {} to {}", row[1], row[2])));
    }
    return found;
  }

  std::vector<Variable> parts(ValueId value, std::uint64_t first, std::size_t most) override {
    std::vector<Variable> found;
    for (std::uint64_t part = first; part < elements() && found.size() < most; ++part) {
      found.push_back(element(value, {part / grid_[1], part % grid_[1]}));
    }
    return found;
  }

  void set(ValueId value, const std::string& literal) override {
    const auto& [name, element] = targets_.at(value);
    if (name == activity) {
      throw Refusal("Only the program changes which elements are active.");
    }
    link_.command(fmt::format("set {} {}\n{}", name, element, literal));
  }

  std::vector<double> sample(ValueId value, const std::vector<Range>& ranges) override {
    const auto [rows, columns] = std::pair(ranges.at(0), ranges.at(1));
    const std::string bytes = link_.command(
        fmt::format("sample {} {} {} {} {} {} {}", targets_.at(value).first, rows.first, rows.step,
                    rows.count, columns.first, columns.step, columns.count));
    std::vector<std::int32_t> values(bytes.size() / sizeof(std::int32_t));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return {values.begin(), values.end()};
  }

  Variable element(ValueId value, const std::vector<std::uint64_t>& index) override {
    const std::string name = targets_.at(value).first;
    const double number = sample(value, {{.first = index.at(0)}, {.first = index.at(1)}}).at(0);
    return {.id = idOf(name, std::to_string(index[0] * grid_[1] + index[1])),
            .name = fmt::format("[{}]", fmt::join(index, ", ")),
            .text = fmt::format("{:.0f}", number),
            .settable = name != activity};
  }

  Profile profile() override {
    Profile profile;
    for (const Row& row : table("counts")) {
      profile.counts.push_back({placeIn(row, 0), row.at(2), numberIn(row, 3), numberIn(row, 4)});
    }
    return profile;
  }

 private:
  /// A variable, and the number of one of its elements or nothing.
  using Target = std::pair<std::string, std::string>;

  std::vector<Row> table(const std::string& command) { return parseTable(link_.command(command)); }
  std::uint64_t elements() const { return grid_.at(0) * grid_.at(1); }

  Place placeIn(const Row& row, std::size_t field) const {
    return {options_.program(), static_cast<std::uint32_t>(numberIn(row, field)),
            static_cast<std::uint32_t>(numberIn(row, field + 1))};
  }

  std::vector<std::uint32_t> linesOf(const std::string& command) {
    std::set<std::uint32_t> lines;
    for (const Row& row : table(command)) {
      lines.insert(placeIn(row, 0).line);
    }
    return {lines.begin(), lines.end()};
  }

  ValueId idOf(const std::string& name, const std::string& element) {
    const auto [entry, isNew] = ids_.try_emplace({name, element}, targets_.size());
    if (isNew) {
      targets_.push_back(entry->first);
    }
    return entry->second;
  }

  Variable whole(const std::string& name, std::string text) {
    return {.id = idOf(name, ""),
            .name = name,
            .text = std::move(text),
            .parts = elements(),
            .settable = name != activity,
            .shape = grid_,
            .element = name == activity ? Variable::Element::Bool : Variable::Element::Integer};
  }

  void hear(std::string_view news) {
    using Cause = State::Cause;
    static const std::map<std::string, Cause> causes{{"start", Cause::Start},
                                                     {"breakpoint", Cause::Breakpoint},
                                                     {"step", Cause::Step},
                                                     {"break", Cause::Break},
                                                     {"fault", Cause::Exception}};
    const std::size_t end = news.find('\n') + 1;
    const Row row = parseTable(news.substr(0, end)).at(0);
    const std::string& cause = row.at(4);
    State next{.kind = cause == "running" ? State::Kind::Running
                       : cause == "end"   ? State::Kind::Ended
                                          : State::Kind::Stopped,
               .serial = state_.serial + 1,
               .cause = causes.contains(cause) ? causes.at(cause) : Cause::Step,
               .place = placeIn(row, 0),
               .text = row.at(5),
               .whyNotBack = numberIn(row, 6) == 0 ? "This is the first step." : "",
               .steps = numberIn(row, 6),
               .rule = row.at(7),
               .ruleAt = placeIn(row, 2),
               .remaining = std::string(news.substr(end))};
    {
      const std::scoped_lock lock(mutex_);
      state_ = next;
    }
    listener_.changed(next);
  }

  const Options& options_;
  Listener listener_;
  LLink link_{[this](std::string_view news) { hear(news); }};
  std::mutex mutex_;
  State state_;

  // Only for the one thread that asks.
  std::vector<std::uint64_t> grid_;
  std::vector<Target> targets_;
  std::map<Target, ValueId> ids_;
};

}  // namespace

std::unique_ptr<Debugger> makeLDebugger(const Options& options, Listener listener) {
  return std::make_unique<LDebugger>(options, std::move(listener));
}

}  // namespace paraml::host::debug

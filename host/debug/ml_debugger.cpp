// The debugger of ML programs: its states, and the calls that each allows.
#include <fmt/core.h>

#include "host/debug/breakpoints.hpp"
#include "host/debug/calls.hpp"
#include "host/debug/history.hpp"
#include "host/debug/values.hpp"

namespace paraml::host::debug {
namespace {

using Cause = State::Cause;

class MlDebugger final : public Debugger, private Target::Controller {
 public:
  MlDebugger(const Options& options, Listener listener)
      : options_(options), sources_(host::sourcesOf(options)), listener_(std::move(listener)) {}

  int run() override {
    try {
      while (!calls_.isClosed()) {
        runOnce();
      }
    } catch (...) {
      calls_.close();
      throw;
    }
    const State last = state();
    return last.kind == State::Kind::Ended ? last.status : 0;
  }

  void quit() override { calls_.close(); }

  State state() override {
    const std::scoped_lock lock(mutex_);
    return state_;
  }

  std::vector<SourceText> sources() override {
    return calls_.make([&] { return sourcesOf(*target_); });
  }

  std::vector<std::uint32_t> setBreakpoints(const std::string& file,
                                            const std::vector<std::uint32_t>& lines) override {
    return calls_.make([&] {
      std::vector<std::uint32_t> settled = breakpoints_.set(*target_, file, lines);
      noteCode();
      return settled;
    });
  }

  void stopAtFailures(bool stops) override {
    calls_.make([&] {
      stopsAtFailures_ = stops;
      noteCode();
    });
  }

  void interrupt() override {
    calls_.make([&] { interrupted_ = !stop_; });
  }

  void restart() override {
    calls_.make([&] {
      history_.restart();
      rewinds_ = true;
      publish({});
    });
  }

  void resume(Motion motion, const ProcessName& process) override {
    whileStopped([&](Stop& stop) {
      const State now = state();
      const ProcessAddress address = stop.scene.find(motion == Motion::Run ? "" : process);
      if (motion == Motion::Back || motion == Motion::BackRepeating) {
        requireWayBack(now, motion);
        history_.goBack(address.id);
        rewinds_ = true;
      } else if (now.kind == State::Kind::Ended) {
        throw Refusal("the program has ended");
      } else if (motion != Motion::Run) {
        step_ = {motion, address.node, address.id};
      }
      resumes_ = true;
      publish({});
    });
  }

  Activities activities() override {
    return whileStopped([&](Stop& stop) { return stop.scene.activities(); });
  }

  std::vector<ProcessName> members(std::uint32_t activity, std::size_t most) override {
    return whileStopped([&](Stop& stop) { return stop.scene.members(activity, most); });
  }

  ProcessView process(const ProcessName& name) override {
    return whileStopped([&](Stop& stop) {
      const ProcessAddress address = stop.scene.find(name);
      const auto answer = target_->ask(address.node, protocol::Examine{address.id});
      ProcessView view = stop.scene.viewOf(address, answer);
      stop.values.addMail(address, answer, view);
      return view;
    });
  }

  std::vector<Variable> variables(const ProcessName& name, std::size_t frame) override {
    return whileStopped(
        [&](Stop& stop) { return stop.values.variables(stop.scene.find(name), frame); });
  }

  std::vector<Variable> globals() override {
    return whileStopped([&](Stop& stop) { return stop.values.globals(); });
  }

  std::vector<Variable> parts(ValueId value, std::uint64_t first, std::size_t most) override {
    return whileStopped([&](Stop& stop) { return stop.values.parts(value, first, most); });
  }

  void set(ValueId value, const std::string& literal) override {
    whileStopped([&](Stop& stop) {
      stop.values.set(value, literal);
      history_.noteChange();
      publish(state());
    });
  }

  std::vector<double> sample(ValueId value, const std::vector<Range>& ranges) override {
    return whileStopped([&](Stop& stop) { return stop.values.sample(value, ranges); });
  }

  Variable element(ValueId value, const std::vector<std::uint64_t>& index) override {
    return whileStopped([&](Stop& stop) { return stop.values.element(value, index); });
  }

  Profile profile() override {
    return whileStopped([&](Stop& stop) { return stop.scene.profile(); });
  }

 private:
  struct Stop {
    explicit Stop(Target& target) : scene(target), values(target) {}

    Scene scene;
    Values values;
  };

  template <class Work>
  std::invoke_result_t<Work, Stop&> whileStopped(Work work) {
    return calls_.make([&] {
      if (!stop_) {
        throw Refusal("the program is running");
      }
      try {
        return work(*stop_);
      } catch (const History::Rewind&) {
        throw Refusal("the debugger has ended");
      }
    });
  }

  static void requireWayBack(const State& state, Motion motion) {
    if (!state.whyNotBack.empty()) {
      throw Refusal(state.whyNotBack);
    }
    if (motion == Motion::Back && !state.backRepeats.empty()) {
      throw Refusal(fmt::format("the program {}, and would do so again", state.backRepeats));
    }
  }

  void runOnce() {
    rewinds_ = false;
    Target& target = target_.emplace(options_, static_cast<Target::Controller&>(*this));
    target.console().setFilter([this](auto author, auto stream, std::string_view text) {
      text = history_.unseen(author, stream, text);
      if (!text.empty() && listener_.printed) {
        listener_.printed(stream == Console::Stream::Error, text);
      }
      return text;
    });
    starts_ = !history_.begin(target);
    if (starts_) {
      const ProcessAddress main = Scene(target).main();
      target.agent().resume(protocol::Step{Motion::In, main.node, main.id});
    }
    try {
      const int status = target.run(sources_);
      history_.noteStop(target, {});
      stop_.emplace(target);
      serveStop({.kind = State::Kind::Ended,
                 .process = stop_->scene.nameOf(stop_->scene.main()),
                 .text = fmt::format("exit status {}", status),
                 .status = status});
    } catch (const History::Rewind&) {
      stop_.reset();
    }
    target_.reset();
  }

  void publish(State state) {
    if (state.kind != State::Kind::Running) {
      state.whyNotBack.clear();
      state.backRepeats.clear();
      history_.judge(*target_, state);
    }
    {
      const std::scoped_lock lock(mutex_);
      state.serial = state_.serial + 1;
      state_ = state;
    }
    if (listener_.changed) {
      listener_.changed(state);
    }
  }

  /// Answers calls until one moves the program.
  void serveStop(State state) {
    interrupted_ = false;
    resumes_ = false;
    publish(std::move(state));
    while (!resumes_) {
      if (!calls_.serve()) {
        heedQuit();
        target_->idle();
      }
      heedQuit();
    }
    stop_.reset();
  }

  std::optional<protocol::Step> stopped(const protocol::Hit& hit) override {
    history_.noteStop(*target_, hit);
    auto& [scene, values] = stop_.emplace(*target_);
    State state{.kind = State::Kind::Stopped,
                .cause = std::exchange(starts_, false) && hit.cause == Cause::Step ? Cause::Start
                                                                                   : hit.cause};
    try {
      const ProcessAddress address =
          hit.process != 0 ? ProcessAddress{hit.node, hit.process} : scene.mostActive();
      const ProcessView view =
          scene.viewOf(address, target_->ask(address.node, protocol::Examine{address.id}));
      state.process = view.name;
      state.place = view.stack.empty() ? Place() : view.stack.front().place;
      if (hit.cause == Cause::Exception) {
        state.text = values.exceptionText(hit.node, hit.exception);
      }
    } catch (const Refusal& refusal) {
      state.process = scene.nameOf(scene.main());
      state.text = refusal.what();
    }
    if (hit.cause == Cause::Deadlock) {
      state.text = target_->host().deadlock().text();
    } else if (hit.cause == Cause::Step && hit.process == 0) {
      state.text = "the process has ended";
    }
    serveStop(std::move(state));
    return std::exchange(step_, std::nullopt);
  }

  void attend() override {
    do {
      heedQuit();
    } while (calls_.serve());
    if (interrupted_) {
      target_->stop({Cause::Break, target_->host().self()});
    }
  }

  int doorbell() override { return calls_.doorbell(); }

  void heedQuit() override {
    if (calls_.isClosed() || rewinds_) {
      throw History::Rewind();
    }
  }

  void noteCode() override { target_->obey({breakpoints_.marks(*target_), stopsAtFailures_}); }

  const Options options_;
  const std::vector<front::Source> sources_;
  const Listener listener_;
  Calls calls_;
  std::mutex mutex_;
  State state_;

  // Only for the program's thread.
  Breakpoints breakpoints_;
  bool stopsAtFailures_ = true;
  History history_;
  std::optional<Target> target_;
  std::optional<Stop> stop_;
  std::optional<protocol::Step> step_;
  bool starts_ = false;  ///< The first stop of a run is yet to come
  bool interrupted_ = false;
  bool resumes_ = false;
  bool rewinds_ = false;
};

}  // namespace

std::unique_ptr<Debugger> makeMlDebugger(const Options& options, Listener listener) {
  return std::make_unique<MlDebugger>(options, std::move(listener));
}

}  // namespace paraml::host::debug

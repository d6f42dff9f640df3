// The launcher's OS processes, whose output is shown as it comes.
#pragma once

#include <deque>

#include "host/cluster/launcher.hpp"
#include "host/console.hpp"
#include "host/descriptor.hpp"

namespace paraml::host {

class Launches {
 public:
  struct Failure {
    std::string machine;  ///< Empty if it is not known
    std::string reason;   ///< Empty if the output tells it
  };

  explicit Launches(Console& console);
  /// The agents should have been dismissed. What does not then end by itself is killed.
  ~Launches();

  void start(Launch launch, const std::string& invitation);

  /// Readable when there is output.
  int descriptor() const { return anyOutput_.get(); }
  void showOutput();

  /// Only for the start, during which no launch should end and no agent fail.
  std::optional<Failure> findFailure();

  /// From now on the output is the cells' own, and not the launcher's.
  void noteStarted();
  /// The machine is lost, so its launch may never end by itself.
  void abandon(const std::string& machine);

 private:
  struct Process {
    Launch launch;
    pid_t pid = 0;  ///< 0 once it has been waited for
    int status = 0;

    bool hasEnded();
    void signal(int number);
  };

  struct Pipe {
    Descriptor end;
    const Process* process = nullptr;
    Console::Stream stream{};
    std::string text;  ///< An unfinished line
  };

  /// Gives the end to write to.
  Descriptor addPipe(const Process& process, Console::Stream stream);
  void read(Pipe& pipe);
  void show(const Pipe& pipe, std::string_view line);
  bool awaitEnds(cellrt::Time limit);

  Console& console_;
  Descriptor anyOutput_;
  std::deque<Process> processes_;
  std::deque<Pipe> pipes_;
  std::optional<Failure> failure_;
  enum class Stage : std::uint8_t { Starting, Running, Killing } stage_ = Stage::Starting;
  cellrt::Time grace_{};
};

}  // namespace paraml::host

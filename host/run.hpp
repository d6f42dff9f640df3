// A session on the network that the options ask for, and the record of what it did.
#pragma once

#include <memory>
#include <optional>

#include "cellrt/simulator/simulator.hpp"
#include "host/cells/real_cells.hpp"
#include "host/descriptor.hpp"
#include "host/report/run_record.hpp"
#include "host/session.hpp"

namespace paraml::host {

/// A file that is opened before a run, so that a long one is not lost to a mistake in its name.
/// Unless it is written, it is left as it was.
class OutputFile {
 public:
  /// With an empty name, there is none.
  explicit OutputFile(const std::string& name);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  bool wanted() const { return file_.get() >= 0; }
  void write(std::string_view text);

 private:
  std::string doing_;
  Descriptor file_;
  std::string placeholder_;  ///< Its name, while it is an empty file that was not there before
};

RunRecord::Simulation describeSimulation(const Options& options);

class Run {
 public:
  /// Only a REPL has `signals`.
  explicit Run(const Options& options, Signals* signals = nullptr, Onlooker* onlooker = nullptr);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  Console& console() { return console_; }
  Session& session() { return *session_; }
  /// Null if the cells are real.
  cellrt::Simulator* simulator() { return simulator_ ? &*simulator_ : nullptr; }

  /// Runs a program, and gives what `finish` does.
  int runFiles(std::span<const front::Source> sources);

  /// As Session::finish, and then shows the run in the ways that the options ask for.
  int finish(int status);

  /// From the start to the end of the main program.
  cellrt::Time elapsed() const { return elapsed_; }

 private:
  RunRecord record();

  Options options_;
  OutputFile trace_;
  OutputFile report_;
  Console console_;
  std::optional<RealCells> realCells_;
  std::optional<cellrt::Simulator> simulator_;
  std::optional<Session> session_;
  cellrt::Time elapsed_{};
};

/// Throws if one cannot be read.
std::vector<front::Source> sourcesOf(const Options& options);

}  // namespace paraml::host

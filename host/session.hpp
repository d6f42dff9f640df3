// One run of a program, or of the REPL: the compiler and the host's node.
#pragma once

#include "cellrt/cell.hpp"
#include "host/bindings.hpp"
#include "host/console.hpp"
#include "host/options.hpp"
#include "host/signals.hpp"
#include "host/using.hpp"
#include "lang/front/frontend.hpp"

namespace paraml::host {

class Onlooker;

namespace debug {
class LLink;
}

class Session final : public cellrt::Supervisor, private front::Client {
 public:
  /// Only a REPL has `signals`.
  Session(const Options& options, Console& console, cellrt::Network& network,
          Signals* signals = nullptr, Onlooker* onlooker = nullptr);
  /// Writes out what has been printed, however the run ends.
  ~Session();

  /// Compiles sources and runs them in the main process, and reports their errors. If they have
  /// any, or do not run to their end, this gives false and later inputs see nothing of them.
  bool evaluate(std::span<const front::Source> sources);

  /// The same for one input of a REPL, whose finished phrases are kept. Ctrl-C cancels the one that
  /// is running, and all the processes that it started; then this gives false.
  bool evaluateInput(const front::Source& source);

  /// Serves the processes until `done` holds, one of them calls for the end, or Ctrl-C is pressed.
  /// `done` is asked again whenever `input` is readable.
  void await(const std::function<bool()>& done, std::optional<int> input = std::nullopt);

  void report(const front::Diagnostic& diagnostic) override;

  bool exitRequested() { return cell_.ending().request().has_value(); }

  /// Ends the program, and gives its exit status: `status`, unless it has called for another.
  int finish(int status);

  interp::Machine& machine() { return machine_; }
  cellrt::Cell& node() { return cell_; }
  front::Frontend& frontend() { return frontend_; }
  Bindings& bindings() { return bindings_; }
  Using& usingFile() { return using_; }

  debug::LLink* lLink = nullptr;  ///< While a program in L is being debugged

 private:
  void writeMain(interp::StandardStream stream, std::string_view text) override;
  void writeLines(interp::StandardStream stream, std::string_view text) override;
  void showStatus(std::string_view text) override { console_.showStatus(text); }
  void flush(bool everything) override;
  std::string describeRaise(gc::Value exception, const std::string& origin) override;

  bool run(const front::Input& input) override;
  std::string workingFolder() override { return cell_.main().workingFolder(); }

  bool interrupted() const { return signals_ != nullptr && signals_->interrupted(); }
  bool execute(lang::CompiledInput& compiled);
  void loadWanted();
  void serveUntil(const std::function<bool()>& done, std::optional<int> input = std::nullopt);

  const Options& options_;
  const bool interactive_;
  Console& console_;
  Signals* signals_;
  Onlooker* onlooker_;
  bool aborted_ = false;  ///< The input at hand was stopped in mid-run
  front::Frontend frontend_;
  lang::Compiler compiler_;
  interp::Machine machine_;
  Bindings bindings_;
  Using using_;
  cellrt::Cell cell_;
};

}  // namespace paraml::host

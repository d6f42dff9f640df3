// The end of the program. Exit actions run where they were registered: first the host's, and then,
// once a cell has cancelled its processes, that cell's.
#pragma once

#include <set>

#include "cellrt/frames.hpp"
#include "cellrt/process.hpp"

namespace paraml::cellrt {

class Ending {
 public:
  explicit Ending(Cell& cell) : cell_(cell) {}

  void addAction(gc::Value action);

  /// A process calls for the end. That ends whatever the host's main process is running.
  void exit(Process& process, int status, bool runActions);

  /// On the host, in a deadlock while it `awaitsCells`: has those that are stuck go on to their
  /// end.
  void abandonActions(const std::string& deadlock);

  bool begun() const { return stage_ != Stage::NotBegun; }
  bool awaitsCells() const { return !runningCells_.empty(); }
  void lose(NodeId cell) { runningCells_.erase(cell); }

  /// On the host, once done: whether the end of some file could not be written.
  bool lostOutput() const { return lostOutput_; }

  /// On the host: what was called for, if anything.
  const std::optional<frame::Exit>& request() const { return request_; }

  /// On the host, while the main process runs nothing: begins to end the program.
  void begin(bool runActions);

  /// Takes the ending as far as it can go now.
  void advance();

  /// Whether this node, and on the host every cell, has nothing more to do or say.
  bool done() const { return stage_ == Stage::Done; }

  /// `speak` is called just before a cell tells the host that it is done.
  void onLastWords(std::function<void()> speak) { lastWords_ = std::move(speak); }

  void receive(const frame::Exit& exit);
  void receive(const frame::Stop& stop);
  void receive(NodeId from, const frame::Stopped& stopped);

  /// On the host, once it is done: what each cell has recorded.
  std::map<NodeId, Recording>& recordings() { return recordings_; }

 private:
  enum class Stage : std::uint8_t { NotBegun, Actions, Cells, Done };

  void stopProcesses();
  void finishActions();

  Cell& cell_;
  Stage stage_ = Stage::NotBegun;
  bool lostOutput_ = false;
  bool runActions_ = true;
  std::vector<gc::Root> actions_;
  std::optional<frame::Exit> request_;
  std::set<NodeId> runningCells_;
  std::map<NodeId, Recording> recordings_;
  std::function<void()> lastWords_;
};

}  // namespace paraml::cellrt

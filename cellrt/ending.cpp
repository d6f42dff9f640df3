#include "cellrt/ending.hpp"

#include "cellrt/cell.hpp"
#include "interp/basis/primitives.hpp"

namespace paraml::cellrt {

void Ending::addAction(gc::Value action) {
  if (stage_ == Stage::NotBegun) {
    actions_.emplace_back(cell_.machine().heap(), action);
  }
}

void Ending::exit(Process& process, int status, bool runActions) {
  const frame::Exit exit{status, runActions};
  if (process.role != Process::Role::Main) {
    cell_.tell(cell_.shape().host(), exit);
    return;
  }
  request_ = exit;
  runActions_ = runActions_ && runActions;
  cell_.abortMain();
}

void Ending::abandonActions(const std::string& deadlock) {
  cell_.supervisor().writeLines(interp::StandardStream::Error, "paraml: " + deadlock + "\n");
  request_ = frame::Exit{1, false};
  for (const NodeId cell : runningCells_) {
    cell_.post().send(cell, frame::Stop{.runActions = false});
  }
}

void Ending::begin(bool runActions) {
  stage_ = Stage::Actions;
  runActions_ = runActions;
}

void Ending::advance() {
  if (stage_ == Stage::Actions && cell_.mainDepth() == 0) {
    if (runActions_ && !actions_.empty()) {
      cell_.startMain(actions_.back().get());
      actions_.pop_back();
    } else {
      finishActions();
    }
  }
  if (stage_ == Stage::Cells && runningCells_.empty()) {
    stage_ = Stage::Done;
  }
}

void Ending::receive(const frame::Exit& exit) {
  if (stage_ == Stage::NotBegun && !request_) {
    request_ = exit;
    cell_.abortMain();
  }
}

void Ending::receive(const frame::Stop& stop) {
  cell_.abortMain();
  stopProcesses();
  begin(stop.runActions);
}

void Ending::receive(NodeId from, const frame::Stopped& stopped) {
  runningCells_.erase(from);
  lostOutput_ = lostOutput_ || stopped.lostOutput;
  if (!stopped.recording.empty()) {
    recordings_[from] = decodeRecording(stopped.recording);
  }
}

void Ending::stopProcesses() {
  cell_.processes().cancelAll();
  for (Name* name : cell_.names().all(NameKind::Process)) {
    if (name->home() == cell_.self()) {
      cell_.processes().reportIfUnasked(static_cast<ProcessName&>(*name));
    }
  }
}

void Ending::finishActions() {
  lostOutput_ = !interp::flushOpenFiles();
  stage_ = Stage::Cells;
  if (!cell_.isHost()) {
    if (lastWords_) {
      lastWords_();
    }
    Recorder* recorder = cell_.meter().recorder();
    const std::string recording = recorder != nullptr ? encode(recorder->take()) : "";
    cell_.post().send(cell_.shape().host(),
                      frame::Stopped{.recording = recording, .lostOutput = lostOutput_});
    return;
  }
  stopProcesses();
  const std::vector<NodeId> cells = cell_.roster().aliveCells();
  if (cell_.post().used() && !cells.empty()) {
    runningCells_.insert(cells.begin(), cells.end());
    cell_.post().sendAll({Way::Kind::Broadcast}, cells, frame::Stop{.runActions = runActions_});
  }
}

}  // namespace paraml::cellrt

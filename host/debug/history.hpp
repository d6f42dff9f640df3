// Going back, by running a simulation again. A moment is the number of statements that all
// processes together have reached, which is the same in every run.
#pragma once

#include <array>

#include "host/debug/target.hpp"

namespace paraml::host::debug {

class History {
 public:
  /// Thrown through the program, to end a run that is to begin again.
  struct Rewind : std::exception {};

  /// For the run that starts now. False if that is no replay.
  bool begin(Target& target);
  /// The next run is a fresh one.
  void restart();
  /// The next run or two lead to the statement before a stop, of that process if it has one.
  void goBack(cellrt::Id process);

  void noteStop(Target& target, const protocol::Hit& hit);
  void noteChange() { changed_ = true; }
  /// Fills in what a state says about going back.
  void judge(Target& target, State& state) const;

  /// Gives the part of some output that no earlier run has shown.
  std::string_view unseen(Console::Author author, Console::Stream stream, std::string_view text);

 private:
  bool reach(cellrt::Id process);
  void aim();

  using ByteCounts = std::array<std::array<std::uint64_t, 2>, 3>;

  std::uint64_t previous_ = 0;  ///< The latest moment before the stop at hand
  bool changed_ = false;        ///< The user has set a value in this run

  std::optional<cellrt::Id> sought_;      ///< A first replay finds its last moment
  std::optional<std::uint64_t> aimedAt_;  ///< And a second stops there
  /// Of a replay: how far it has come, and each process's last moment so far.
  std::uint64_t moment_ = 0;
  std::unordered_map<cellrt::Id, std::uint64_t> lastMoments_;

  ByteCounts written_{};
  ByteCounts shown_{};
};

}  // namespace paraml::host::debug

#pragma once

#include "cellrt/network.hpp"
#include "interp/inspector.hpp"
#include "lang/front/marks.hpp"

namespace paraml::host {

/// What a debugger is to the run that it watches. It outlives that.
class Onlooker {
 public:
  /// Gives the network that the host is to use in place of its own.
  virtual cellrt::Network& interpose(cellrt::Network& network) = 0;
  /// Real cells have started, and wait for the debugger's word.
  virtual void greetCells() = 0;

  virtual interp::Inspector& inspector() = 0;
  virtual void addPrimitives(interp::PrimitiveTable& table) = 0;
  virtual front::Marks& marks() = 0;
  /// More code is about to run.
  virtual void noteCode() = 0;

 protected:
  ~Onlooker() = default;
};

}  // namespace paraml::host

// Math.pow, which kernels have too.
#pragma once

#include <cmath>
#include <limits>

namespace paraml::interp::basis {

/// C gives 1 for these powers of 1 and -1, where the Basis gives NaN.
inline double power(double x, double y) {
  if (!std::isfinite(y) && std::abs(x) == 1) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  return std::pow(x, y);
}

}  // namespace paraml::interp::basis

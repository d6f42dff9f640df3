// eigen MESH ITERATIONS: Eigen's conjugate gradient on the matrix that solve.sml assembles from a
// file of mesh.sml, whose row-by-row order of nodes suits it best. Prints the seconds of one
// iteration, with the whole matrix or half of it, whichever is quicker. With 0 iterations it runs
// to the tolerance instead, and prints the seconds and the iterations that it took.
#include <Eigen/Sparse>
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <fstream>
#include <iostream>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

namespace {

using Matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using Point = Eigen::Vector2d;

struct System {
  Matrix matrix;
  Eigen::VectorXd loads;
};

int countAfter(std::istream& file, const std::string& heading) {
  for (std::string word; file >> word && word != heading;) {
  }
  int count = 0;
  file >> count;
  return count;
}

double source(const Point& point) {
  using std::numbers::pi;
  return 2 * pi * pi * std::sin(pi * point.x()) * std::sin(pi * point.y());
}

System assemble(std::istream& file) {
  std::vector<Point> points(countAfter(file, "$Nodes"));
  std::vector<int> unknownOf;
  int unknowns = 0;
  double ignored = 0;
  for (Point& point : points) {
    file >> ignored >> point.x() >> point.y() >> ignored;
    unknownOf.push_back(point.minCoeff() > 0 && point.maxCoeff() < 1 ? unknowns++ : -1);
  }

  System system{Matrix(unknowns, unknowns), Eigen::VectorXd::Zero(unknowns)};
  std::vector<Eigen::Triplet<double>> entries;
  for (int left = countAfter(file, "$Elements"); left > 0; --left) {
    int type = 0;
    std::array<int, 3> tags{};
    file >> ignored >> type >> ignored >> ignored >> ignored >> tags[0] >> tags[1];
    if (type != 2) {
      continue;
    }
    file >> tags[2];
    const auto corner = [&](int i) { return points[tags[i % 3] - 1]; };
    const auto opposite = [&](int i) { return Point(corner(i + 2) - corner(i + 1)); };
    const double area =
        std::abs(opposite(0).x() * opposite(1).y() - opposite(0).y() * opposite(1).x()) / 2;
    for (int i = 0; i < 3; ++i) {
      const int row = unknownOf[tags[i] - 1];
      if (row < 0) {
        continue;
      }
      system.loads[row] += source(corner(i)) * area / 3;
      for (int j = 0; j < 3; ++j) {
        if (const int column = unknownOf[tags[j] - 1]; column >= 0) {
          entries.emplace_back(row, column, opposite(i).dot(opposite(j)) / (4 * area));
        }
      }
    }
  }
  system.matrix.setFromTriplets(entries.begin(), entries.end());
  return system;
}

/// The seconds and the iterations.
template <int Stored>
std::pair<double, double> solve(const Matrix& matrix, const Eigen::VectorXd& loads, int limit) {
  Eigen::ConjugateGradient<Matrix, Stored> solver(matrix);
  solver.setTolerance(1e-10);
  solver.setMaxIterations(limit > 0 ? limit : matrix.rows());
  const auto began = std::chrono::steady_clock::now();
  const Eigen::VectorXd solution = solver.solve(loads);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
  return {taken.count(), static_cast<double>(solver.iterations())};
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) {
    std::cerr << "usage: eigen MESH ITERATIONS\n";
    return 2;
  }
  std::ifstream file(arguments[1]);
  const auto [matrix, loads] = assemble(file);
  const int limit = std::stoi(arguments[2]);
  const auto [whole, iterations] = solve < Eigen::Lower | Eigen::Upper > (matrix, loads, limit);
  if (limit == 0) {
    std::cout << whole << ' ' << iterations << '\n';
    return 0;
  }
  const Matrix lower = matrix.triangularView<Eigen::Lower>();
  std::cout << std::min(whole, solve<Eigen::Lower>(lower, loads, limit).first) / iterations << '\n';
}

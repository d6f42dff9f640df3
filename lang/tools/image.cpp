// paraml-image IMAGE CODE LIST...
//
// Elaborates the files that the lists name, in order, and writes the library's image and its
// compiled code. A list has one path a line, relative to its own folder, and may have blank lines
// and `#` comments.
// Each list is a part of the library, and gives that its name.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <span>
#include <sstream>
#include <stdexcept>

#include "lang/ahead/writer.hpp"
#include "lang/front/frontend.hpp"
#include "lang/front/state.hpp"
#include "lang/support/deep_stack.hpp"
#include "lang/support/files.hpp"

namespace {

using paraml::front::LibraryPart;

LibraryPart readPart(const std::filesystem::path& list) {
  LibraryPart part{list.stem(), {}};
  std::istringstream lines(paraml::readSource(list));
  for (std::string line; std::getline(lines, line);) {
    std::string name;
    if (std::istringstream(line) >> name && !name.starts_with('#')) {
      part.sources.push_back({name, paraml::readSource(list.parent_path() / name)});
    }
  }
  return part;
}

void write(const char* path, const std::string& bytes) {
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush)) {
    throw std::runtime_error(std::string("cannot write ") + path);
  }
}

std::string compile(const std::string& image) {
  std::string code;
  paraml::onDeepStack([&] {
    paraml::front::Frontend frontend(image);
    code = paraml::ahead::compileLibrary(frontend, frontend.state().library.value().variables());
  });
  return code;
}

bool writeLibrary(const char* imagePath, const char* codePath, std::span<char* const> lists) {
  std::vector<LibraryPart> parts;
  std::ranges::transform(lists, std::back_inserter(parts), readPart);
  std::vector<paraml::front::Diagnostic> diagnostics;
  std::optional<std::string> image;
  paraml::onDeepStack([&] { image = paraml::front::Frontend::buildImage(parts, diagnostics); });
  for (const auto& diagnostic : diagnostics) {
    std::cerr << render(diagnostic);
  }
  if (image) {
    write(codePath, compile(*image));
    write(imagePath, *image);
  }
  return image.has_value();
}

}  // namespace

int main(int argc, char** argv) {
  const std::span<char* const> arguments(argv, argc);
  if (arguments.size() < 3) {
    std::cerr << "usage: paraml-image IMAGE CODE LIST...\n";
    return 2;
  }
  try {
    return writeLibrary(arguments[1], arguments[2], arguments.subspan(3)) ? 0 : 1;
  } catch (const std::exception& failure) {
    std::cerr << "paraml-image: " << failure.what() << "\n";
    return 1;
  }
}

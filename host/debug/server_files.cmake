# A script that writes OUTPUT, the C++ file that holds FILES, whose names start from FOLDER.
set(entries "")
foreach(name ${FILES})
  file(READ ${FOLDER}/${name} text)
  string(APPEND entries "      {\"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"host/debug/server_files.hpp\"

namespace paraml::host::debug {

std::span<const PageFile> pageFiles() {
  static constexpr PageFile files[]{
${entries}  };
  return files;
}

}  // namespace paraml::host::debug
")

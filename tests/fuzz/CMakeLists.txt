# Each is always compiled, so that it keeps up; it is linked only where the flags ask for libFuzzer.
function(paraml_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 "" "" "" "SOURCES;LIBRARIES")
  add_library(fuzz_${name} OBJECT ${name}.cpp ${_SOURCES})
  target_link_libraries(fuzz_${name} PUBLIC ${_LIBRARIES})
  if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(fuzz-${name})
    target_link_libraries(fuzz-${name} PRIVATE fuzz_${name})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_compile_options(fuzz_${name} PRIVATE -O0)
  endif()
endfunction()

find_package(cereal REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_library(fuzz_samples STATIC samples.cpp)
target_link_libraries(fuzz_samples PUBLIC paraml_interp)

paraml_fuzzer(compiler LIBRARIES paraml_lang paraml_stdlib)
paraml_fuzzer(units SOURCES ../unit/interp/random_unit.cpp
              LIBRARIES fuzz_samples paraml_marshal cereal::cereal PkgConfig::xxhash)
paraml_fuzzer(values LIBRARIES fuzz_samples paraml_marshal)
paraml_fuzzer(frames LIBRARIES fuzz_samples paraml_cellrt)

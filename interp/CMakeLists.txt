pkg_check_modules(gmp REQUIRED IMPORTED_TARGET gmp)
find_library(METIS metis REQUIRED)
find_package(ZLIB REQUIRED)

# Of lang/, this layer uses only the code format, lang/code/.
paraml_library(paraml_interp)
target_link_libraries(paraml_interp PUBLIC paraml_gc paraml_lang PRIVATE PkgConfig::gmp ${METIS}
                      ZLIB::ZLIB)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  find_package(asmjit REQUIRED)
  target_link_libraries(paraml_interp PRIVATE asmjit::asmjit)
  set_source_files_properties(machine.cpp kernel/machine_code.cpp
                              PROPERTIES COMPILE_DEFINITIONS PARAML_NATIVE_ENGINE)
else()
  get_target_property(sources paraml_interp SOURCES)
  list(FILTER sources EXCLUDE REGEX "/interp/(native|kernel/x86)/[^/]*$")
  set_target_properties(paraml_interp PROPERTIES SOURCES "${sources}")
endif()

# The interpreter's steps rely on tail calls in every build type, and read their code untyped.
set_source_files_properties(portable/handlers.cpp PROPERTIES COMPILE_OPTIONS
  "-O2;-foptimize-sibling-calls;-fno-strict-aliasing;-fno-math-errno;-fno-tree-vectorize")

# A kernel's plain loops are vectorised, round as its machine code does, and read memory untyped.
set_source_files_properties(kernel/operators.cpp kernel/evaluator.cpp kernel/tile.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-ffp-contract=off;-fno-strict-aliasing;-fno-math-errno;-fno-trapping-math")

# These loops are written for the vectoriser. Left to pair up scalars, it would slow the scans.
set_source_files_properties(
  basis/arrays/binary.cpp basis/arrays/folds.cpp basis/arrays/moves.cpp basis/arrays/tables.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-fno-tree-slp-vectorize")

find_package(Boost 1.81 REQUIRED)

paraml_library(paraml_marshal)
target_link_libraries(paraml_marshal PUBLIC paraml_interp Boost::headers)

# These loops are worth vector instructions.
set_source_files_properties(integers.cpp PROPERTIES COMPILE_OPTIONS -O3)

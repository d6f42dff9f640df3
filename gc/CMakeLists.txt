pkg_check_modules(boehm REQUIRED IMPORTED_TARGET bdw-gc)

paraml_library(paraml_gc)
target_link_libraries(paraml_gc PRIVATE PkgConfig::boehm)

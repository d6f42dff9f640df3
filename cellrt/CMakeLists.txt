find_package(Boost 1.81 REQUIRED)
find_package(cereal REQUIRED)
pkg_check_modules(zeromq REQUIRED IMPORTED_TARGET GLOBAL libzmq)

paraml_library(paraml_cellrt)
target_link_libraries(paraml_cellrt PUBLIC paraml_marshal paraml_interp Boost::headers
                      PRIVATE PkgConfig::zeromq cereal::cereal)

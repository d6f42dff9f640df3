find_package(Catch2 2 REQUIRED)

add_library(catch_main STATIC unit/main.cpp)
target_link_libraries(catch_main PUBLIC Catch2::Catch2)
target_compile_options(catch_main PRIVATE -O0)

# One Catch2 program for each layer, from unit/<layer>/.
foreach(layer lang gc interp marshal cellrt host)
  file(GLOB sources CONFIGURE_DEPENDS unit/${layer}/*.cpp)
  add_executable(test-${layer} ${sources})
  target_compile_options(test-${layer} PRIVATE -O0)
  target_link_libraries(test-${layer} PRIVATE paraml_${layer} catch_main)
  add_test(NAME unit/${layer} COMMAND test-${layer})
endforeach()

# One test for each folder of ML programs.
file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ml/*)
foreach(area ${areas})
  add_test(NAME ${area} COMMAND ./run-ml ${PROJECT_BINARY_DIR}/paraml ${area}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
set(parallel ml/parallel ml/farm ml/ranks ml/server ml/graphs ml/elements ml/forall ml/simd
             ml/cellular ml/collectives)
add_test(NAME zmq COMMAND ./run-ml ${PROJECT_BINARY_DIR}/paraml ${parallel} ml/faults
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(zmq PROPERTIES ENVIRONMENT MODES=zmq)
add_test(NAME seeds COMMAND ./run-ml ${PROJECT_BINARY_DIR}/paraml ${parallel} ml/chaos
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set(seeds 0 1 2 3 4 5 6 7 8 9 10 11)
list(TRANSFORM seeds PREPEND seed-)
list(JOIN seeds " " seeds)
set_tests_properties(seeds PROPERTIES ENVIRONMENT "MODES=${seeds}")
add_test(NAME examples COMMAND tests/run-ml ${PROJECT_BINARY_DIR}/paraml examples
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cli cli/*.sh)
list(TRANSFORM scripts REPLACE "[.]sh$" "")
list(REMOVE_ITEM scripts harness)
foreach(script ${scripts})
  add_test(NAME cli/${script}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli/${script}.sh ${PROJECT_BINARY_DIR}/paraml)
endforeach()

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/browser browser/*.test.js)
list(TRANSFORM pages REPLACE "[.]test[.]js$" "")
foreach(page ${pages})
  add_test(NAME browser/${page} COMMAND node ${page}.test.js ${PROJECT_BINARY_DIR}/paraml
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/browser)
endforeach()

add_test(NAME random-programs
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/random/compare ${PROJECT_BINARY_DIR}/paraml)

add_subdirectory(fuzz)

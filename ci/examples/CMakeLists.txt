# A karat suite under CTest, as four tests. KARAT_SUITE is the folder with karat.yaml.
cmake_minimum_required(VERSION 3.16)
project(kernels NONE)
enable_testing()

find_program(KARAT karat REQUIRED)
set(KARAT_SUITE "${CMAKE_CURRENT_SOURCE_DIR}" CACHE PATH "The folder with karat.yaml")

foreach(shard RANGE 1 4)
  add_test(NAME kernels-${shard}
    COMMAND "${KARAT}" run --shard ${shard}/4 -j1 --outputs "${CMAKE_BINARY_DIR}/failed-${shard}"
    WORKING_DIRECTORY "${KARAT_SUITE}")
endforeach()

cmake_minimum_required(VERSION 3.16)
project(FitExample LANGUAGES CXX)

find_package(Concord 1.0 REQUIRED)
add_executable(fit_example fit_example.cpp)
target_link_libraries(fit_example PRIVATE Concord::concord)

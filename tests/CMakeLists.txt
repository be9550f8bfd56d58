find_package(Catch2 REQUIRED)

# Unit and property tests, in folders that mirror src/.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(troth_tests ${test_sources})
troth_options(troth_tests)
target_compile_options(troth_tests PRIVATE -O0)
target_include_directories(troth_tests PRIVATE .)
target_link_libraries(troth_tests PRIVATE troth::troth Catch2::Catch2)
# Of two copies of a template the linker keeps the first, so the library's optimised ones go before the tests' own.
target_link_options(troth_tests PRIVATE LINKER:--whole-archive,$<TARGET_FILE:troth::troth>,--no-whole-archive)
target_precompile_headers(troth_tests PRIVATE ${TROTH_COMMON_HEADERS} support/catch.hpp)
set_property(SOURCE support/main.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
set_property(SOURCE support/paths.cpp PROPERTY COMPILE_DEFINITIONS TROTH_ROOT="${PROJECT_SOURCE_DIR}")
# In three parts, so that they share the cores.
add_test(NAME unit COMMAND troth_tests "~[random]")
add_test(NAME engines_agree COMMAND troth_tests "[random]~[agree]")
add_test(NAME commands_agree COMMAND troth_tests "[random][agree]")

# The built program as a user runs it: one pytest module for each command or workflow.
file(GLOB modules CONFIGURE_DEPENDS cli/test_*.py)
find_program(TROTH_PYTEST NAMES pytest-3 pytest REQUIRED)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  add_test(NAME ${name} COMMAND ${TROTH_PYTEST} -q -p no:cacheprovider ${module})
  set_property(TEST ${name} PROPERTY ENVIRONMENT TROTH=$<TARGET_FILE:troth> PYTHONDONTWRITEBYTECODE=1)
endforeach()

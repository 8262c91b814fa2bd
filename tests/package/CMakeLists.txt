# Installs this build, then builds and runs a small game against the installed package. Sanitized
# builds are left out, since a game would need their flags too.
if(CMAKE_BUILD_TYPE STREQUAL Release AND HITCHLESS_BUILD_COMMAND)
    set(prefix ${CMAKE_CURRENT_BINARY_DIR}/prefix)
    add_test(NAME Package.Installs
             COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
    add_test(NAME Package.HasTheCommand COMMAND ${prefix}/bin/hitchless --version)
    add_test(NAME Package.IsFoundByAGameWithoutExceptionsOrRtti
             COMMAND ${CMAKE_CTEST_COMMAND}
                     --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/game ${CMAKE_CURRENT_BINARY_DIR}/game
                     --build-generator ${CMAKE_GENERATOR}
                     --build-options -DCMAKE_PREFIX_PATH=${prefix}
                                     -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                     --test-command game)
    set_tests_properties(Package.Installs PROPERTIES FIXTURES_SETUP package LABELS package)
    set_tests_properties(Package.HasTheCommand Package.IsFoundByAGameWithoutExceptionsOrRtti
                         PROPERTIES FIXTURES_REQUIRED package LABELS package)
endif()

# Here it is only compiled, so that the warnings and the linter reach it.
add_library(package_game OBJECT game/main.cpp)
target_link_libraries(package_game PRIVATE hitchless::loaders)
hitchless_enable_warnings(package_game)

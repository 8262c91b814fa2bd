find_package(SQLite3 REQUIRED)

hitchless_add_tests(net_embedded LABEL net SOURCES embedded_test.cpp
                    LIBRARIES net_conformance SQLite::SQLite3)
target_compile_definitions(net_embedded_tests PRIVATE
    HITCHLESS_GOLDEN_DATABASE="${CMAKE_CURRENT_SOURCE_DIR}/version_1.sqlite")

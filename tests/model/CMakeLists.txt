# Relacy runs threads as fibers, which the sanitizers cannot follow.
find_path(Relacy_INCLUDE_DIR relacy/relacy.hpp)
if(NOT Relacy_INCLUDE_DIR OR NOT LINUX OR CMAKE_CXX_FLAGS MATCHES -fsanitize)
    message(STATUS "Skipping the queue's model check, which needs Relacy, Linux and no sanitizer")
    return()
endif()

hitchless_add_program(queue_model SOURCES queue_model.cpp)
target_compile_features(queue_model PRIVATE cxx_std_20)
target_include_directories(queue_model PRIVATE
    ${PROJECT_SOURCE_DIR}/core/include ${PROJECT_SOURCE_DIR}/core/src)
target_include_directories(queue_model SYSTEM PRIVATE ${Relacy_INCLUDE_DIR})
# Its fibers switch stacks with longjmp, which a fortified C library takes for damage.
target_compile_options(queue_model PRIVATE -O1 -U_FORTIFY_SOURCE)
add_test(NAME Queue.MemoryOrdersHoldInEveryInterleaving COMMAND queue_model)
set_tests_properties(Queue.MemoryOrdersHoldInEveryInterleaving PROPERTIES LABELS core)

find_package(benchmark REQUIRED)
add_custom_target(benchmarks)

# `./dev bench` runs the programs that this file names.
set(names_file ${CMAKE_CURRENT_BINARY_DIR}/names.txt)
file(WRITE ${names_file} "")

# hitchless_add_benchmark(<name> <libraries>...) builds bench_<name> from <name>.cpp.
function(hitchless_add_benchmark name)
    hitchless_add_program(bench_${name} SOURCES ${name}.cpp
                          LIBRARIES hitchless::core benchmark::benchmark ${ARGN})
    add_dependencies(benchmarks bench_${name})
    file(APPEND ${names_file} "${name}\n")
endfunction()

hitchless_add_benchmark(scripts)

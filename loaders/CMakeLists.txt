hitchless_add_module(loaders src/paths.cpp)
target_link_libraries(hitchless_loaders PUBLIC hitchless::core)

include(src/assets/sources.cmake)
include(src/image/sources.cmake)
include(src/sources/sources.cmake)

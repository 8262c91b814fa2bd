hitchless_add_module(loaders)
target_link_libraries(hitchless_loaders PUBLIC hitchless::core)

include(src/image/sources.cmake)

find_package(Freetype 2.10 REQUIRED)

target_sources(hitchless_loaders PRIVATE
    src/font/bake.cpp
    src/font/directory.cpp
    src/font/face.cpp
    src/font/font.cpp
    src/font/kerning.cpp
    src/font/packing.cpp
    src/font/pair_table.cpp)
target_link_libraries(hitchless_loaders PRIVATE
    Freetype::Freetype $<BUILD_INTERFACE:Utf8Cpp::Utf8Cpp>)

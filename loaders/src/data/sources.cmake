hitchless_find_headers(Utf8Cpp utf8.h utf8cpp)

target_sources(hitchless_loaders PRIVATE src/data/json_text.cpp src/data/text.cpp)
target_link_libraries(hitchless_loaders PRIVATE $<BUILD_INTERFACE:Utf8Cpp::Utf8Cpp>)

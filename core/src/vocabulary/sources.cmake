target_sources(hitchless_core PRIVATE
    src/vocabulary/asio.cpp
    src/vocabulary/errors.cpp
    src/vocabulary/inspector.cpp
    src/vocabulary/interval.cpp
    src/vocabulary/permits.cpp
    src/vocabulary/std_future.cpp
    src/vocabulary/tween.cpp)

# Asio 1.22 does not detect the standard coroutines of newer Clangs. Public, so that a game sees the
# same Asio whichever header it includes first.
target_compile_definitions(hitchless_core PUBLIC
    "$<$<CXX_COMPILER_ID:Clang,AppleClang>:ASIO_HAS_CO_AWAIT=1;ASIO_HAS_STD_COROUTINE=1>")

find_package(LibOgg REQUIRED)
find_package(LibVorbis REQUIRED)

target_sources(hitchless_loaders PRIVATE
    src/sound/music.cpp
    src/sound/playback.cpp
    src/sound/recording.cpp
    src/sound/sound.cpp
    src/sound/vorbis/headers.cpp
    src/sound/vorbis/ogg.cpp
    src/sound/vorbis/vorbis.cpp
    src/sound/wav/adpcm.cpp
    src/sound/wav/pcm.cpp
    src/sound/wav/wav.cpp)
target_link_libraries(hitchless_loaders PRIVATE LibVorbis::LibVorbis LibOgg::LibOgg)

add_subdirectory(assets)
add_subdirectory(image)
add_subdirectory(pack)
add_subdirectory(zip)

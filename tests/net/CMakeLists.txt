add_subdirectory(support)
include(support/nginx.cmake)

# Each topic is a program of its own.
add_subdirectory(conformance)
add_subdirectory(embedded)
add_subdirectory(http)
add_subdirectory(nakama)
add_subdirectory(online)
add_subdirectory(remote)

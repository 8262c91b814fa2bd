add_subdirectory(support)

# Each topic is a program of its own.
add_subdirectory(conformance)
add_subdirectory(embedded)

add_subdirectory(support)

# Each topic is a program of its own.

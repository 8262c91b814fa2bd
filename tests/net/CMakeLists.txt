# Each topic is a program of its own.

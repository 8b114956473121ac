# WASI needs no settings, but CMake warns at length of a system that has no such file.

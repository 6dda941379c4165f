# A script: writes SOURCE to OUTPUT as OpenGL takes it, with each #include replaced by its file, and
# a #define for each NAME=VALUE in DEFINES.
get_filename_component(folder "${SOURCE}" DIRECTORY)
file(READ "${SOURCE}" text)

while(text MATCHES "#include \"([^\"]+)\"")
    file(READ "${folder}/${CMAKE_MATCH_1}" included)
    string(REPLACE "${CMAKE_MATCH_0}" "${included}" text "${text}")
endwhile()

list(TRANSFORM DEFINES REPLACE "(.+)=(.+)" "#define \\1 \\2")
list(JOIN DEFINES "\n" DEFINES)
string(REPLACE "#extension GL_GOOGLE_include_directive : require" "${DEFINES}" text "${text}")
file(WRITE "${OUTPUT}" "${text}")

# Copies the linker's list of exports without their numbers, which change between releases and must not be linked by.
file(READ ${INPUT} exports)
string(REGEX REPLACE " @[0-9]+" "" exports "${exports}")
file(WRITE ${OUTPUT} "LIBRARY shoal.dll\n${exports}")

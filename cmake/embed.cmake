# Writes OUTPUT, a C file that holds each file of INPUTS as `const char <base name>_code[]`. The comment above
# each tells scripts/check_folders.py where it came from.
set(content "")
foreach(input IN LISTS INPUTS)
  get_filename_component(name "${input}" NAME_WE)
  file(READ "${input}" bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND content "// ${input}\nconst char ${name}_code[] = {${bytes}0};\n")
endforeach()
file(WRITE "${OUTPUT}" "${content}")

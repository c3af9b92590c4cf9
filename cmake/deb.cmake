# The Debian package that `cpack` makes, with the library, its headers and the programs.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The shoal authors" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "shoal runs loops written in ordinary C, and formulas as NumPy spells them,
on an NVIDIA card (CUDA), any other card (OpenCL) or the CPU's cores.

This package has the library, its headers, the shoal command and shoal-primes.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                                                WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)

# dpkg-shlibdeps finds what is linked. It cannot see the compiler that the cpu device runs, nor what is loaded on first
# use. Without those libraries only matrix products and FFTs are lost. Which driver suits a card is the user's choice.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | clang, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libopenblas0, libfftw3-single3, libfftw3-double3, libclblast1")
if(NOT TARGET shoal-vkfft)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", ocl-icd-libopencl1 | libopencl1")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, nvidia-cuda-toolkit, pkgconf")

# The library's entry for other packages' dpkg-shlibdeps. CPack's own way to write it warns about VkFFT's module.
get_target_property(soversion shoal SOVERSION)
file(WRITE ${PROJECT_BINARY_DIR}/shlibs "libshoal ${soversion} shoal (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/shlibs)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)

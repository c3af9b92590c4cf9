# The Debian package that `cpack` makes: one, since the command is small and the library is of use only with a compiler.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The shoal authors" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "shoal runs loops written in ordinary C, and formulas as NumPy spells them,
on an NVIDIA card (CUDA), any other card (OpenCL) or the CPU's cores.

This package has the library, its headers and the shoal command.")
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

# For packages that link the library: its entry for their dpkg-shlibdeps, and its place in the loader's cache.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

include(CPack)

# The Debian package that `cpack` makes, with the library, its headers and the command.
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

# The library's entry for other packages' dpkg-shlibdeps, and for the loader's cache. CPack's own way to write them
# warns that VkFFT's module has no soname.
get_target_property(soversion shoal SOVERSION)
set(control ${PROJECT_BINARY_DIR}/control)
file(WRITE ${control}/shlibs "libshoal ${soversion} shoal (>= ${PROJECT_VERSION})\n")
file(WRITE ${control}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${control}/shlibs ${control}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)

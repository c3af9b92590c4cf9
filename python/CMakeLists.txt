# What a wheel holds besides the Python source: the library, and the module that it loads from beside itself.
install(TARGETS shoal LIBRARY DESTINATION shoal RUNTIME DESTINATION shoal)
if(TARGET shoal-vkfft)
  install(TARGETS shoal-vkfft LIBRARY DESTINATION shoal)
endif()

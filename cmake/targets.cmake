# How every target of this project is compiled.

include(CheckCXXSymbolExists)
unset(CAROM_CAN_FUSE CACHE) # The flags may have changed.
check_cxx_symbol_exists(__FP_FAST_FMA "" CAROM_CAN_FUSE)

# Linux's builds of fmt and toml++ take the strings of libstdc++, so libc++ gets their headers alone.
check_cxx_symbol_exists(_LIBCPP_VERSION version CAROM_LIBCXX)
if(CAROM_LIBCXX)
  add_compile_definitions(FMT_HEADER_ONLY)
endif()

if(CAROM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

# Gives `target` the language level, warnings and floating-point rules of the project.
# A fused multiply-add that the source does not ask for would make results depend on the processor.
function(carom_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -fno-fast-math -fno-math-errno
    -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${CAROM_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
    # g++ 12 sees an overlapping copy in `"text" + std::string`, where there is none.
    target_compile_options(${target} PRIVATE -Wno-restrict)
    # Its vectoriser fuses the products of a rotation, whatever -ffp-contract says.
    if(CAROM_CAN_FUSE)
      target_compile_options(${target} PRIVATE -fno-tree-vectorize)
    endif()
  endif()
endfunction()

# Sets `variable` to every C++ source in the given folders and below them.
function(carom_sources variable)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

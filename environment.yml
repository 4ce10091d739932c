# All that ./dev needs to build, run and test carom, without root. See docs/building.md.
name: carom
channels:
  - conda-forge
  - nodefaults
dependencies:
  # carom
  - c-compiler
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - pkg-config
  - capnproto
  - cli11 >=2.1
  - fast_float
  - fmt
  - gnuplot # For `carom measure --plot`.
  - libhwy >=1.0
  - libutf8proc
  - nlohmann_json
  - tbb-devel
  - tomlplusplus
  - xxhash
  - zstd
  # The viewer
  - expat
  - ffmpeg >=4.4
  - font-ttf-dejavu
  - fontconfig
  - freetype
  - imgui >=1.86
  - libgl-devel
  - libpng
  - libvulkan-headers # The CMake package of imgui asks for them.
  - sfml >=2.5
  - xorg-libx11
  - xorg-xorgproto
  - zlib
  # The tests
  - gmock
  - gtest
  - mesa-llvmpipe # Without it, Xvfb has no OpenGL.
  - rapidcheck
  - xdotool
  - xorg-xvfb-server

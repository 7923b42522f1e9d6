# All that it takes to build and test Vivace without Debian or root; see docs/install.md.
name: vivace
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake>=3.25
  - ninja
  - pkg-config
  # The library
  - libhwy
  - xbyak
  - libboost-devel
  - fmt
  - zlib
  - minizip
  - cadical
  - libmd
  - fast_float
  - libpng
  - giflib
  - libjpeg-turbo
  - opencl-headers
  # The programs
  - cli11
  - nlohmann_json
  - rapidjson
  # The Python package
  - python>=3.10
  - pip
  - wheel
  - nanobind>=2.12,<3
  - scikit-build-core>=0.11
  - numpy
  - esbuild
  # The tests
  - gtest
  - gmock
  - pocl-cpu
  - pytest
  - mypy
  - pillow
  - psutil
  - tmux
variables:
  VIVACE_NO_INSTALL: "1" # ./dev leaves the system's packages alone.

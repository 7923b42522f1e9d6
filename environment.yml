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
  - cadical
  - libmd
  - fast_float
  - libpng
  - giflib
  - opencl-headers
  # The programs
  - cli11
  - nlohmann_json
  - rapidjson
  - ncurses
  # The Python package
  - python>=3.10
  - pip
  - wheel
  - nanobind>=2.4,<3
  - scikit-build-core>=0.11
  - auditwheel
  - patchelf
  - numpy
  # The tests
  - gtest
  - gmock
  - pocl-cpu
  - ocl-icd
  - pytest
  - mypy
  - pillow
  - tmux
variables:
  VIVACE_NO_INSTALL: "1" # ./dev leaves the system's packages alone.

# For rattler-build. `./run cross conda` builds it into dist/conda/.
context:
  version: 0.4.0

package:
  name: retino
  version: ${{ version }}

source:
  - path: ../..
  # Compiled in, as in the wheels.
  - url: https://deb.debian.org/debian/pool/main/k/kissfft/kissfft_131.1.0.orig.tar.gz
    sha256: 76c1aac87ddb7258f34b08a13f0eebf9e53afa299857568346aa5c82bcafaf1a
    target_directory: kissfft

build:
  script:
    - >-
      cmake -S packaging/libraries/plain -B kissfft/built -G Ninja -DCMAKE_BUILD_TYPE=Release
      -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib
      -DNAME=kissfft-float -DFILES="$PWD/kissfft/kiss_fft.c;$PWD/kissfft/kiss_fftr.c"
      -DHEADERS="$PWD/kissfft/kiss_fft*.h"
    - cmake --build kissfft/built --target install
    - $PYTHON -m pip install . --no-deps --no-build-isolation -Ccmake.define.RETINO_LIBRARY_PREFIX="$PREFIX"
    - xargs rm <kissfft/built/install_manifest.txt
  python:
    entry_points:
      - retino = retino_command:main
  skip: win

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
  host:
    - python
    - pip
    - scikit-build-core >=0.11
    - cairo
    - d3 5.*
    - expat
    - fast_float
    - hdf5 * nompi*
    - jansson
    - libamd
    - libiconv
    - libjpeg-turbo
    - liblbfgs
    - libldl
    - liblzf
    - libmatio
    - libpng
    - libsndfile
    - libtiff
    - libuv
    - libzip
    - openblas
    - zlib
  run:
    - python
    - joblib >=1.3
    - numpy >=1.24
    - scikit-learn >=1.6
    - scipy >=1.10
    - tqdm >=4.66
    - liblbfgs
    - liblzf

tests:
  - script:
      - retino --version | grep -F ${{ version }}
      - python -c "import retino"

about:
  summary: Finds where the columns of a table lie, and draws its rows as images
  license: MIT AND BSD-3-Clause
  license_file:
    - LICENSE
    - kissfft/COPYING

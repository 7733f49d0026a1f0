# Defines pairfold::fftw if FFTW is there in both precisions. The installed package runs this too,
# so that it names no path of the machine that built it. Debian's FFTW has no CMake package.

set(pairfold_fftw_advice "pairfold needs FFTW 3 in float and double: install libfftw3-dev \
(Debian's package name), or add its prefix to CMAKE_PREFIX_PATH.")

find_library(PAIRFOLD_FFTW_LIBRARY fftw3)
find_library(PAIRFOLD_FFTWF_LIBRARY fftw3f)
if(PAIRFOLD_FFTW_LIBRARY AND PAIRFOLD_FFTWF_LIBRARY AND NOT TARGET pairfold::fftw)
  add_library(pairfold::fftw INTERFACE IMPORTED GLOBAL)
  target_link_libraries(pairfold::fftw INTERFACE "${PAIRFOLD_FFTW_LIBRARY}"
                                                 "${PAIRFOLD_FFTWF_LIBRARY}")
endif()

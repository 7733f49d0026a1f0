# Downloaded sources are kept per user, so that a second build tree downloads nothing.

if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
  set(default_cache "$ENV{XDG_CACHE_HOME}/pairfold")
elseif(IS_DIRECTORY "$ENV{HOME}")
  set(default_cache "$ENV{HOME}/.cache/pairfold")
else()
  set(default_cache "${PROJECT_BINARY_DIR}/downloads")
endif()
set(PAIRFOLD_CACHE_DIR "${default_cache}" CACHE PATH "Where downloaded Kokkos sources are kept")

# pairfold_cached_source(ENTRY FETCH [ARGUMENTS...])
#
# Makes sure that PAIRFOLD_CACHE_DIR/ENTRY exists, or sets `failure`. The function
# FETCH(WORK ARGUMENTS...) fills WORK/tree or sets `failure`. The entry appears by one rename, so
# an interrupted download leaves none, and a lock makes concurrent configures take turns.
function(pairfold_cached_source entry fetch)
  set(failure "" PARENT_SCOPE)
  set(folder "${PAIRFOLD_CACHE_DIR}/${entry}")
  if(IS_DIRECTORY "${folder}")
    return()
  endif()
  file(LOCK "${folder}.lock" GUARD FUNCTION)
  if(IS_DIRECTORY "${folder}")
    return()
  endif()

  set(work "${folder}.partial")
  file(REMOVE_RECURSE "${work}")
  file(MAKE_DIRECTORY "${work}")
  set(failure "")
  cmake_language(CALL ${fetch} "${work}" ${ARGN})
  if(NOT failure)
    file(RENAME "${work}/tree" "${folder}")
  endif()
  file(REMOVE_RECURSE "${work}")
  set(failure "${failure}" PARENT_SCOPE)
endfunction()

# Tests of the build itself. They configure and compile whole projects, so they carry the label
# `packaging`, which only the test preset of that name runs.

set(work "${CMAKE_CURRENT_BINARY_DIR}/work")
set(prefix "${work}/prefix")
set(toolchain "CMAKE_GENERATOR=${CMAKE_GENERATOR}" "CXX=${CMAKE_CXX_COMPILER}"
              "CXXFLAGS=${CMAKE_CXX_FLAGS}")

function(add_packaging_test name)
  add_test(NAME ${name} COMMAND bash ${ARGN} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES LABELS packaging ENVIRONMENT "${toolchain}" TIMEOUT 1200)
endfunction()

add_packaging_test(Package.Installs install.sh "${PROJECT_BINARY_DIR}" "${prefix}"
                   ${PAIRFOLD_BUILD_CLI})
set_tests_properties(Package.Installs PROPERTIES FIXTURES_SETUP installed)

add_packaging_test(Consumer.FindsThePackage consume.sh "${work}/find_package"
                   -DCMAKE_BUILD_TYPE=Release "-DCMAKE_PREFIX_PATH=${prefix}")
set_tests_properties(Consumer.FindsThePackage PROPERTIES FIXTURES_REQUIRED installed)

# The rest reuses this build's Kokkos sources, so that nothing is downloaded.
if(PAIRFOLD_KOKKOS_ORIGIN STREQUAL "installed")
  return()
endif()

add_packaging_test(Consumer.FetchesTheSource fetch.sh "${work}/fetch" -DPAIRFOLD_KOKKOS=upstream
                   "-DCMAKE_CXX_STANDARD=${CMAKE_CXX_STANDARD}"
                   "-DFETCHCONTENT_SOURCE_DIR_KOKKOS=${pairfold_kokkos_source}"
                   "-DFETCHCONTENT_SOURCE_DIR_KOKKOSKERNELS=${pairfold_kernels_source}")

# Falling through to `distro` would download, unless this build has already cached it.
if(NOT PAIRFOLD_KOKKOS_ORIGIN STREQUAL "distro" OR "CUDA" IN_LIST PAIRFOLD_KOKKOS_BACKENDS)
  return()
endif()

cmake_path(GET pairfold_kokkos_source PARENT_PATH distro_entry)
foreach(case IN ITEMS
        upstream_downloads_once upstream_rejects_a_wrong_hash upstream_survives_an_interruption
        upstream_shares_a_concurrent_download auto_prefers_upstream_to_distro
        auto_falls_through_and_stays auto_prefers_installed installed_names_a_missing_backend
        auto_passes_over_a_missing_backend auto_passes_over_other_target_names
        parent_project_supplies_kokkos unknown_route_is_refused missing_package_is_named
        unsupported_devices_are_refused another_cpu_gets_objects_of_its_own)
  add_packaging_test(Configure.${case} configure_cases.sh ${case} "${work}/${case}"
                     "${distro_entry}" "${prefix}")
endforeach()
set_tests_properties(Configure.auto_prefers_installed Configure.installed_names_a_missing_backend
                     PROPERTIES FIXTURES_REQUIRED installed)

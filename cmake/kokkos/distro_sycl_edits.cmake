# Edits to the SYCL backend of Kokkos 3.4.01. They let it compile with icpx 2025, and make it behave
# as later versions and CUDA do: launches run in order, and the host does not wait for them.

# Replaces the first stretch of a file that starts with `first` and ends with `last`.
function(pairfold_replace_stretch file first last new)
  file(READ "${file}" text)
  string(FIND "${text}" "${first}" begin)
  if(begin EQUAL -1)
    return()
  endif()
  string(SUBSTRING "${text}" 0 ${begin} before)
  string(SUBSTRING "${text}" ${begin} -1 rest)
  string(FIND "${rest}" "${last}" end)
  string(LENGTH "${last}" length)
  math(EXPR end "${end} + ${length}")
  string(SUBSTRING "${rest}" ${end} -1 after)
  file(WRITE "${file}" "${before}${new}${after}")
endfunction()

function(pairfold_edit_distro_sycl src)
  set(sycl "${src}/SYCL/Kokkos_SYCL")

  # Names that have moved, or gone.
  file(GLOB_RECURSE headers "${src}/*.hpp")
  foreach(header IN LISTS headers)
    pairfold_replace_in_file("${header}" "<CL/sycl.hpp>" "<sycl/sycl.hpp>")
  endforeach()
  pairfold_replace_in_file("${src}/impl/Kokkos_Memory_Fence.hpp" "sycl::ONEAPI::" "sycl::")
  pairfold_replace_in_file("${src}/setup/Kokkos_Setup_SYCL.hpp" "sycl::ONEAPI::"
                           "sycl::ext::oneapi::")
  pairfold_replace_stretch("${sycl}.cpp" [[<< "\nDriver Version: "]]
                           [[reference_count>() << '\n']] "")
  # It would describe the device on the standard output of every program.
  pairfold_replace_stretch("${sycl}_Instance.cpp" "std::cout << SYCL::SYCLDevice(d)" ";" "")
  # A way round a fault of an early compiler, which starts a task on the host.
  pairfold_replace_in_file("${sycl}_Parallel_Scan.hpp" "sycl::stream out(1, 1, cgh);" "")

  pairfold_replace_in_file("${sycl}_Instance.cpp" "{d, exception_handler}"
                           "{d, exception_handler, sycl::property::queue::in_order{}}")
  pairfold_replace_in_file("${sycl}_Space.cpp" "  sycl::free(arg_alloc_ptr"
                           "  sycl::queue{queue}.wait();\n  sycl::free(arg_alloc_ptr")

  # A functor travels as a kernel argument, and not through one buffer that needs a wait each time.
  pairfold_replace_in_file("${sycl}_Instance.hpp" "class SYCLInternal {" [[
template <class Functor>
class FunctorAsBytes {
  alignas(Functor) unsigned char m_bytes[sizeof(Functor)];

 public:
  explicit FunctorAsBytes(const Functor& functor) {
    __builtin_memcpy(m_bytes, static_cast<const void*>(&functor), sizeof m_bytes);
  }
  template <class... Arguments>
  void operator()(const Arguments&... arguments) const {
    (*reinterpret_cast<const Functor*>(m_bytes))(arguments...);
  }
};

class SYCLInternal {]])
  foreach(pattern Range Team)
    pairfold_replace_stretch("${sycl}_Parallel_${pattern}.hpp"
      "Kokkos::Experimental::Impl::SYCLInternal::IndirectKernelMem&" "get_functor());"
      "sycl_direct_launch(m_policy, Kokkos::Experimental::Impl::FunctorAsBytes(m_functor));")
  endforeach()
  foreach(around_the_launch RANGE 1 2)
    pairfold_replace_stretch("${sycl}_Parallel_Range.hpp" "space.fence()" ";" "")
  endforeach()
  # Scratch memory of level 1 is freed at once.
  pairfold_replace_stretch("${sycl}_Parallel_Team.hpp" "space.fence()" ";"
                           "if (m_scratch_size[1] > 0) space.fence();")
endfunction()

#include <pairfold/backends/device.hpp>

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <new>
#include <stdexcept>

#include <pairfold/backends/kokkos3.hpp>
#include <pairfold/backends/side_copy.hpp>

#if KOKKOS_VERSION >= 30700 && (defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_SYCL))
#define KOKKOS_IMPL_PUBLIC_INCLUDE
#include <impl/Kokkos_ExecSpaceManager.hpp>
#undef KOKKOS_IMPL_PUBLIC_INCLUDE
#endif

namespace pairfold::backends {
namespace {

bool left_out = false;

// Kokkos has no setting that leaves a backend out. It keeps them by name, so one can be replaced.
// That takes its internals, on which a build for the host alone should not depend.
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_SYCL)
/// A backend that does nothing, to stand in for one whose device is missing.
#if KOKKOS_VERSION < 30700
struct IdleBackend : Kokkos::Impl::ExecSpaceInitializerBase {
  void initialize(const Kokkos::InitArguments& /*settings*/) override {}
  void finalize(bool /*all_spaces*/) override {}
  void fence() override {}
#if KOKKOS_VERSION >= 30500
  void fence(const std::string& /*label*/) override {}
#endif
  void print_configuration(std::ostream& /*out*/, bool /*verbose*/) override {}
};
#else
struct IdleBackend : Kokkos::Impl::ExecSpaceBase {
  void initialize(const Kokkos::InitializationSettings& /*settings*/) override {}
  void finalize() override {}
  void static_fence(const std::string& /*label*/) override {}
  void print_configuration(std::ostream& /*out*/, bool /*verbose*/) override {}
};
#endif

void replace_backend(const char* key) {
  Kokkos::Impl::ExecSpaceManager::get_instance().register_space_factory(
      key, std::make_unique<IdleBackend>());
}
#else
void replace_backend(const char* /*key*/) {}
#endif

#if defined(KOKKOS_ENABLE_CUDA)

constexpr const char* backend_key = "150_Cuda";

/// As in sm_90.
int architecture_of(int device) {
  int major = 0;
  int minor = 0;
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device);
  cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device);
  return 10 * major + minor;
}

std::string trouble() {
  int count = 0;
  const cudaError_t result = cudaGetDeviceCount(&count);
  if (result != cudaSuccess || count == 0) {
    return std::string("found no GPU (") + cudaGetErrorString(result) + ')';
  }
#if defined(__CUDA_ARCH_LIST__)
  const int built = std::min({__CUDA_ARCH_LIST__}) / 10;
  for (int device = 0; device < count; ++device) {
    const int found = architecture_of(device);
    if (found >= built && (runs_on_later_generations || found / 10 == built / 10)) return {};
  }
  return "found no GPU that runs this build, which is for sm_" + std::to_string(built) +
         "; the first GPU is sm_" + std::to_string(architecture_of(0));
#else
  return {};
#endif
}

std::string name() { return Kokkos::Cuda().cuda_device_prop().name; }
DeviceId id() { return {DeviceId::cuda, Kokkos::Cuda().cuda_device()}; }

std::shared_ptr<void> allocate(std::size_t bytes) {
  void* data = nullptr;
  if (cudaMalloc(&data, bytes) == cudaSuccess) return {data, cudaFree};
  cudaGetLastError();  // or Kokkos would take it for a failure of its next launch
  return {};
}

void require_success(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

SideCopy side_copy() {
  cudaStream_t made = nullptr;
  // Any other kind of stream waits for the default one.
  require_success(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking));
  return [stream = std::shared_ptr<CUstream_st>(made, cudaStreamDestroy)](
             void* to, const void* from, std::size_t bytes) {
    require_success(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream.get()));
    require_success(cudaStreamSynchronize(stream.get()));
  };
}

#elif defined(KOKKOS_ENABLE_SYCL)

constexpr const char* backend_key = "170_SYCL";

std::string trouble() { return sycl::device::get_devices().empty() ? "found no SYCL device" : ""; }

sycl::queue queue() { return queue_of(Kokkos::DefaultExecutionSpace()); }
std::string name() { return queue().get_device().get_info<sycl::info::device::name>(); }

DeviceId id() {
  static const int number = [] {
    const auto all = sycl::device::get_devices();
    return static_cast<int>(std::find(all.begin(), all.end(), queue().get_device()) - all.begin());
  }();
  return {DeviceId::oneapi, number};
}

std::shared_ptr<void> allocate(std::size_t bytes) {
  return {sycl::malloc_device(bytes, queue()),
          [context = queue().get_context()](void* data) { sycl::free(data, context); }};
}

SideCopy side_copy() {
  return [side = sycl::queue(queue().get_context(), queue().get_device())](
             void* to, const void* from, std::size_t bytes) mutable {
    side.memcpy(to, from, bytes).wait_and_throw();
  };
}

#else

constexpr const char* backend_key = "";

std::string trouble() { return {}; }
std::string name() { return {}; }
DeviceId id() { return {}; }
std::shared_ptr<void> allocate(std::size_t /*bytes*/) { return {}; }
SideCopy side_copy() { return {}; }

#endif

}  // namespace

std::string device_trouble() { return trouble(); }

void leave_device_out() {
  replace_backend(backend_key);
  left_out = true;
}

bool has_device() { return *backend_key != '\0' && !left_out; }
std::string device_name() { return has_device() ? name() : ""; }
DeviceId device_id() { return has_device() ? id() : DeviceId{}; }

std::shared_ptr<void> lasting_device_memory(std::size_t bytes) {
  std::shared_ptr<void> memory = allocate(std::max<std::size_t>(bytes, 1));
  if (!memory) throw std::bad_alloc();
  return memory;
}

SideCopy make_side_copy() { return side_copy(); }

double device_speedup() {
  const char* const text = std::getenv("PAIRFOLD_DEVICE_SPEEDUP");
  if (text == nullptr || *text == '\0') return 100;
  char* end = nullptr;
  const double speedup = std::strtod(text, &end);
  if (*end == '\0' && speedup > 0 && std::isfinite(speedup)) return speedup;
  throw std::invalid_argument("PAIRFOLD_DEVICE_SPEEDUP must be a positive number");
}

}  // namespace pairfold::backends

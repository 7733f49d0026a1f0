#include <pairfold/io/detail/output_file.hpp>

#include <pairfold/io/detail/input_file.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <random>

namespace pairfold::io::detail {

namespace fs = std::filesystem;

OutputFile::OutputFile(const fs::path& path) : path_(path) {
  std::error_code error;
  target_ = fs::weakly_canonical(fs::absolute(path), error);
  if (error) fail(path, "cannot write the file: " + error.message());
  if (!fs::is_directory(target_.parent_path(), error)) {
    fail(path, "the folder " + path.parent_path().string() + " does not exist");
  }
  const fs::file_status old = fs::status(target_, error);
  if (fs::exists(old)) {
    if (!fs::is_regular_file(old)) fail(path, "this is a folder or a device, not a file");
    // Renaming would replace even a read-only file.
    if (::access(target_.c_str(), W_OK) != 0) fail_with_errno();
  }

  temporary_ =
      target_.parent_path() / (".pairfold-" + std::to_string(std::random_device()()) + ".tmp");
  descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_with_errno();
  if (fs::exists(old)) fs::permissions(temporary_, old.permissions(), error);
}

OutputFile::~OutputFile() {
  ::close(descriptor_);
  std::error_code ignored;
  if (!temporary_.empty()) fs::remove(temporary_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_with_errno();
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void OutputFile::commit() {
  // Network file systems may report a full disk only here.
  if (::fsync(descriptor_) != 0) fail_with_errno();
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail_with_errno();
  temporary_.clear();
}

void OutputFile::fail_with_errno() const {
  fail(path_, std::string("cannot write the file: ") + std::strerror(errno));
}

}  // namespace pairfold::io::detail

#include "output_file.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/outputs.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <random>

namespace pairfold::io::detail {

namespace fs = std::filesystem;

fs::path target_of(const fs::path& path) {
  std::error_code error;
  fs::path target = fs::weakly_canonical(fs::absolute(path), error);
  // That stops at a link to a file that does not exist yet.
  std::error_code absent;
  for (int links = 0; !error && links < 40 && fs::is_symlink(target, absent); ++links) {
    target = fs::weakly_canonical(target.parent_path() / fs::read_symlink(target, absent), error);
  }
  if (error) fail(path, "cannot write the file: " + error.message());
  return target;
}

PendingFile::PendingFile(const fs::path& name)
    : path(name),
      target(target_of(name)),
      temporary(target.parent_path() /
                (".pairfold-" + std::to_string(std::random_device()()) + ".tmp")),
      old_(fs::path(temporary).replace_extension(".old")) {}

int PendingFile::land(bool undoably) {
  struct stat status {};
  keeps_old_ = undoably && ::lstat(target.c_str(), &status) == 0 && !S_ISDIR(status.st_mode);
  // A second link keeps the name in use throughout, but not every file system has them.
  const bool linked = keeps_old_ && ::link(target.c_str(), old_.c_str()) == 0;
  if (keeps_old_ && !linked && std::rename(target.c_str(), old_.c_str()) != 0) return errno;
  if (std::rename(temporary.c_str(), target.c_str()) == 0) {
    leftover_.file = nullptr;
    return 0;
  }
  const int error = errno;
  if (keeps_old_) linked ? forget_old() : undo();
  return error;
}

void PendingFile::undo() const {
  keeps_old_ ? std::rename(old_.c_str(), target.c_str()) : ::unlink(target.c_str());
}

void PendingFile::forget_old() const {
  if (keeps_old_) ::unlink(old_.c_str());
}

void PendingFile::fail_with(int error) const {
  fail(path, std::string("cannot write the file: ") + std::strerror(error));
}

OutputFile::OutputFile(const fs::path& path) : file_(std::make_unique<PendingFile>(path)) {
  std::error_code ignored;
  const fs::path& target = file_->target;
  if (!fs::is_directory(target.parent_path(), ignored)) {
    fail(path, "the folder " + path.parent_path().string() + " does not exist");
  }
  const fs::file_status old = fs::status(target, ignored);
  if (fs::exists(old)) {
    if (!fs::is_regular_file(old)) fail(path, "this is a folder or a device, not a file");
    // Renaming would replace even a read-only file.
    if (::access(target.c_str(), W_OK) != 0) file_->fail_with(errno);
  }

  int error = 0;
  {
    const SignalsHeld held;
    descriptor_ = ::open(temporary_path().c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    error = errno;
    if (descriptor_ >= 0) file_->leftover_.file = temporary_path().c_str();
  }
  if (descriptor_ < 0) file_->fail_with(error);
  if (fs::exists(old)) fs::permissions(temporary_path(), old.permissions(), ignored);
}

OutputFile::~OutputFile() { ::close(descriptor_); }

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) file_->fail_with(errno);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void OutputFile::write_at(std::uint64_t place, std::string_view bytes) {
  if (::lseek(descriptor_, static_cast<off_t>(place), SEEK_SET) < 0) file_->fail_with(errno);
  write(bytes);
}

void OutputFile::commit() {
  // Network file systems may report a full disk only here.
  if (::fsync(descriptor_) != 0) file_->fail_with(errno);
  OutputGroup group;
  group.pending_.push_back(std::move(file_));
  group.commit();
}

}  // namespace pairfold::io::detail

// Ranks meet before each exchange and at the end of each call. A rank that fails goes straight to
// its next meeting, whichever that is for the others, so none is left waiting.
#include <pairfold/communicator.hpp>

#include <algorithm>
#include <string>
#include <vector>

#include <pairfold/detail/ranks.hpp>
#include <pairfold/detail/scramble.hpp>
#include <pairfold/error.hpp>

namespace pairfold {
namespace {

constexpr std::uint64_t end_of_work = 0;
constexpr const char* out_of_step =
    "the ranks are out of step; each must make the same calls on equal inputs";

enum class Fault : std::int64_t { none, bad_input, cancelled, other };

struct Notice {
  Fault fault;
  std::uint64_t signature;  // after a fault, the length of its message
};

std::pair<Fault, std::string> describe_failure(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Cancelled& error) {
    return {Fault::cancelled, error.what()};
  } catch (const Error& error) {
    return {Fault::bad_input, error.what()};
  } catch (const std::exception& error) {
    return {Fault::other, error.what()};
  } catch (...) {
    return {Fault::other, "an exception of unknown type"};
  }
}

std::exception_ptr failure_like(Fault fault, const std::string& message) {
  if (fault == Fault::cancelled) return std::make_exception_ptr(Cancelled(message));
  if (fault == Fault::bad_input) return std::make_exception_ptr(Error(message));
  return std::make_exception_ptr(std::runtime_error(message));
}

}  // namespace

void Communicator::together(const std::function<void()>& work) {
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
    if (failure == shared_failure_) throw;
  }
  meet(end_of_work, out_of_step, failure);
}

void Communicator::meet(std::uint64_t signature, const std::string& mismatch,
                        const std::exception_ptr& failure) {
  std::vector<Notice> notices(size_, {Fault::none, signature});
  std::string message;
  if (failure) {
    std::tie(notices[rank_].fault, message) = describe_failure(failure);
    notices[rank_].signature = message.size();
  }
  all_gather(notices.data(), sizeof(Notice));

  const auto any = [&](const auto& test) {
    return std::find_if(notices.begin(), notices.end(), test);
  };
  const auto failed = any([](const Notice& notice) { return notice.fault != Fault::none; });
  if (failed != notices.end()) {
    const std::size_t length = failed->signature;
    const auto first = static_cast<std::size_t>(failed - notices.begin());
    std::string messages(length * size_, ' ');
    message.copy(messages.data() + length * rank_, length);
    all_gather(messages.data(), length);
    shared_failure_ =
        failure ? failure
                : failure_like(failed->fault, messages.substr(length * first, length) +
                                                  " (on rank " + std::to_string(first) + ')');
  } else if (any([&](const Notice& notice) { return notice.signature != signature; }) !=
             notices.end()) {
    shared_failure_ = failure_like(Fault::bad_input, mismatch);
  } else {
    return;
  }
  std::rethrow_exception(shared_failure_);
}

void detail::Exchange::require_equal(Communicator& ranks, std::uint64_t fingerprint,
                                     const std::string& mismatch) {
  ranks.meet(fingerprint, mismatch, nullptr);
}

void detail::Exchange::all_gather(Communicator& ranks, void* blocks, std::size_t bytes_per_block,
                                  std::uint64_t sizes) {
  ranks.meet(scramble(sizes) + bytes_per_block, out_of_step, nullptr);
  ranks.all_gather(blocks, bytes_per_block);
}

void detail::gather_blocks(const Arena& arena, Communicator& ranks, Span<char, 1> blocks,
                           std::uint64_t sizes) {
  const std::int64_t block = blocks.size() / ranks.size();
  if (arena.on_host()) {
    arena.wait();
    return Exchange::all_gather(ranks, blocks.data(), block, sizes);
  }
  std::vector<char> on_host(blocks.size());
  const std::int64_t own = block * ranks.rank();
  arena.download(blocks.slice(0, own, block), on_host.data() + own);
  Exchange::all_gather(ranks, on_host.data(), block, sizes);
  arena.upload(on_host.data(), blocks);
}

}  // namespace pairfold

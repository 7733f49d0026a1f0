#include <pairfold/io/input_file.hpp>
#include <pairfold/io/text.hpp>

#include <iconv.h>

#include <cstdint>

namespace pairfold::io {
namespace {

std::string from_utf16(std::string bytes, const std::filesystem::path& path) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    fail(path, "this system cannot read UTF-16; save the file as UTF-8");
  }
  std::string text(bytes.size() / 2 * 3, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  if (unread > 0) fail(path, "the file starts as UTF-16 text, but is damaged or cut short");
  text.resize(text.size() - room);
  return text;
}

bool is_control(char c) { return c != 0 && static_cast<unsigned char>(c) < '\t'; }

// Instruments fill fields of a fixed width with NULs, and DOS ends a file with Ctrl-Z. Either one
// stays where text follows it, so that a row with a hole in it is refused.
void remove_padding(std::string& text, const std::filesystem::path& path) {
  constexpr std::string_view padding("\0\x1A", 2);
  if (text.find(padding[0]) == npos && text.find(padding[1]) == npos) return;
  std::string kept;
  std::size_t holes = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = std::min(text.find_first_of(padding, at), text.size());
    const std::size_t end = std::min(text.find_first_not_of(padding, start), text.size());
    const bool is_hole =
        end < text.size() && std::string_view("\r\n,;\t \"").find(text[end]) == npos;
    kept.append(text, at, (is_hole ? end : start) - at);
    holes += is_hole ? 1 : 0;
    at = end;
  }
  if (holes * 16 > text.size() || std::any_of(text.begin(), text.end(), is_control)) {
    fail(path,
         "the file is binary (a workbook, say), or UTF-16 without its mark; save it as CSV UTF-8");
  }
  text = std::move(kept);
}

}  // namespace

bool has_utf16_mark(std::string_view bytes) {
  return starts_with(bytes, "\xFF\xFE") || starts_with(bytes, "\xFE\xFF");
}

std::string decode_text(std::string bytes, const std::filesystem::path& path) {
  std::string text = has_utf16_mark(bytes) ? from_utf16(std::move(bytes), path) : std::move(bytes);
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (starts_with(text, byte_order_mark)) text.erase(0, byte_order_mark.size());
  remove_padding(text, path);
  return text;
}

}  // namespace pairfold::io

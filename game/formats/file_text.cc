#include "game/formats/file_text.h"

#include <array>

#include <utf8.h>
#define ZLIB_CONST
#include <zlib.h>

#include "game/limits.h"

namespace arena {
namespace {

struct BinaryFormat {
  std::string_view signature;
  std::string_view name;
  std::string_view remedy;
};

constexpr std::array<BinaryFormat, 4> kBinaryFormats = {{
    {"PK\x03\x04", "an Excel workbook (.xlsx) or another ZIP archive",
     "save the sheet as \"CSV UTF-8\", or unpack the archive"},
    {"\xD0\xCF\x11\xE0", "an Excel workbook (.xls)", "save the sheet as \"CSV UTF-8\""},
    {"\x93NUMPY", "a NumPy array (.npy)",
     "write it as text with numpy.savetxt(\"data.txt\", numpy.load(FILE))"},
    {"PAR1\x15", "a Parquet file",
     "write it as text with pandas.read_parquet(FILE).to_csv(\"data.csv\")"},
}};

}  // namespace

Result<FileText> FileText::Decode(std::string_view bytes) {
  ARENA_TRY(CheckFileSize(bytes.size()));
  FileText text;
  text.view_ = bytes;
  if (bytes.starts_with("\x1F\x8B")) ARENA_TRY(text.Decompress());
  for (const auto& [signature, name, remedy] : kBinaryFormats) {
    if (text.view_.starts_with(signature)) return Invalid("this is {}, not text; {}", name, remedy);
  }
  if (utf8::starts_with_bom(text.view_.begin(), text.view_.end()))
    text.view_.remove_prefix(sizeof(utf8::bom));
  return text;
}

Status FileText::Decompress() {
  constexpr int kGzipWindowBits = 16 + MAX_WBITS;
  constexpr size_t kCapacity = kMaxFileBytes + 1;  // Pages that stay unused cost nothing.
  decompressed_ = std::make_unique_for_overwrite<char[]>(kCapacity);
  z_stream stream = {.next_in = reinterpret_cast<const Bytef*>(view_.data()),
                     .avail_in = static_cast<uInt>(view_.size()),
                     .next_out = reinterpret_cast<Bytef*>(decompressed_.get()),
                     .avail_out = kCapacity};
  int status = inflateInit2(&stream, kGzipWindowBits);
  // A gzip file may hold several members, one after another.
  while (status == Z_OK && (status = inflate(&stream, Z_FINISH)) == Z_STREAM_END &&
         stream.avail_in > 0) {
    status = inflateReset(&stream);
  }
  inflateEnd(&stream);
  if (stream.avail_out == 0) {
    return OverLimit(
        "once decompressed, the file is over the limit of {} MiB; use fewer rows or columns",
        kMaxFileBytes >> 20);
  }
  if (status != Z_STREAM_END) return Invalid("the gzip data is damaged or incomplete");
  view_ = {decompressed_.get(), kCapacity - stream.avail_out};
  return {};
}

}  // namespace arena

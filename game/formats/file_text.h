#pragma once

#include <memory>
#include <string_view>

#include "game/base/result.h"

namespace arena {

// The text of a data file: decompressed if it is gzip, and without its byte-order mark.
class FileText {
 public:
  // Refuses a binary format, and text of more than kMaxFileBytes. `bytes` must outlive the result.
  static Result<FileText> Decode(std::string_view bytes);

  std::string_view view() const { return view_; }

 private:
  Status Decompress();

  std::string_view view_;
  std::unique_ptr<char[]> decompressed_;
};

}  // namespace arena

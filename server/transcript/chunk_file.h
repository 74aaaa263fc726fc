// The file around a transcript's chunks: compressed, and chained by hashes. docs/transcripts.md
// gives the format.
#pragma once

#include <array>
#include <istream>
#include <optional>
#include <string>

#include "game/base/result.h"

namespace arena {

inline constexpr uint32_t kTranscriptVersion = 1;

// Each hash covers every byte of the file before it.
class HashChain {
 public:
  using Hash = std::array<char, 32>;

  // Takes `bytes` in, and returns the new head.
  const Hash& Extend(std::string_view bytes);
  std::string HeadHex() const;

 private:
  Hash head_{};
};

class ChunkEncoder {
 public:
  // zstd's levels. The hasty one finds long repeats, and leaves the other bytes as they are.
  enum class Compression { kUsual = 1, kHasty = -20 };

  // The next bytes of the file. The first call's begin with the file's preamble.
  std::string Encode(std::string_view chunk, Compression compression = Compression::kUsual);
  std::string HeadHex() const { return chain_.HeadHex(); }

 private:
  HashChain chain_;
  bool begun_ = false;
};

class ChunkDecoder {
 public:
  // `file` must outlive the decoder.
  static Result<ChunkDecoder> Open(std::istream& file);

  // The next chunk, or nothing where the file ends between chunks.
  Result<std::optional<std::string>> Next();
  std::string HeadHex() const { return chain_.HeadHex(); }

 private:
  explicit ChunkDecoder(std::istream& file) : file_(&file) {}

  Result<std::string> Take(size_t bytes);

  std::istream* file_;
  HashChain chain_;
  size_t offset_ = 0;
};

// The error for a transcript that stops early.
Error IncompleteTranscript(std::string_view detail);

}  // namespace arena

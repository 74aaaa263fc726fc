#pragma once

#include <istream>
#include <string>

namespace arena {

// Overwrites `piece` with the next `most` bytes, or as many as are left. False if reading failed.
[[nodiscard]] inline bool ReadPiece(std::istream& stream, size_t most, std::string& piece) {
  piece.resize(most);
  piece.resize(stream.read(piece.data(), static_cast<std::streamsize>(most)).gcount());
  return stream || stream.eof();
}

}  // namespace arena

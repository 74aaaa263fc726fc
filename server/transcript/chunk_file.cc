#include "server/transcript/chunk_file.h"

#include <cstring>

#include <sodium.h>
#include <zstd.h>

#include "client/entropy.h"
#include "server/limits.h"

namespace arena {
namespace {

constexpr std::string_view kMagic = "ARENATR\n";
// A frame's length comes twice, so that a damaged one is not mistaken for a file cut short.
constexpr size_t kLengthsBytes = 2 * sizeof(uint32_t);

std::string Word(uint32_t value) { return {reinterpret_cast<const char*>(&value), sizeof value}; }

uint32_t WordAt(std::string_view bytes, size_t offset) {
  uint32_t value = 0;
  std::memcpy(&value, &bytes[offset], sizeof value);
  return value;
}

const unsigned char* Unsigned(const char* bytes) {
  return reinterpret_cast<const unsigned char*>(bytes);
}

Result<std::string> Decompress(std::string_view frame) {
  const auto size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > kMaxChunkBytes) return Invalid("a chunk has no size, or is too large");
  std::string chunk(size, '\0');
  if (ZSTD_decompress(chunk.data(), size, frame.data(), frame.size()) == size) return chunk;
  return Invalid("a chunk does not decompress");
}

}  // namespace

const HashChain::Hash& HashChain::Extend(std::string_view bytes) {
  crypto_generichash_state state;
  crypto_generichash_init(&state, nullptr, 0, head_.size());
  crypto_generichash_update(&state, Unsigned(head_.data()), head_.size());
  crypto_generichash_update(&state, Unsigned(bytes.begin()), bytes.size());
  crypto_generichash_final(&state, reinterpret_cast<unsigned char*>(head_.data()), head_.size());
  return head_;
}

std::string HashChain::HeadHex() const { return Hex({head_.data(), head_.size()}); }

std::string ChunkEncoder::Encode(std::string_view chunk, Compression compression) {
  std::string bytes;
  if (!begun_) {
    begun_ = true;
    bytes = std::string(kMagic) + Word(kTranscriptVersion);
    chain_.Extend(bytes);
  }
  const size_t start = bytes.size() + kLengthsBytes;
  const size_t room = ZSTD_compressBound(chunk.size());
  bytes.resize(start + room + sizeof(HashChain::Hash));
  const size_t size =
      ZSTD_compress(&bytes[start], room, chunk.data(), chunk.size(), static_cast<int>(compression));
  ARENA_CHECK(ZSTD_isError(size) == 0);
  bytes.resize(start + size);
  bytes.replace(start - kLengthsBytes, kLengthsBytes, Word(size) + Word(~size));
  const HashChain::Hash& hash = chain_.Extend(std::string_view(bytes).substr(start));
  return bytes.append(hash.data(), hash.size());
}

Result<ChunkDecoder> ChunkDecoder::Open(std::istream& file) {
  ChunkDecoder decoder(file);
  for (const char expected : kMagic) {
    if (ARENA_TRY(decoder.Take(1))[0] != expected) return Invalid("this is not a transcript");
  }
  const std::string version = ARENA_TRY(decoder.Take(sizeof kTranscriptVersion));
  if (WordAt(version, 0) != kTranscriptVersion) {
    return Invalid("the transcript has format {}, and this release reads format {}",
                   WordAt(version, 0), kTranscriptVersion);
  }
  decoder.chain_.Extend(std::string(kMagic) + version);
  return decoder;
}

Result<std::optional<std::string>> ChunkDecoder::Next() {
  if (file_->peek() == std::istream::traits_type::eof()) return std::nullopt;
  const Error damaged = Invalid("the transcript is damaged, in the chunk at byte {}", offset_);
  const std::string lengths = ARENA_TRY(Take(kLengthsBytes));
  const uint32_t length = WordAt(lengths, 0);
  if (length != ~WordAt(lengths, 4) || length > ZSTD_COMPRESSBOUND(kMaxChunkBytes)) return damaged;
  const std::string frame = ARENA_TRY(Take(length));
  const HashChain::Hash& hash = chain_.Extend(frame);
  if (ARENA_TRY(Take(hash.size())) != std::string_view(hash.data(), hash.size())) return damaged;
  return ARENA_TRY(Decompress(frame).In(damaged.message));
}

Result<std::string> ChunkDecoder::Take(size_t bytes) {
  std::string taken(bytes, '\0');
  file_->read(taken.data(), static_cast<std::streamsize>(bytes));
  offset_ += file_->gcount();
  if (*file_) return taken;
  return IncompleteTranscript(fmt::format("it breaks off at byte {}", offset_));
}

Error IncompleteTranscript(std::string_view detail) {
  return Invalid("the transcript is incomplete: {}", detail);
}

}  // namespace arena

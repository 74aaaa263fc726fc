// Tar archives, through libarchive. Nothing here makes a file under a name that an archive gives.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "server/os/files.h"

struct archive;

namespace arena {

using ByteSink = std::function<Status(std::string_view bytes)>;

struct TarEntry {
  enum class Kind { kFile, kFolder, kLink, kPipe, kOther };

  Kind kind = Kind::kOther;
  std::string name;    // As TarName gives it.
  std::string target;  // The name that a hard or symbolic link stands for.
  uint64_t size = 0;
};

// One spelling for each name: "./a//b/" and "/a/b" are "a/b".
std::string TarName(const std::filesystem::path& path);

// Reads a file that is plain, or compressed by gzip, bzip2, xz or zstd.
class TarReader {
 public:
  static Result<TarReader> Open(const std::filesystem::path& path);
  // Passes on a whole file, decompressed, whatever it holds.
  static Status Decompress(const std::filesystem::path& path, const ByteSink& sink);

  // Nothing after the last.
  Result<std::optional<TarEntry>> Next();
  // Passes on the content of the latest entry.
  Status Copy(const ByteSink& sink);

 private:
  TarReader();
  Status Start(const std::filesystem::path& path);
  Error Damage() const;

  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

// Writes a plain archive, whose bytes depend only on the names and contents.
class TarWriter {
 public:
  explicit TarWriter(OutputFile& file);
  TarWriter(const TarWriter&) = delete;
  ~TarWriter();

  // Starts a file, whose `size` bytes go to Write.
  Status Begin(const std::string& name, uint64_t size);
  Status Write(std::string_view bytes);
  Status Close();

 private:
  Status Checked(bool succeeded) const;

  OutputFile& file_;
  Status written_;
  archive* archive_;
};

}  // namespace arena

#include "server/docker/tar.h"

#include <archive.h>
#include <archive_entry.h>

#include "game/base/text.h"

namespace arena {
namespace {

constexpr size_t kTarBlockBytes = 1 << 16;

std::string OrEmpty(const char* text) { return text ? text : ""; }

std::string ReasonOf(archive* failed) {
  const char* reason = archive_error_string(failed);
  return reason ? Printable(reason, 200) : "it is damaged";
}

}  // namespace

std::string TarName(const std::filesystem::path& path) {
  std::string name = ("/" / path).lexically_normal().relative_path();
  if (name.ends_with('/')) name.pop_back();
  return name;
}

TarReader::TarReader() : archive_(archive_read_new(), archive_read_free) {
  archive_read_support_filter_gzip(archive_.get());
  archive_read_support_filter_bzip2(archive_.get());
  archive_read_support_filter_xz(archive_.get());
  archive_read_support_filter_zstd(archive_.get());
  archive_read_support_format_empty(archive_.get());
}

Status TarReader::Start(const std::filesystem::path& path) {
  if (archive_read_open_filename(archive_.get(), path.c_str(), kTarBlockBytes) == ARCHIVE_OK) {
    return {};
  }
  return Damage();
}

Error TarReader::Damage() const {
  return Invalid("it cannot be read as a tar archive: {}", ReasonOf(archive_.get()));
}

Result<TarReader> TarReader::Open(const std::filesystem::path& path) {
  TarReader reader;
  archive_read_support_format_tar(reader.archive_.get());
  ARENA_TRY(reader.Start(path));
  return reader;
}

Status TarReader::Decompress(const std::filesystem::path& path, const ByteSink& sink) {
  TarReader reader;
  archive_read_support_format_raw(reader.archive_.get());
  ARENA_TRY(reader.Start(path));
  return ARENA_TRY(reader.Next()) ? reader.Copy(sink) : Status();
}

Result<std::optional<TarEntry>> TarReader::Next() {
  archive_entry* header = nullptr;
  const int outcome = archive_read_next_header(archive_.get(), &header);
  if (outcome == ARCHIVE_EOF) return std::nullopt;
  // It warns of a name that this locale cannot spell.
  if (outcome != ARCHIVE_OK && outcome != ARCHIVE_WARN) return Damage();
  TarEntry entry{.name = TarName(OrEmpty(archive_entry_pathname(header))),
                 .size = static_cast<uint64_t>(archive_entry_size(header))};
  if (const char* original = archive_entry_hardlink(header)) {
    entry.kind = TarEntry::Kind::kLink;
    entry.target = TarName(original);
  } else if (const char* relative = archive_entry_symlink(header)) {
    entry.kind = TarEntry::Kind::kLink;
    entry.target = TarName(std::filesystem::path(entry.name).parent_path() / relative);
  } else if (archive_entry_filetype(header) == AE_IFREG) {
    entry.kind = TarEntry::Kind::kFile;
  } else if (archive_entry_filetype(header) == AE_IFDIR) {
    entry.kind = TarEntry::Kind::kFolder;
  } else if (archive_entry_filetype(header) == AE_IFIFO) {
    entry.kind = TarEntry::Kind::kPipe;
  }
  return entry;
}

Status TarReader::Copy(const ByteSink& sink) {
  for (std::string block(kTarBlockBytes, '\0');;) {
    const la_ssize_t count = archive_read_data(archive_.get(), block.data(), block.size());
    if (count < 0) return Damage();
    if (count == 0) return {};
    ARENA_TRY(sink(std::string_view(block.data(), count)));
  }
}

TarWriter::TarWriter(OutputFile& file) : file_(file), archive_(archive_write_new()) {
  const auto write = [](archive*, void* writer, const void* bytes, size_t count) -> la_ssize_t {
    auto& self = *static_cast<TarWriter*>(writer);
    if (self.written_.ok())
      self.written_ = self.file_.Write({static_cast<const char*>(bytes), count});
    return self.written_.ok() ? static_cast<la_ssize_t>(count) : -1;
  };
  archive_write_set_format_ustar(archive_);
  archive_write_set_bytes_per_block(archive_, 0);
  ARENA_CHECK(archive_write_open(archive_, this, nullptr, write, nullptr) == ARCHIVE_OK);
}

TarWriter::~TarWriter() {
  // Otherwise it would pad an unfinished file to its full size.
  written_ = Unavailable("the archive was abandoned");
  archive_write_free(archive_);
}

Status TarWriter::Begin(const std::string& name, uint64_t size) {
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(archive_entry_new(),
                                                                        archive_entry_free);
  archive_entry_set_pathname(header.get(), name.c_str());
  archive_entry_set_mode(header.get(), AE_IFREG | 0644);
  archive_entry_set_size(header.get(), size);
  return Checked(archive_write_header(archive_, header.get()) == ARCHIVE_OK);
}

Status TarWriter::Write(std::string_view bytes) {
  return Checked(archive_write_data(archive_, bytes.data(), bytes.size()) == std::ssize(bytes));
}

Status TarWriter::Close() { return Checked(archive_write_close(archive_) == ARCHIVE_OK); }

Status TarWriter::Checked(bool succeeded) const {
  if (succeeded || !written_.ok()) return written_;
  return Unavailable("cannot write a tar archive: {}", ReasonOf(archive_));
}

}  // namespace arena

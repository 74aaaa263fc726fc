#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "game/base/spec.h"

namespace arena {

// A whole file or pipe, of at most kMaxFileBytes.
Result<std::string> ReadFile(const std::string& path);

// Parses a spec that this machine's user typed, and attaches the file that it names.
Result<Spec> LoadSpec(std::string_view text);

// The mode of a file that holds a secret.
inline constexpr int kOwnerOnly = 0600;

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

// A new file, written without buffering.
class OutputFile {
 public:
  // Fails if it exists. Messages call it `what`.
  static Result<OutputFile> Create(const std::filesystem::path& path, std::string_view what,
                                   int mode = 0666);

  Status Write(std::string_view bytes);
  // Returns once the content and the name are on disk.
  Status Sync();

 private:
  OutputFile(Descriptor file, std::filesystem::path folder, std::string action)
      : file_(std::move(file)), folder_(std::move(folder)), action_(std::move(action)) {}

  Descriptor file_;
  std::filesystem::path folder_;
  std::string action_;
};

// Owns a path: whatever is there when this is destroyed is deleted.
class TemporaryPath {
 public:
  // A new, private folder.
  static Result<TemporaryPath> NewFolder();

  explicit TemporaryPath(std::filesystem::path path) : path_(std::move(path)) {}
  TemporaryPath(TemporaryPath&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~TemporaryPath();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// A file that takes its target's place only once it is whole, so that a failure loses nothing.
class PendingFile {
 public:
  static Result<PendingFile> For(const std::filesystem::path& target, int mode = 0666);

  OutputFile& file() { return file_; }
  const std::filesystem::path& path() const { return draft_.path(); }
  Status Publish();

 private:
  PendingFile(std::filesystem::path target, TemporaryPath draft, OutputFile file)
      : target_(std::move(target)), draft_(std::move(draft)), file_(std::move(file)) {}

  std::filesystem::path target_;
  TemporaryPath draft_;
  OutputFile file_;
};

// Writes a whole file through a PendingFile.
Status WriteFile(const std::filesystem::path& path, std::string_view content, int mode = 0666);

// Creates the folder, for its owner's eyes alone, unless it exists.
Status MakePrivateFolder(const std::filesystem::path& folder);

// Keeps other processes from taking the same folder, until it is destroyed or this process dies.
class FolderLock {
 public:
  static Result<FolderLock> Take(const std::filesystem::path& folder);

  const Descriptor& folder() const { return folder_; }

 private:
  explicit FolderLock(Descriptor folder) : folder_(std::move(folder)) {}

  Descriptor folder_;
};

// Makes relative paths start beside a file, until it is destroyed. It affects every thread.
class WorkingFolder {
 public:
  static Result<WorkingFolder> Beside(const std::filesystem::path& file);
  WorkingFolder(WorkingFolder&&) = default;
  ~WorkingFolder();

 private:
  explicit WorkingFolder(Descriptor before) : before_(std::move(before)) {}

  Descriptor before_;
};

// Fails if what was printed did not reach standard output.
Status FlushOutput();

// The error for a system call that has just failed: "`action`: the system's reason".
Error SystemError(std::string_view action);

}  // namespace arena

#include "server/docker/image_archive.h"

#include <array>
#include <map>
#include <set>

#include <openssl/evp.h>
#include <unistd.h>

#include "client/entropy.h"
#include "game/base/text.h"
#include "server/docker/digest.h"
#include "server/docker/image_config.h"
#include "server/docker/json_fields.h"
#include "server/docker/tar.h"
#include "server/limits.h"

namespace arena {
namespace {

class Sha256 {
 public:
  Sha256() { ARENA_CHECK(EVP_DigestInit(state_.get(), EVP_sha256()) == 1); }

  void Add(std::string_view bytes) { EVP_DigestUpdate(state_.get(), bytes.data(), bytes.size()); }
  // As Docker writes it. Call it once.
  std::string Digest() {
    std::array<unsigned char, 32> hash{};
    EVP_DigestFinal(state_.get(), hash.data(), nullptr);
    return std::string(kDigestPrefix) +
           Hex({reinterpret_cast<const char*>(hash.data()), hash.size()});
  }

 private:
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> state_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

// Counts bytes against the limit on an image.
class SizeAllowance {
 public:
  Status Spend(uint64_t bytes) {
    if (bytes > left_) {
      return OverLimit("the image is over the limit of {} GiB unpacked: make it smaller",
                       kMaxImageGib);
    }
    left_ -= bytes;
    return {};
  }

 private:
  uint64_t left_ = kMaxImageGib << 30;
};

// The files of a saved archive, in a scratch folder. The manifest that names them may come last.
class SavedFiles {
 public:
  static Result<SavedFiles> Unpack(const std::filesystem::path& saved, TemporaryPath scratch) {
    TarReader reader = ARENA_TRY(TarReader::Open(saved));
    SavedFiles files(std::move(scratch));
    SizeAllowance allowance;
    for (uint64_t count = 1; const auto entry = ARENA_TRY(reader.Next()); ++count) {
      if (count > kMaxArchiveEntries) {
        return Invalid("it has over {} entries, so {}", kMaxArchiveEntries, kNotSaved);
      }
      ARENA_TRY(allowance.Spend(entry->size));
      if (entry->kind == TarEntry::Kind::kLink) files.links_[entry->name] = entry->target;
      if (entry->kind != TarEntry::Kind::kFile) continue;
      const std::filesystem::path path = files.scratch_.path() / std::to_string(count);
      OutputFile file = ARENA_TRY(OutputFile::Create(path, "a scratch copy of the image"));
      ARENA_TRY(reader.Copy([&](std::string_view bytes) { return file.Write(bytes); }));
      files.files_[entry->name] = {path, entry->size};
    }
    if (!files.files_.contains("manifest.json")) {
      return Invalid("it has no manifest.json, so {}", kNotSaved);
    }
    return files;
  }

  struct File {
    std::filesystem::path path;
    uint64_t size = 0;
  };

  // `docker save` writes a repeated layer as a link to the first.
  Result<File> Find(const std::string& name) const {
    const auto link = links_.find(TarName(name));
    const auto file = files_.find(link == links_.end() ? TarName(name) : link->second);
    if (file == files_.end()) return Invalid("{} is missing from the archive", Quote(name));
    return file->second;
  }

  Result<std::string> ReadJson(const std::string& name) const {
    const File file = ARENA_TRY(Find(name));
    if (file.size > kMaxImageJsonMib << 20) {
      return OverLimit("{} is over the limit of {} MiB", Quote(name), kMaxImageJsonMib);
    }
    return ReadFile(file.path);
  }

 private:
  static constexpr std::string_view kNotSaved =
      "it is not a saved image: write it with `docker save`, not `docker export`";

  explicit SavedFiles(TemporaryPath scratch) : scratch_(std::move(scratch)) {}

  TemporaryPath scratch_;
  std::map<std::string, File> files_;
  std::map<std::string, std::string> links_;
};

struct SavedImage {
  struct Layer {
    std::string name;
    std::string digest;  // Of its plain tar, by the configuration's word.
  };

  std::string config;
  std::vector<Layer> layers;
};

Result<std::vector<SavedImage::Layer>> LayersOf(const nlohmann::json& names,
                                                const nlohmann::json& digests) {
  if (!names.is_array() || !digests.is_array() || names.empty()) {
    return Invalid("the image lists no layers");
  }
  if (names.size() != digests.size()) {
    return Invalid("the image has {} layers, but its manifest names {}", digests.size(),
                   names.size());
  }
  if (names.size() > kMaxImageLayers) {
    return OverLimit("the image has {} layers, and the limit is {}: merge some", names.size(),
                     kMaxImageLayers);
  }
  std::vector<SavedImage::Layer> layers;
  for (size_t at = 0; at < names.size(); ++at) {
    if (!names[at].is_string() || !digests[at].is_string()) {
      return Invalid("layer {} has no name or no digest", at + 1);
    }
    layers.push_back({names[at].get<std::string>(), digests[at].get<std::string>()});
  }
  return layers;
}

Result<SavedImage> TheOneImage(const SavedFiles& files, std::string_view architecture) {
  const nlohmann::json manifest = ParseLeniently(ARENA_TRY(files.ReadJson("manifest.json")));
  if (!manifest.is_array() || manifest.empty() || TextOf(manifest[0], "Config").empty()) {
    return Invalid("its manifest.json names no image: write the archive with `docker save`");
  }
  if (manifest.size() > 1) {
    return Invalid("it holds {} images: save just one, as in `docker save NAME:TAG`",
                   manifest.size());
  }
  std::string text = ARENA_TRY(files.ReadJson(TextOf(manifest[0], "Config")));
  const nlohmann::json config = ParseLeniently(text);
  if (!config.is_object()) return Invalid("the image's configuration is not a JSON object");
  if (const std::string system = TextOf(config, "os"); system != "linux") {
    return Invalid("the image is for {}, and only linux will do", Quote(system));
  }
  ARENA_TRY(CheckArchitecture(TextOf(config, "architecture"), architecture));
  ARENA_TRY(SealedCommand(FieldOf(config, "config")));
  return SavedImage{std::move(text), ARENA_TRY(LayersOf(FieldOf(manifest[0], "Layers"),
                                                        FieldOf(config, "rootfs", "diff_ids")))};
}

// Writes a frozen archive. Its layers are plain, since engines differ in what they can decompress.
class Freezer {
 public:
  explicit Freezer(OutputFile& file) : writer_(file) {}

  Status AddLayer(const std::filesystem::path& path, const std::string& digest) {
    const uint64_t size = ARENA_TRY(Verify(path, digest));
    ARENA_TRY(CheckContent(path));
    const std::string name = digest.substr(kDigestPrefix.size()) + ".tar";
    layers_.push_back(name);
    if (!written_.insert(name).second) return {};
    ARENA_TRY(writer_.Begin(name, size));
    return TarReader::Decompress(path, [&](std::string_view part) { return writer_.Write(part); });
  }

  // Returns the image's digest.
  Result<std::string> Close(const std::string& config) {
    Sha256 hash;
    hash.Add(config);
    std::string digest = hash.Digest();
    const std::string name = digest.substr(kDigestPrefix.size()) + ".json";
    const nlohmann::json image = {{"Config", name}, {"RepoTags", nullptr}, {"Layers", layers_}};
    ARENA_TRY(AddText(name, config));
    ARENA_TRY(AddText("manifest.json", nlohmann::json::array({image}).dump()));
    ARENA_TRY(writer_.Close());
    return digest;
  }

 private:
  // An engine that has a layer of this digest never reads the archive's. So without this check, an
  // image could borrow a layer from another team's. Returns the plain size.
  Result<uint64_t> Verify(const std::filesystem::path& path, const std::string& digest) {
    Sha256 hash;
    uint64_t size = 0;
    ARENA_TRY(TarReader::Decompress(path, [&](std::string_view bytes) {
      hash.Add(bytes);
      size += bytes.size();
      return layer_bytes_.Spend(bytes.size());
    }));
    if (hash.Digest() != digest) return Invalid("it does not match its digest: save it again");
    return size;
  }

  Status CheckContent(const std::filesystem::path& path) {
    TarReader reader = ARENA_TRY(TarReader::Open(path));
    while (const auto entry = ARENA_TRY(reader.Next())) {
      // A sparse file is larger than the tar that holds it.
      ARENA_TRY(file_bytes_.Spend(entry->size));
      // The engine reads /etc/passwd as it starts a container, and would wait on a pipe for good.
      if (entry->kind == TarEntry::Kind::kPipe)
        return Invalid("it has the named pipe {}: remove it", Quote("/" + entry->name));
      if (entry->name.starts_with("arena/") ||
          (entry->name == "arena" && entry->kind != TarEntry::Kind::kFolder)) {
        return Invalid("it has {}, but /arena is kept for the bot's seat: move it",
                       Quote("/" + entry->name));
      }
    }
    return {};
  }

  Status AddText(const std::string& name, std::string_view text) {
    ARENA_TRY(writer_.Begin(name, text.size()));
    return writer_.Write(text);
  }

  TarWriter writer_;
  SizeAllowance layer_bytes_;
  SizeAllowance file_bytes_;
  std::vector<std::string> layers_;
  std::set<std::string> written_;
};

}  // namespace

std::string_view GetNativeArchitecture() {
#if defined(__x86_64__)
  return "amd64";
#elif defined(__aarch64__)
  return "arm64";
#elif defined(__powerpc64__)
  return "ppc64le";
#elif defined(__s390x__)
  return "s390x";
#elif defined(__riscv)
  return "riscv64";
#else
  return "unknown";
#endif
}

Result<std::string> FreezeImage(const std::filesystem::path& saved,
                                const std::filesystem::path& frozen,
                                std::string_view architecture) {
  if (access(saved.c_str(), R_OK) != 0) {
    return Error{ErrorCode::kNotFound, SystemError("cannot read the archive").message};
  }
  PendingFile pending = ARENA_TRY(PendingFile::For(frozen));
  TemporaryPath scratch(frozen.native() + "." + FreshHex(4) + ".files");
  ARENA_TRY(MakePrivateFolder(scratch.path()));
  const SavedFiles files = ARENA_TRY(SavedFiles::Unpack(saved, std::move(scratch)));
  const SavedImage image = ARENA_TRY(TheOneImage(files, architecture));
  Freezer freezer(pending.file());
  for (size_t at = 0; at < image.layers.size(); ++at) {
    const std::string which = fmt::format("layer {}", at + 1);
    const SavedFiles::File file = ARENA_TRY(files.Find(image.layers[at].name).In(which));
    ARENA_TRY(freezer.AddLayer(file.path, image.layers[at].digest).In(which));
  }
  std::string digest = ARENA_TRY(freezer.Close(image.config));
  ARENA_TRY(pending.Publish());
  return digest;
}

}  // namespace arena

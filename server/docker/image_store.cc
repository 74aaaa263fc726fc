#include "server/docker/image_store.h"

#include <fstream>
#include <sstream>

#include "game/base/text.h"
#include "server/docker/digest.h"
#include "server/docker/image_archive.h"
#include "server/docker/image_config.h"
#include "server/docker/json_fields.h"
#include "server/os/files.h"

namespace arena {
namespace {

constexpr std::string_view kSealedRepository = "bandit-arena-sealed";

Result<nlohmann::json> InspectImage(const Engine& engine, const std::string& name) {
  return engine.Call(fmt::format("GET /images/{}/json", UrlEscaped(name)));
}

Status Download(const Launcher::Fetch& fetch, const std::filesystem::path& path) {
  const std::unique_ptr<std::istream> archive = ARENA_TRY(fetch());
  std::ofstream file(path, std::ios::binary);
  file << archive->rdbuf() << std::flush;
  return file ? Status() : Unavailable("cannot copy it from the database to {}", path.string());
}

// Returns the engine's ID for the image. It is frozen again, since the server, which faces the
// internet, can write what the database holds.
Result<std::string> LoadImage(const Engine& engine, const std::string& digest,
                              std::string_view architecture, const Launcher::Fetch& fetch) {
  constexpr std::string_view kLoaded = "Loaded image ID: ";
  const TemporaryPath folder = ARENA_TRY(TemporaryPath::NewFolder());
  ARENA_TRY(Download(fetch, folder.path() / "stored"));
  const Result<std::string> frozen_digest =
      FreezeImage(folder.path() / "stored", folder.path() / "frozen", architecture);
  if (!frozen_digest.ok()) {
    // kOverLimit is reserved here for the engine's full disk.
    const Error& error = frozen_digest.error();
    return error.code == ErrorCode::kOverLimit ? Invalid("{}", error.message) : error;
  }
  if (*frozen_digest != digest)
    return Invalid("the stored archive does not have the entry's digest");
  std::ifstream frozen(folder.path() / "frozen", std::ios::binary);
  const nlohmann::json reports = ARENA_TRY(engine.Upload("POST /images/load?quiet=1", frozen));
  for (const nlohmann::json& report : reports) {
    const std::string text = TextOf(report, "stream");
    if (text.starts_with(kLoaded)) return std::string(Trim(text.substr(kLoaded.size())));
  }
  return Unavailable("Docker did not report the ID of the image that it loaded");
}

}  // namespace

std::mutex& ImageStore::GetImageMutex(const std::string& digest) {
  const std::lock_guard lock(mutex_);
  return image_mutexes_[digest];
}

Result<LoadedImage> ImageStore::Get(const Engine& engine, const std::string& digest,
                                    const Launcher::Fetch& fetch) {
  if (!IsDigest(digest)) return Invalid("the entry's image {} is not a digest", Quote(digest));
  const std::lock_guard lock(GetImageMutex(digest));
  const std::string architecture = TextOf(ARENA_TRY(engine.Call("GET /version")), "Arch");
  const auto is_absent = [](const Result<nlohmann::json>& image) {
    return !image.ok() && image.error().code == ErrorCode::kNotFound;
  };
  // With the containerd image store, an image's ID is not its digest, so a tag records the mapping.
  const std::string tag = digest.substr(kDigestPrefix.size());
  Result<nlohmann::json> image = InspectImage(engine, digest);
  if (is_absent(image)) image = InspectImage(engine, fmt::format("{}:{}", kSealedRepository, tag));
  if (is_absent(image)) {
    const std::string id =
        ARENA_TRY(LoadImage(engine, digest, architecture, fetch).In("cannot load the image"));
    if (id != digest) {
      ARENA_TRY(engine.Call(
          fmt::format("POST /images/{}/tag?repo={}&tag={}", id, kSealedRepository, tag)));
    }
    image = InspectImage(engine, id);
  }
  if (!image.ok()) return Unavailable("{}", image.error().message);
  // FreezeImage checked these too, but the engine reads JSON more loosely: it ignores a key's case.
  ARENA_TRY(CheckArchitecture(TextOf(*image, "Architecture"), architecture));
  return LoadedImage{TextOf(*image, "Id"), ARENA_TRY(SealedCommand(FieldOf(*image, "Config")))};
}

Result<std::string> ImportEmptyImage(const Engine& engine) {
  std::istringstream empty_tar(std::string(1024, '\0'));
  const auto reports = ARENA_TRY(engine.Upload("POST /images/create?fromSrc=-", empty_tar));
  for (const nlohmann::json& report : reports) {
    if (std::string id = TextOf(report, "status"); IsDigest(id)) return id;
  }
  return Unavailable("Docker did not report the ID of the image that it imported");
}

Status SaveImage(const std::string& name, const std::filesystem::path& saved) {
  const Engine engine = ARENA_TRY(Engine::Connect());
  // By its ID, since a name with no tag would save every tag of that name.
  const std::string id = TextOf(ARENA_TRY(InspectImage(engine, name)), "Id");
  PendingFile pending = ARENA_TRY(PendingFile::For(saved));
  const auto archive =
      ARENA_TRY(engine.Follow(fmt::format("GET /images/{}/get", id), kImagePatience));
  for (;;) {
    const std::string bytes = ARENA_TRY(archive->Read(kImagePatience));
    if (bytes.empty()) return pending.Publish();
    ARENA_TRY(pending.file().Write(bytes));
  }
}

}  // namespace arena

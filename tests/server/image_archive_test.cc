#include "server/docker/image_archive.h"

#include <map>

#include <archive.h>
#include <archive_entry.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <openssl/sha.h>

#include "server/docker/output_log.h"
#include "server/docker/tar.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

using ::testing::HasSubstr;

struct Member {
  std::string name;
  std::string content;
  std::string symlink;
  int64_t hole = 0;  // Unstored zeros, before the content.
  mode_t type = AE_IFREG;
};

std::string Packed(const std::vector<Member>& members, int filter = ARCHIVE_FILTER_NONE,
                   int format = ARCHIVE_FORMAT_TAR_PAX_RESTRICTED) {
  std::string bytes(8 << 20, '\0');
  size_t used = 0;
  archive* writer = archive_write_new();
  archive_write_set_format(writer, format);
  archive_write_add_filter(writer, filter);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const Member& member : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, member.name.c_str());
    archive_entry_set_mode(entry, (member.symlink.empty() ? member.type : AE_IFLNK) | 0644);
    if (!member.symlink.empty()) archive_entry_set_symlink(entry, member.symlink.c_str());
    archive_entry_set_size(entry, member.hole + member.content.size());
    if (member.hole) archive_entry_sparse_add_entry(entry, member.hole, member.content.size());
    EXPECT_EQ(archive_write_header(writer, entry), ARCHIVE_OK);
    archive_write_data(writer, member.content.data(), member.content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  bytes.resize(used);
  return bytes;
}

std::string Compressed(const std::string& bytes, int filter) {
  return Packed({{"data", bytes}}, filter, ARCHIVE_FORMAT_RAW);
}

std::string Sha256Of(const std::string& bytes) {
  unsigned char hash[SHA256_DIGEST_LENGTH];
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), hash);
  std::string digest = "sha256:";
  for (const unsigned char byte : hash) digest += fmt::format("{:02x}", byte);
  return digest;
}

// An image of three layers, the first and last alike, as Engine 20.10 saves it.
class Freeze : public ::testing::Test {
 protected:
  std::vector<Member> Members() const {
    return {{"a/layer.tar", base},
            {"a/VERSION", "1.0"},
            {"b/layer.tar", top},
            {"c/layer.tar", "", "../a/layer.tar"},
            {"config.json", config.dump()},
            {"manifest.json", manifest.dump()},
            {"repositories", R"({"postgres": {"latest": "c"}})"}};
  }

  void SetTop(const std::string& layer) {
    top = layer;
    config["rootfs"]["diff_ids"][1] = Sha256Of(top);
  }

  Result<std::string> Run(const std::string& saved) const {
    Must(WriteFile(folder.path() / "saved", saved));
    return FreezeImage(folder.path() / "saved", frozen, "amd64");
  }

  std::string Refusal(const std::string& saved) const {
    const Result<std::string> result = Run(saved);
    const std::filesystem::directory_iterator files(folder.path());
    EXPECT_EQ(std::distance(begin(files), end(files)), 1) << "something is left beside the input";
    return ErrorOf(result);
  }
  std::string Refusal() const { return Refusal(Packed(Members())); }

  std::map<std::string, std::string> FrozenFiles() const {
    std::map<std::string, std::string> files;
    TarReader reader = Must(TarReader::Open(frozen));
    while (const auto entry = Must(reader.Next())) {
      Must(reader.Copy([&](std::string_view bytes) {
        files[entry->name] += bytes;
        return Status();
      }));
    }
    return files;
  }

  const TemporaryPath folder = Must(TemporaryPath::NewFolder());
  const std::filesystem::path frozen = folder.path() / "frozen";
  std::string base = Packed({{"bin/sh", "a shell"}});
  std::string top = Packed({{"bot.py", "a bot"}});
  nlohmann::json config = {
      {"os", "linux"},
      {"architecture", "amd64"},
      {"config", {{"Cmd", {"/bot.py"}}, {"Entrypoint", nullptr}, {"Volumes", nullptr}}},
      {"rootfs", {{"diff_ids", {Sha256Of(base), Sha256Of(top), Sha256Of(base)}}}}};
  nlohmann::json manifest = nlohmann::json::parse(R"([{
      "Config": "config.json", "RepoTags": ["postgres:latest"],
      "Layers": ["a/layer.tar", "b/layer.tar", "c/layer.tar"]}])");
};

TEST_F(Freeze, KeepsTheConfigurationAndEachLayerOnceAndNoTag) {
  EXPECT_EQ(Must(Run(Packed(Members()))), Sha256Of(config.dump()));
  auto files = FrozenFiles();
  EXPECT_EQ(files.size(), 4);
  const nlohmann::json images = nlohmann::json::parse(files["manifest.json"]);
  ASSERT_EQ(images.size(), 1);
  EXPECT_EQ(files[images[0]["Config"]], config.dump());
  std::vector<std::string> layers;
  for (const std::string name : images[0]["Layers"]) layers.push_back(files[name]);
  EXPECT_EQ(layers, (std::vector{base, top, base}));
  EXPECT_EQ(Slurp(frozen).find("postgres"), std::string::npos);
}

TEST_F(Freeze, EveryPackingOfAnImageGivesTheSameBytes) {
  Must(Run(Packed(Members())));
  const std::string expected = Slurp(frozen);
  const std::string oci = Packed(
      {{"./blobs/sha256/1", Compressed(base, ARCHIVE_FILTER_GZIP)},
       {"./blobs/sha256/2", Compressed(top, ARCHIVE_FILTER_ZSTD)},
       {"./blobs/sha256/3", config.dump()},
       {"./index.json", R"({"annotations": {"io.containerd.image.name": "postgres:latest"}})"},
       {"./manifest.json", R"([{"Config": "blobs/sha256/3",
            "Layers": ["blobs/sha256/1", "blobs/sha256/2", "blobs/sha256/1"]}])"},
       {"./oci-layout", "{}"}});
  for (const std::string& saved : {oci, expected, Packed(Members(), ARCHIVE_FILTER_GZIP),
                                   Packed(Members(), ARCHIVE_FILTER_XZ)}) {
    std::filesystem::remove(frozen);
    EXPECT_EQ(Must(Run(saved)), Sha256Of(config.dump()));
    EXPECT_TRUE(Slurp(frozen) == expected);
  }
}

TEST_F(Freeze, TakesALayerWithNoFiles) {
  SetTop(std::string(1024, '\0'));
  EXPECT_EQ(ErrorOf(Run(Packed(Members()))), "no error");
}

TEST_F(Freeze, RefusesWhatIsNotASavedImage) {
  EXPECT_THAT(Refusal(base), HasSubstr("not `docker export`"));
  EXPECT_THAT(Refusal(""), HasSubstr("no manifest.json"));
  EXPECT_THAT(Refusal("FROM debian\n"), HasSubstr("cannot be read as a tar archive"));
  EXPECT_THAT(Refusal(Packed(Members()).substr(0, 1000)), HasSubstr("cannot be read as a tar"));
  EXPECT_THAT(Refusal(Packed(std::vector<Member>(5000, {"file"}))), HasSubstr("over 4096 entries"));
  EXPECT_THAT(ErrorOf(FreezeImage(folder.path() / "absent", frozen, "amd64")),
              HasSubstr("No such file"));
  for (const char* text : {"", "[]", "[1]", "{}", R"([{"Config": 1}])"}) {
    EXPECT_THAT(Refusal(Packed({{"manifest.json", text}})), HasSubstr("names no image")) << text;
  }
}

TEST_F(Freeze, RefusesSeveralImages) {
  manifest.push_back(manifest[0]);
  EXPECT_THAT(Refusal(), HasSubstr("holds 2 images"));
}

TEST_F(Freeze, RefusesMissingLayers) {
  manifest[0]["Layers"][1] = "d/layer.tar";
  EXPECT_EQ(Refusal(), "layer 2: 'd/layer.tar' is missing from the archive");
  manifest[0]["Layers"].erase(1);
  EXPECT_EQ(Refusal(), "the image has 3 layers, but its manifest names 2");
}

TEST_F(Freeze, FollowsNoLinkOutOfTheArchive) {
  const TemporaryPath outside = Must(TemporaryPath::NewFolder());
  Must(WriteFile(outside.path() / "layer", base));
  std::vector<Member> members = Members();
  members[3].symlink = outside.path() / "layer";
  EXPECT_THAT(Refusal(Packed(members)), HasSubstr("layer 3: 'c/layer.tar' is missing"));
}

TEST_F(Freeze, RefusesALayerThatIsNotTheOneNamed) {
  top = Packed({{"bot.py", "another bot"}});
  EXPECT_THAT(Refusal(), HasSubstr("layer 2: it does not match its digest"));
  SetTop("not a tar");
  EXPECT_THAT(Refusal(), HasSubstr("layer 2: it cannot be read as a tar archive"));
}

TEST_F(Freeze, RefusesSettingsThatCannotBeSealed) {
  const nlohmann::json good = config;
  for (const auto& [patch, reason] : std::map<std::string, std::string>{
           {R"({"os": "windows"})", "is for 'windows'"},
           {R"({"architecture": "arm64"})", "is 'arm64', and the workers' is amd64"},
           {R"({"config": {"Cmd": []}})", "has no command"},
           {R"({"config": 7})", "has no command"},
           {R"({"config": {"Entrypoint": [7]}})", "Entrypoint is not a list of strings"},
           {R"({"config": {"Volumes": {"/data": {}}}})", "has a VOLUME, '/data'"},
           {R"({"config": {"Labels": {"exitCode": "0"}}})", "LABEL named exitCode"},
           {R"({"rootfs": null})", "lists no layers"}}) {
    config = good;
    config.merge_patch(nlohmann::json::parse(patch));
    EXPECT_THAT(Refusal(), HasSubstr(reason)) << patch;
  }
}

TEST_F(Freeze, RefusesFilesThatTheSeatWouldHide) {
  SetTop(Packed({{"./arena/bot.py", "a bot"}}));
  EXPECT_THAT(Refusal(), HasSubstr("it has '/arena/bot.py'"));
  SetTop(Packed({{"arena", "", "/tmp"}}));
  EXPECT_THAT(Refusal(), HasSubstr("it has '/arena'"));
}

TEST_F(Freeze, RefusesANamedPipe) {
  SetTop(Packed({{.name = "etc/passwd", .type = AE_IFIFO}}));
  EXPECT_THAT(Refusal(), HasSubstr("named pipe '/etc/passwd'"));
}

TEST_F(Freeze, RefusesAnOversizedImageByItsHeaders) {
  const std::string sparse = Packed({{"weights", "", "", int64_t{5} << 30}});
  EXPECT_THAT(Refusal(sparse), HasSubstr("over the limit of 4 GiB"));
  SetTop(sparse);
  EXPECT_THAT(Refusal(), HasSubstr("layer 2: the image is over the limit of 4 GiB"));
}

TEST(OutputLog, KeepsBothEndsHoweverTheStreamIsCut) {
  std::string written;
  std::string stream;
  for (int line = 0; written.size() < 200'000; ++line) {
    const std::string text = fmt::format("{:300}\n", line);
    written += text;
    stream += std::string("\1\0\0\0\0\0\1\x2d", 8) + text;
  }
  for (const size_t step : {1, 7, 309, 65'536}) {
    OutputLog log;
    for (size_t at = 0; at < stream.size(); at += step) log.Add(stream.substr(at, step));
    EXPECT_TRUE(log.Text() == fmt::format("{}\n[{} bytes left out]\n{}", written.substr(0, 32'768),
                                          written.size() - 65'536,
                                          written.substr(written.size() - 32'768)));
  }
}

}  // namespace
}  // namespace arena::testing

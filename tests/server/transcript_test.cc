#include <sstream>

#include <gmock/gmock.h>

#include "arena/v1/transcript.pb.h"
#include "server/transcript/chunk_file.h"
#include "server/transcript/replay.h"
#include "tests/support/matches.h"

namespace arena::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using Chunks = std::vector<v1::Chunk>;

// Opening, two rounds, the adversary's forfeit, a stand-in's three rounds, and the result.
std::string Golden(const std::string& name = "forfeit") {
  return Slurp(SourcePath("tests/golden/format1/" + name + ".transcript"));
}

std::string Verdict(const std::string& bytes) {
  std::istringstream file(bytes);
  return ErrorOf(VerifyTranscript(file));
}

// A forger can mend the hashes, so only the replay can catch these.
std::string VerdictOnForgery(const std::function<void(Chunks&)>& forge,
                             const std::string& golden = Golden()) {
  std::istringstream file(golden);
  ChunkDecoder decoder = Must(ChunkDecoder::Open(file));
  Chunks chunks;
  while (const auto bytes = Must(decoder.Next())) {
    EXPECT_TRUE(chunks.emplace_back().ParseFromString(*bytes));
  }
  forge(chunks);
  ChunkEncoder encoder;
  std::string forged;
  for (const v1::Chunk& chunk : chunks) forged += encoder.Encode(chunk.SerializeAsString());
  return Verdict(forged);
}

TEST(Transcript, AnyChangedByteIsRejectedAndNotCalledIncomplete) {
  const std::string golden = Golden();
  ASSERT_EQ(Verdict(golden), "no error");
  for (size_t at = 0; at < golden.size(); ++at) {
    for (const int flip : {0x01, 0x10, 0x80, 0xff}) {
      std::string changed = golden;
      changed[at] = static_cast<char>(changed[at] ^ flip);
      const std::string verdict = Verdict(changed);
      ASSERT_NE(verdict, "no error") << "byte " << at;
      ASSERT_THAT(verdict, Not(HasSubstr("incomplete"))) << "byte " << at;
    }
  }
  EXPECT_EQ(Verdict(golden + "x"), "bytes follow the result");
}

TEST(Transcript, EveryTruncationIsCalledIncomplete) {
  const std::string golden = Golden();
  for (size_t size = 0; size < golden.size(); ++size) {
    ASSERT_THAT(Verdict(golden.substr(0, size)), HasSubstr("incomplete")) << size << " bytes";
  }
}

TEST(Transcript, AFalseClaimIsCaughtDespiteValidHashes) {
  const auto claim = [](const std::function<void(v1::Result&)>& edit) {
    return VerdictOnForgery([&](Chunks& chunks) { edit(*chunks.back().mutable_result()); });
  };
  EXPECT_EQ(claim([](auto&) {}), "no error");
  EXPECT_THAT(claim([](auto& r) { r.set_loss(1, r.loss(1) - 1e-6); }), HasSubstr("lane 1"));
  EXPECT_THAT(claim([](auto& r) { r.set_gap(0, 5); }), HasSubstr("the gap"));
  EXPECT_THAT(claim([](auto& r) { r.set_adversary_score(0.5); }), HasSubstr("adversary's score"));
  EXPECT_THAT(claim([](auto& r) { r.mutable_curve(0)->set_mean_regret(9); }), HasSubstr("round 1"));
  EXPECT_THAT(claim([](auto& r) { r.set_ending(v1::ENDING_COMPLETED); }), HasSubstr("ending"));
  EXPECT_THAT(claim([](auto& r) { r.clear_forfeits(); }), HasSubstr("forfeits"));
  EXPECT_THAT(claim([](auto& r) { r.set_seed(r.seed() + 1); }), HasSubstr("seed"));
  EXPECT_THAT(claim([](auto& r) { r.mutable_settings()->set_rounds(9); }),
              HasSubstr("another game"));
}

TEST(Transcript, ForgedPlayIsCaughtDespiteValidHashes) {
  EXPECT_THAT(VerdictOnForgery([](Chunks& c) { c[1].mutable_rounds()->set_costs(0, 7); }),
              HasSubstr("a recorded move is illegal"));
  EXPECT_THAT(VerdictOnForgery([](Chunks& c) { c[1].mutable_rounds()->add_costs(0); }),
              HasSubstr("to spare"));
  EXPECT_THAT(VerdictOnForgery([](Chunks& c) { c.erase(c.end() - 2); }), HasSubstr("comes early"));
  EXPECT_THAT(VerdictOnForgery([](Chunks& c) { std::swap(c[1], c[2]); }),
              HasSubstr("cannot have forfeited"));
}

// Six rounds, in blocks of three lanes and two.
TEST(Transcript, ALapMustCoverEveryLaneOnce) {
  const auto forged = [](const std::function<void(v1::Lap&)>& edit) {
    return VerdictOnForgery([&](Chunks& chunks) { edit(*chunks[1].mutable_lap()); },
                            Golden("blocks"));
  };
  const auto uncovered = HasSubstr("do not cover the same rounds of all 5 lanes");
  EXPECT_EQ(forged([](auto&) {}), "no error");
  EXPECT_THAT(forged([](auto& lap) { lap.clear_blocks(); }), uncovered);
  EXPECT_THAT(forged([](auto& lap) { lap.add_blocks()->set_count(6); }), uncovered);
  EXPECT_THAT(forged([](auto& lap) { lap.mutable_blocks(1)->set_lanes(3); }), uncovered);
  EXPECT_THAT(forged([](auto& lap) { lap.mutable_blocks(1)->set_count(5); }), uncovered);
  EXPECT_THAT(forged([](auto& lap) { lap.mutable_blocks(0)->add_indices(0); }),
              HasSubstr("to spare"));
  EXPECT_THAT(forged([](auto& lap) { lap.mutable_blocks()->SwapElements(0, 1); }),
              HasSubstr("the result claims"));
}

}  // namespace
}  // namespace arena::testing

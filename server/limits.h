// The limits of the server and the tools around it. docs/limits.md explains them.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace arena {

// Experiments.
inline constexpr size_t kMaxSweepCells = 100'000;
inline constexpr size_t kMaxThreads = 1024;

// Sealed bots and their images. A host chooses the limits of server/docker/confinement.h.
// Bounds the files of a saved archive, its layers once decompressed, and the files in those layers.
inline constexpr uint64_t kMaxImageGib = 4;
inline constexpr uint64_t kMaxImageLayers = 120;  // The engine stacks few more.
inline constexpr uint64_t kMaxArchiveEntries = 4096;
inline constexpr uint64_t kMaxImageJsonMib = 1;  // Its manifest, and its configuration.
inline constexpr uint64_t kSealedTmpMib = 64;
inline constexpr uint64_t kSealedShmMib = 16;
inline constexpr uint64_t kSealedOpenFiles = 1024;
// This much of the start of a bot's output is kept, and as much of its end.
inline constexpr uint64_t kKeptOutputKib = 32;

// Transcripts.
inline constexpr size_t kMaxChunkBytes = size_t{256} << 20;    // Before compression.
inline constexpr size_t kDiskReserveBytes = size_t{16} << 20;  // Kept free for results.

// The server.
inline constexpr std::chrono::seconds kJoinTime{60};  // From opening a stream to its Join.
// For both seats of a league match to join.
inline constexpr std::chrono::seconds kMeetingTime{10};
inline constexpr std::chrono::seconds kDrainTime{60};  // For a seat to read its last messages.
inline constexpr size_t kMaxNetworkBytes = size_t{1} << 30;  // In gRPC's buffers.
inline constexpr int kSpareCallThreads = 32;   // For admins and reflection, beside kCallAllowance.
inline constexpr unsigned kSharesPerPool = 3;  // A team may fill one: a thread for each core.

// What may be in use at once, unless the host says otherwise with --limit.
struct Allowance {
  double per_team = 0;
  double in_all = std::numeric_limits<double>::infinity();
};
inline constexpr Allowance kStreamAllowance = {256, 8192};
inline constexpr Allowance kCallAllowance = {4, 64};
inline constexpr Allowance kRoomAllowance = {64, 4096};
inline constexpr Allowance kMatchAllowance = {64, 1024};
inline constexpr Allowance kAttachmentMibAllowance = {256, 1024};
inline constexpr Allowance kMemoryMibAllowance = {4096, 8192};
inline constexpr Allowance kDiskMibAllowance = {.per_team = 8192};  // Free space bounds them all.
inline constexpr Allowance kStoredMibAllowance = {.per_team = 8192};

// Stopping, once the time that --drain gives is up.
inline constexpr std::chrono::seconds kLastResultsTime{4};   // To store interrupted matches.
inline constexpr std::chrono::seconds kLastMessagesTime{2};  // Then, to tell their seats.
inline constexpr std::chrono::seconds kStopTime{7};          // For both, and for threads to end.
inline constexpr std::chrono::seconds kLastLinesTime{1};     // Then, to write the log.

// The log and the web.
inline constexpr size_t kMaxUnwrittenLogLines = 4096;
inline constexpr size_t kMaxLogMessageBytes = 4096;
inline constexpr size_t kMaxHttpConnections = 256;
inline constexpr size_t kMaxHttpHeaderBytes = 8192;
inline constexpr std::chrono::seconds kHttpRequestTime{5};
inline constexpr std::chrono::seconds kHttpResponseTime{30};

// The service clock gets a heartbeat this often, and takes a longer gap than the second for a
// stall.
inline constexpr std::chrono::milliseconds kHeartbeatInterval{25};
inline constexpr std::chrono::milliseconds kMaxHeartbeatGap{75};
// A stall or a delay of at least this length is logged, and excuses the entries that it held up.
inline constexpr std::chrono::seconds kMinReportedDelay{1};

// A practice match in which no round is played for this long is interrupted.
inline constexpr std::chrono::hours kIdleMatchTimeout{2};
// While none of its seats is connected, the timeout is its return time, within these bounds.
inline constexpr std::chrono::seconds kMinUnattendedTimeout{30};
inline constexpr std::chrono::seconds kMaxUnattendedTimeout{600};

// The fraction of each server-wide quota that only a competition's matches may use.
inline constexpr double kReservedFraction = 0.25;
// An entry whose bot neither plays nor asks for a match for this long counts as abandoned.
inline constexpr std::chrono::seconds kEntrySessionTimeout{30};
// After this many failed qualifiers, an entry may play one qualifier in each interval.
inline constexpr size_t kMaxUnthrottledQualifiers = 100;
inline constexpr std::chrono::seconds kThrottledQualifierInterval{60};

}  // namespace arena

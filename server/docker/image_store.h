#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "server/docker/engine.h"
#include "server/docker/launcher.h"

namespace arena {

// An image that the engine holds.
struct LoadedImage {
  std::string id;
  std::vector<std::string> command;
};

// Loads frozen images into the engine, each once however many threads ask. Thread-safe.
class ImageStore {
 public:
  // An error is kInvalid if the image may be at fault, and kOverLimit if the engine's disk is full.
  Result<LoadedImage> Get(const Engine& engine, const std::string& digest,
                          const Launcher::Fetch& fetch);

 private:
  std::mutex& GetImageMutex(const std::string& digest);

  std::mutex mutex_;
  std::map<std::string, std::mutex> image_mutexes_;
};

// Makes an image with no files, and returns its ID. The caller removes it.
Result<std::string> ImportEmptyImage(const Engine& engine);

}  // namespace arena

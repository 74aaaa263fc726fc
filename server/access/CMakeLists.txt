arena_library(arena_access
  SOURCES access.cc certificate.cc
  PUBLIC arena_client arena_store
  PRIVATE OpenSSL::Crypto spdlog::spdlog)

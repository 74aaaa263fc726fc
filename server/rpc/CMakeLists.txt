arena_library(arena_rpc
  SOURCES
    admin_service.cc
    arena_service.cc
    competition_service.cc
    field_count.cc
    gate.cc
    health_service.cc
    library_logs.cc
    listener.cc
    records_service.cc
    seat_socket.cc
    server.cc
    server_credentials.cc
    stream_queue.cc
  PUBLIC arena_core
  PRIVATE arena_access arena_competition arena_web arena_wire gRPC::grpc++_reflection spdlog::spdlog
          $<TARGET_NAME_IF_EXISTS:absl::log_initialize>)

# Code is generated at build time, by the protoc that matches the installed libraries.
set(services admin arena competition records)
set(schemas game job transcript ${services})

list(TRANSFORM services PREPEND arena/v1/)
list(TRANSFORM schemas PREPEND arena/v1/)
set(generated)
foreach(suffix IN ITEMS pb.cc pb.h)
  list(TRANSFORM schemas APPEND .${suffix} OUTPUT_VARIABLE messages)
  list(TRANSFORM services APPEND .grpc.${suffix} OUTPUT_VARIABLE stubs)
  list(APPEND generated ${messages} ${stubs})
endforeach()
list(TRANSFORM generated PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
list(TRANSFORM services APPEND .proto)
list(TRANSFORM schemas APPEND .proto)

add_custom_command(
  OUTPUT ${generated}
  COMMAND protobuf::protoc -I. --cpp_out=${CMAKE_CURRENT_BINARY_DIR} ${schemas}
  COMMAND protobuf::protoc -I. --grpc_out=${CMAKE_CURRENT_BINARY_DIR}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${services}
  DEPENDS ${schemas}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_custom_target(arena_generated DEPENDS ${generated})

arena_library(arena_schema SOURCES ${generated} PUBLIC protobuf::libprotobuf gRPC::grpc++)
add_dependencies(arena_schema arena_generated)
set_target_properties(arena_schema PROPERTIES UNITY_BUILD OFF)  # Its files reuse names.
target_include_directories(arena_schema SYSTEM PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)

arena_library(arena_wire
  SOURCES game_wire.cc geometry_wire.cc seat_wire.cc status.cc
  PUBLIC arena_schema arena_game)

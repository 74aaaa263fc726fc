# What `arena new` writes. The files are compiled into the program as text.
arena_library(arena_starters)
arena_embed(arena_starters Starters BASE .
  FILES cpp/CMakeLists.txt cpp/Dockerfile cpp/adversary.cc cpp/learner.cc dockerignore
    python/Dockerfile python/adversary.py python/learner.py)

# The C++ ones are also built here, to be linted and tested.
foreach(seat IN ITEMS adversary learner)
  add_executable(starter_${seat} cpp/${seat}.cc)
  target_link_libraries(starter_${seat} PRIVATE arena_client arena_adversaries arena_learners)
endforeach()

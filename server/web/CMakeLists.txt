arena_library(arena_web
  SOURCES http_server.cc link_use.cc match_watch.cc metrics.cc public_view.cc
    site.cc
  PUBLIC arena_core
  PRIVATE arena_assets arena_competition arena_log arena_transcript Boost::headers
          nlohmann_json::nlohmann_json PkgConfig::Prometheus spdlog::spdlog Threads::Threads)

arena_library(arena_assets)
arena_embed(arena_assets WebAssets BASE assets
  FILES charts.js report.html report.js route_map.js site.css site.html site.js style.css
    ${ARENA_CHART_JS})

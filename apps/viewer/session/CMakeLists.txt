find_package(Threads REQUIRED)

viewer_part(session command_line.cpp export_job.cpp keeper.cpp probe.cpp safe_files.cpp session.cpp shelf.cpp watcher.cpp)
target_link_libraries(viewer_session PUBLIC Threads::Threads PRIVATE drumlin_platform)

find_package(glm REQUIRED)
find_package(Threads REQUIRED)

viewer_part(player arrival.cpp builder.cpp history.cpp hotbar.cpp nearby.cpp player.cpp walker.cpp)
target_link_libraries(viewer_player PUBLIC glm::glm Threads::Threads)

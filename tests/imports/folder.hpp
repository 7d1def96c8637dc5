#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <drumlin/files.hpp>
#include <filesystem>
#include <fstream>

#include "engine/support.hpp"
#include "support/scratch_folder.hpp"

namespace drumlin::test {

/// Gives each test a folder for a recipe and its files, which is not the working one.
class WithFiles : public ::testing::Test {
  protected:
    [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }
    void put(const std::string& name, std::string_view bytes) const {
        std::filesystem::create_directories((folder_ / name).parent_path());
        std::ofstream(path(name), std::ios::binary) << bytes;
    }
    [[nodiscard]] std::string get(const std::string& name) const {
        return checked(FileAssets().read(path(name), 1U << 30U));
    }

    [[nodiscard]] Result<World> open(const std::string& recipe) const {
        put("world.toml", recipe);
        return open_recipe(path("world.toml")).and_then([](const Recipe& read) { return World::create(read); });
    }
    [[nodiscard]] std::string refusal(const std::string& recipe) const {
        const Result<World> world = open(recipe);
        return world ? "no error" : render(world.error());
    }

  private:
    ScratchFolder folder_;
};

template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

}  // namespace drumlin::test

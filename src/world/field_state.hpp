#pragma once

#include <drumlin/world.hpp>

#include "field/program.hpp"

namespace drumlin {

struct Field::State {
    std::string name;
    bool depends_on_y;
    field::Program program;
};

}  // namespace drumlin

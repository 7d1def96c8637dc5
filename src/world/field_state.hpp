#pragma once

#include <drumlin/world.hpp>

#include "field/program.hpp"

namespace drumlin {

struct Field::State {
    std::string name;
    bool depends_on_y;
    std::shared_ptr<const field::Graph> graph;  ///< Owns the samplers.
    field::Program program;
};

}  // namespace drumlin

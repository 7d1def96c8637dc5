#pragma once
#pragma GCC system_header

#define make_filter plain_make_filter
#include_next <oneapi/tbb/parallel_pipeline.h>
#undef make_filter

#include <cstdlib>
#include <utility>
#include <vector>

#include "../../order.hpp"

namespace tbb {

template <class Body>
struct Stage {
    filter_mode mode;
    Body body;
};

template <class In, class Out, class Body>
Stage<Body> make_filter(filter_mode mode, const Body& body) {
    return {mode, body};
}

template <class Earlier, class Body>
std::pair<Earlier, Stage<Body>> operator&(const Earlier& earlier, const Stage<Body>& stage) {
    return {earlier, stage};
}

/// Only for a parallel stage between two that are in order. An item then starts after the one `tokens` before it ends.
template <class Chain>
void parallel_pipeline(std::size_t tokens, const Chain& chain) {
    using drumlin::annotated::Turn;
    const auto& first = chain.first.first;
    const auto& middle = chain.first.second;
    const auto& last = chain.second;
    if (first.mode != filter_mode::serial_in_order || last.mode != first.mode) std::abort();
    struct Item {
        decltype(first.body(std::declval<flow_control&>())) value;
        char* token;
    };

    std::vector<char> token_marks(tokens);
    std::size_t count = 0;
    char first_mark;
    char last_mark;
    drumlin::annotated::Call call;
    const auto start = [&](flow_control& control) {
        const Turn task = call.task();
        const Turn serial(first_mark);
        char& token = token_marks[count++ % tokens];
        const Turn item(token);
        return Item{first.body(control), &token};
    };
    const auto work = [&](Item given) {
        const Turn task = call.task();
        const Turn item(*given.token);
        return Item{middle.body(given.value), given.token};
    };
    const auto finish = [&](Item given) {
        const Turn task = call.task();
        const Turn serial(last_mark);
        const Turn item(*given.token);
        last.body(given.value);
    };
    parallel_pipeline(tokens, plain_make_filter<void, Item>(first.mode, start) &
                                  plain_make_filter<Item, Item>(middle.mode, work) &
                                  plain_make_filter<Item, void>(last.mode, finish));
}

}  // namespace tbb

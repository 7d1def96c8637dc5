#pragma once
#pragma GCC system_header

#define parallel_for plain_parallel_for
#include_next <oneapi/tbb/parallel_for.h>
#undef parallel_for

#include "../../order.hpp"

namespace tbb {

template <class Range, class Body>
void parallel_for(const Range& range, const Body& body) {
    drumlin::annotated::Call call;
    plain_parallel_for(range, [&](const Range& part) {
        const auto task = call.task();
        body(part);
    });
}

template <class Index, class Body>
void parallel_for(Index first, Index last, const Body& body) {
    parallel_for(blocked_range<Index>(first, last), [&](const blocked_range<Index>& part) {
        for (Index i = part.begin(); i < part.end(); ++i) body(i);
    });
}

}  // namespace tbb

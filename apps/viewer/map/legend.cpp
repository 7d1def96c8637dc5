#include "map/legend.hpp"

#include <cmath>

#include "scene/numbers.hpp"

namespace drumlin::viewer {

Range heat_range(Range values, const std::optional<Range>& present) {
    if (present && values.low >= present->low && values.high <= present->high &&
        values.high - values.low >= 0.3 * (present->high - present->low)) {
        return *present;
    }
    if (values.low == values.high) {
        if (values.low == 0 || values.low == 1) return {0, 1};
        values = {values.low - std::abs(values.low) / 2, values.high + std::abs(values.high) / 2};
    }
    const double unit = round_length((values.high - values.low) / 10);
    return {std::floor(values.low / unit) * unit + 0.0, std::ceil(values.high / unit) * unit + 0.0};
}

}  // namespace drumlin::viewer

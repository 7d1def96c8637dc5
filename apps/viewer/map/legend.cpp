#include "map/legend.hpp"

#include <algorithm>
#include <cmath>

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
    const double tenth = (values.high - values.low) / 10;
    const double power = std::pow(10.0, std::floor(std::log10(tenth)));
    const double unit = power * (tenth >= 5 * power ? 5 : tenth >= 2 * power ? 2 : 1);
    return {std::floor(values.low / unit) * unit + 0.0, std::ceil(values.high / unit) * unit + 0.0};
}

}  // namespace drumlin::viewer

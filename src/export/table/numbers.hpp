#pragma once

#include <array>
#include <drumlin/result.hpp>
#include <optional>
#include <string_view>

namespace drumlin::exporting {

/// Reads the numbers of one file as spreadsheets write them: 1234.5, 1234,5, 1,234.5, 1.234,5 or 1 234,5.
/// Only the likes of 1,234 and 1.234 can be read two ways, and the file's other numbers settle those.
class NumberReader {
  public:
    /// `usual_mark` is the decimal mark, '.' or ',', to assume if no number shows one.
    explicit NumberReader(char usual_mark) : usual_mark_(usual_mark) {}

    /// The number, unless `text` is none or could be read two ways. Notes how its marks are used.
    [[nodiscard]] std::optional<double> read_plain(std::string_view text);
    /// For what `read_plain` left, once it has seen as much of the file as it can.
    [[nodiscard]] Result<double> read_doubtful(std::string_view text) const;
    [[nodiscard]] char decimal_mark() const;

    [[nodiscard]] static bool is_number(std::string_view text);

  private:
    struct Use {
        bool decimal = false;
        bool thousands = false;
    };
    [[nodiscard]] Use& use_of(char mark) { return uses_[mark == ',' ? 1 : 0]; }
    [[nodiscard]] const Use& use_of(char mark) const { return uses_[mark == ',' ? 1 : 0]; }

    char usual_mark_;
    std::array<Use, 2> uses_;
};

}  // namespace drumlin::exporting

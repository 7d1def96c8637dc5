#pragma once

#include <optional>
#include <string>

#include "session/export_job.hpp"
#include "ui/workbench.hpp"

namespace drumlin::viewer {

/// Chooses a region and a format, and exports in the background, which goes on if the dialog is closed.
class ExportDialog {
  public:
    explicit ExportDialog(const Wake& wake) : job_(wake) {}

    void open(const Workbench& bench);
    /// Whether it was open.
    bool close() { return std::exchange(open_, false); }
    [[nodiscard]] bool is_open() const { return open_; }

    [[nodiscard]] bool is_writing() const { return job_.running(); }

    /// Takes from `input` a drag that marks a region on the map.
    void take_drag(const Workbench& bench, Input& input);
    void draw(const Workbench& bench);

  private:
    void set_area(const Workbench& bench, Area area);
    [[nodiscard]] Region::Size size() const;
    [[nodiscard]] ExportOptions options() const;
    void name_file(const Workbench& bench);

    void draw_outline(const Workbench& bench) const;
    void draw_field(const Workbench& bench);
    void draw_format(const Workbench& bench);
    void draw_region(const Workbench& bench);
    void draw_command(const Workbench& bench) const;
    void draw_actions(const Workbench& bench);
    void start(const Workbench& bench);
    void take_outcome(const Workbench& bench);

    bool open_ = false;
    ExportFormat format_ = choose_format("map", {}).value_or(ExportFormat{});
    std::optional<std::string> field_;
    std::string file_;
    std::string usual_file_;  ///< What `file_` is unless the user has changed it.

    bool follows_view_ = true;
    Area area_;
    double step_ = 1;
    bool own_step_ = false;
    std::optional<Range> y_;
    std::optional<Position> drag_from_;

    std::optional<std::string> in_the_way_;  ///< A file that the user is being asked about.
    std::string writing_;
    std::optional<Error> error_;
    std::string advice_;
    ExportJob job_;
};

}  // namespace drumlin::viewer

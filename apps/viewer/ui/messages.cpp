#include "ui/messages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "ui/window.hpp"

namespace drumlin::viewer {
namespace {

constexpr double kNewsSeconds = 4;
constexpr double kWarningSeconds = 10;

std::string sentence(std::string text) {
    if (text.empty()) return text;
    text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
    return text.ends_with('?') ? text : text + '.';
}

void wrapped(Widgets& widgets, std::string_view text, float width, ImU32 color, ImFont* font = nullptr) {
    ImGui::PushTextWrapPos(width);
    widgets.text(text, color, font);
    ImGui::PopTextWrapPos();
}

/// The source line and the marks under it, as the command line prints them.
std::string marked_line(const Error& error) {
    const std::string whole = render({.message = "", .location = error.location});
    return whole.substr(whole.find('\n') + 1);
}

void draw_error(Widgets& widgets, Pixel picture, const Error& error) {
    const float width = std::min(static_cast<float>(picture.x) - widgets.length(24), widgets.length(900));
    const float text_width = width - widgets.length(12);
    ImGui::SetNextWindowSizeConstraints({0, 0}, {width, static_cast<float>(picture.y)});
    widgets.begin_card("error", {static_cast<float>(picture.x) / 2, widgets.length(12)}, {0.5F, 0}, kWarningCard, true);
    if (const std::optional<Location>& place = error.location) {
        wrapped(widgets, fmt::format("{}, line {}", place->file, place->line), text_width, kWarning,
                widgets.theme().strong);
    }
    wrapped(widgets, sentence(error.message), text_width, kText);
    if (error.location) widgets.text(marked_line(error), kText, widgets.theme().mono);
    if (!error.help.empty()) wrapped(widgets, sentence(error.help), text_width, kWarning);
    ImGui::End();
}

}  // namespace

std::string in_words(const Error& error) {
    return sentence(error.message) + (error.help.empty() ? "" : " ") + sentence(error.help);
}

void Messages::tell(std::string news) {
    news_ = std::move(news);
    latest_from_ = 0;
    is_warning_ = false;
    until_ = Window::now() + kNewsSeconds;
}

void Messages::tell_at_length(std::string news, bool is_warning) {
    news_ = std::move(news);
    latest_from_ = 0;
    is_warning_ = is_warning;
    until_ = Window::now() + kWarningSeconds;
}

void Messages::add(const std::string& news, bool is_warning) {
    const std::string last = news_.substr(latest_from_);
    if (Window::now() >= until_ || last == news) return tell_at_length(news, is_warning);
    tell_at_length(last + '\n' + news, is_warning || is_warning_);
    latest_from_ = last.size() + 1;
}

void Messages::warn(const Error& error) { tell_at_length(in_words(error), true); }

std::optional<double> Messages::expiry() const { return until_ > 0 ? std::optional(until_) : std::nullopt; }

void Messages::draw(Widgets& widgets, Report& report, Pixel picture, const std::optional<Error>& error) {
    if (error) draw_error(widgets, picture, *error);
    report.add("error", error ? render(*error) : "");
    report.add("news", news_);
    if (Window::now() >= until_) until_ = 0;
    if (until_ == 0) return;
    // Clear of the hotbar.
    const ImVec2 at(static_cast<float>(picture.x) / 2, static_cast<float>(picture.y) - widgets.length(104));
    widgets.begin_card("news", at, {0.5F, 1}, is_warning_ ? kWarningCard : kCard, true);
    wrapped(widgets, news_, std::min(static_cast<float>(picture.x) - widgets.length(36), widgets.length(640)), kText);
    ImGui::End();
}

}  // namespace drumlin::viewer

#include "core/study/document/figure_style.hpp"

#include "core/study/document/field.hpp"
#include "core/study/document/schema.hpp"
#include "core/study/document/toml_edit.hpp"

namespace concord::study {
namespace {

FigureStyle::Axis read_axis_style(const Field& table, const std::string& letter) {
    FigureStyle::Axis axis;
    if (const auto label = table.find(letter + "_label")) axis.label = label->text();
    if (const auto min = table.find(letter + "_min")) axis.min = min->number();
    if (const auto max = table.find(letter + "_max")) axis.max = max->number();
    if (axis.min && axis.max && *axis.min >= *axis.max)
        table.require(letter + "_max").fail("this must be above " + letter + "_min");
    return axis;
}

FigureStyle read_figure_style(const Field& table) {
    check_keys(table);
    FigureStyle style{.x = read_axis_style(table, "x"), .y = read_axis_style(table, "y")};
    if (const auto title = table.find("title")) style.title = title->text();
    if (const auto axes = table.find("axes"))
        style.axes = axes_names.at(axes->choice("axes", {axes_names.begin(), axes_names.end()}));
    if (const auto parts = table.find("parts")) style.shows_parts = parts->flag();
    if (const auto alone = table.find("sector_alone")) style.is_sector_alone = alone->flag();
    if (const auto sector = table.find("sector")) {
        const std::vector<double> angles = sector->numbers();
        if (angles.size() != 2 || std::abs(angles[0]) > 180 || angles[1] < 0.5 || angles[1] > 90)
            sector->fail("expected a direction from -180 to 180 and a half width from 0.5 to 90, such as [0, 15]");
        style.sector = {angles[0], angles[1]};
    }
    return style;
}

/// Each key, with its value as TOML or nothing.
std::vector<std::pair<std::string, std::string>> style_entries(const FigureStyle& style) {
    const auto text = [](const std::string& value) { return value.empty() ? "" : toml_string(value); };
    const auto number = [](std::optional<double> value) { return value ? toml_number(*value) : ""; };
    return {
        {"title", text(style.title)},
        {"axes", text(style.axes)},
        {"x_label", text(style.x.label)},
        {"x_min", number(style.x.min)},
        {"x_max", number(style.x.max)},
        {"y_label", text(style.y.label)},
        {"y_min", number(style.y.min)},
        {"y_max", number(style.y.max)},
        {"parts", style.shows_parts ? "true" : ""},
        {"sector", style.sector ? "[" + number(style.sector->at(0)) + ", " + number(style.sector->at(1)) + "]" : ""},
        {"sector_alone", style.is_sector_alone ? "true" : ""}};
}

}  // namespace

FigureStyles read_figure_styles(const Field& root) {
    FigureStyles styles;
    if (const auto figures = root.find("figures")) {
        for (const Field& table : figures->members()) styles[table.key()] = read_figure_style(table);
    }
    return styles;
}

std::string with_figure_styles(std::string text, const FigureStyles& before, const FigureStyles& after) {
    for (const auto& [name, style] : before) {
        if (!after.contains(name)) text = without_value(text, {"figures", name});
    }
    for (const auto& [name, style] : after) {
        const auto earlier = style_entries(before.contains(name) ? before.at(name) : FigureStyle{});
        const auto wanted = style_entries(style);
        for (std::size_t k = 0; k < wanted.size(); ++k) {
            if (wanted[k] == earlier[k]) continue;
            const FieldPath path{"figures", name, wanted[k].first};
            text = wanted[k].second.empty() ? without_value(text, path) : with_value(text, path, wanted[k].second);
        }
    }
    return text;
}

}  // namespace concord::study

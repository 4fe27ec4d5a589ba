//! Each measure against each thing that was varied, as SVG.

use std::ops::Range;

use fskernel::Result;
use fuss_text::printable_line;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::plan::Plan;
use super::summary::{Case, rounded};
use crate::Estimate;

/// Okabe and Ito's, which people who are colour-blind can tell apart.
const INKS: [(u8, u8, u8); 7] = [
    (0, 114, 178),
    (213, 94, 0),
    (0, 158, 115),
    (204, 121, 167),
    (230, 159, 0),
    (86, 180, 233),
    (0, 0, 0),
];
const TEXT: (&str, u32) = ("sans-serif", 15);
const PANEL: (u32, u32) = (560, 400);
/// Across, and down.
const MOST_PANELS: usize = 10;
const MOST_LETTERS: usize = 40;
/// Past this, the span of an axis may overflow.
const LARGEST: f64 = 1e150;

/// `None` if nothing was varied, or nothing measured.
pub fn draw(plan: &Plan, cases: &[Case]) -> Result<Option<String>> {
    let factors = Vec::from_iter(plan.factors().map(|it| &*it.column));
    let (across, down) = (factors.len().min(MOST_PANELS), plan.measures.len().min(MOST_PANELS));
    if across * down == 0 {
        return Ok(None);
    }
    let mut svg = String::new();
    {
        let sheet =
            SVGBackend::with_string(&mut svg, (PANEL.0 * across as u32, PANEL.1 * down as u32))
                .into_drawing_area();
        sheet.fill(&WHITE)?;
        for (index, area) in sheet.split_evenly((down, across)).iter().enumerate() {
            let (factor, measure) = (index % across, index / across);
            Panel { cases, factors: &factors, factor, measure }
                .draw(area, &plan.measures[measure].name)?;
        }
        sheet.present()?;
    }
    Ok(Some(svg))
}

struct Panel<'a> {
    cases: &'a [Case],
    factors: &'a [&'a str],
    factor: usize,
    measure: usize,
}

/// The cases in which all other factors are the same.
struct Series {
    label: String,
    points: Vec<(f64, Estimate)>,
}

impl Panel<'_> {
    fn draw(&self, area: &DrawingArea<SVGBackend, Shift>, measure: &str) -> Result {
        let names = self.names();
        let (all, are_lines) = self.series(&names);
        let points = || all.iter().flat_map(|series| &series.points);
        let heights = points().flat_map(|(_, it)| [it.value, it.low, it.high]).flatten();
        let across = if names.is_empty() {
            span(points().map(|(x, _)| *x))
        } else {
            -0.5..names.len() as f64 - 0.5
        };
        let mut builder = ChartBuilder::on(area);
        builder.margin(16).x_label_area_size(48).y_label_area_size(84);
        // The legend gets room of its own, above all points.
        let (mut up, rows) = (span(heights), if all.len() > 1 { all.len() as f64 } else { 0.0 });
        up.end += (up.end - up.start) * rows / (15.0 - rows) * 1.4;
        let mut chart = builder.build_cartesian_2d(across, up)?;
        let name = |x: &f64| match names.get(x.round() as usize) {
            _ if names.is_empty() => tick(*x),
            Some(name) if (x - x.round()).abs() < 1e-6 => shortened(name),
            _ => String::new(),
        };
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style(TEXT)
            .y_labels(8)
            .x_labels(names.len().clamp(7, 12));
        mesh.x_label_formatter(&name).y_label_formatter(&|y| tick(*y));
        mesh.x_desc(shortened(self.factors[self.factor])).y_desc(shortened(measure)).draw()?;
        for (Series { label, points }, (red, green, blue)) in all.iter().zip(INKS) {
            let (ink, radius) = (RGBColor(red, green, blue), if are_lines { 4 } else { 2 });
            let means = Vec::from_iter(points.iter().filter_map(|(x, it)| Some((*x, it.value?))));
            let intervals =
                points.iter().filter_map(|(x, it)| Some([(*x, it.low?), (*x, it.high?)]));
            chart.draw_series(
                intervals.map(|ends| PathElement::new(ends, ink.stroke_width(radius / 2))),
            )?;
            let dots = chart
                .draw_series(means.iter().map(|&point| Circle::new(point, radius, ink.filled())))?;
            if all.len() > 1 {
                dots.label(shortened(label))
                    .legend(move |(x, y)| Circle::new((x + 8, y), 4, ink.filled()));
            }
            chart.draw_series(
                (are_lines && names.is_empty()).then(|| PathElement::new(means, ink)),
            )?;
        }
        if all.len() > 1 {
            let mut legend = chart.configure_series_labels();
            legend
                .label_font(TEXT)
                .background_style(WHITE.mix(0.8))
                .position(SeriesLabelPosition::UpperLeft)
                .draw()?;
        }
        Ok(())
    }

    /// The factor's values, if they are not all numbers.
    fn names(&self) -> Vec<&str> {
        let values = || self.cases.iter().filter_map(|case| case.values.get(self.factor));
        let (are_numbers, mut names) =
            (values().all(|value| value.parse().is_ok_and(fits)), Vec::new());
        for value in values().filter(|_| !are_numbers) {
            names.extend((!names.contains(&&**value)).then_some(&**value));
        }
        names
    }

    /// With too many for a colour each, all points are one cloud. Says whether they are lines.
    fn series(&self, names: &[&str]) -> (Vec<Series>, bool) {
        let mut all = Vec::<Series>::new();
        for case in self.cases {
            let Some(value) = case.values.get(self.factor) else { continue };
            let x = names
                .iter()
                .position(|name| name == value)
                .map(|it| it as f64)
                .or(value.parse().ok());
            let Estimate { value: mean, low, high } = case.measures[self.measure];
            let [value, low, high] = [mean, low, high].map(|it| it.filter(|&it| fits(it)));
            let others = self
                .factors
                .iter()
                .zip(&case.values)
                .enumerate()
                .filter(|(index, _)| *index != self.factor);
            let label =
                Vec::from_iter(others.map(|(_, (name, value))| format!("{name} = {value}")))
                    .join(", ");
            let place = all.iter().position(|series| series.label == label).unwrap_or_else(|| {
                all.push(Series { label, points: Vec::new() });
                all.len() - 1
            });
            all[place].points.extend(x.map(|x| (x, Estimate { value, low, high })));
        }
        all.iter_mut()
            .for_each(|series| series.points.sort_by(|one, other| one.0.total_cmp(&other.0)));
        if all.len() <= INKS.len() {
            return (all, true);
        }
        (
            vec![Series {
                label: String::new(),
                points: all.into_iter().flat_map(|it| it.points).collect(),
            }],
            false,
        )
    }
}

fn fits(number: f64) -> bool {
    number.abs() < LARGEST
}

/// With room at both ends, and never so narrow that it has no ticks.
fn span(numbers: impl Iterator<Item = f64>) -> Range<f64> {
    let ends = numbers.map(|it| (it, it)).reduce(|all, it| (all.0.min(it.0), all.1.max(it.1)));
    let (least, greatest) = ends.unwrap_or_default();
    let size = least.abs().max(greatest.abs());
    let room = match greatest - least {
        _ if size < 1.0 / LARGEST => 1.0,
        width if width > 1e-9 * size => 0.06 * width,
        _ => 0.06 * size,
    };
    least - room..greatest + room
}

/// Without the error that adding up steps leaves.
fn tick(number: f64) -> String {
    let number: f64 = format!("{number:.10e}").parse().unwrap_or(number);
    if (1e-4..1e9).contains(&number.abs()) { number.to_string() } else { rounded(number) }
}

fn shortened(text: &str) -> String {
    let letters = Vec::from_iter(printable_line(text).chars());
    match letters.len().checked_sub(MOST_LETTERS) {
        Some(over @ 1..) => ['…'].iter().chain(&letters[over..]).collect(),
        _ => letters.into_iter().collect(),
    }
}

//! Each pairing's goal balance with its interval, as SVG.

use fuss_sdk::Result;
use fuss_study::Estimate;
use plotters::prelude::*;

use crate::summary::Record;

const INK: RGBColor = RGBColor(0, 114, 178);
const TEXT: (&str, u32) = ("sans-serif", 15);

pub fn draw(records: &[Record]) -> Result<String> {
    let ends = records.iter().flat_map(|it| {
        [it.balance_per_game.value, it.balance_per_game.low, it.balance_per_game.high]
    });
    let reach = 1.1 * ends.flatten().map(f64::abs).fold(1.0, f64::max);
    let rows = records.len() as i32;
    // From the top down, with a row of room at each end.
    let name = |row: &i32| {
        let record = usize::try_from(rows - row).ok().and_then(|index| records.get(index));
        record.map_or(String::new(), |it| {
            format!("{} v {}, n = {}", it.team, it.opponent, it.matches)
        })
    };
    let mut svg = String::new();
    {
        let sheet =
            SVGBackend::with_string(&mut svg, (720, 120 + 40 * rows as u32)).into_drawing_area();
        sheet.fill(&WHITE)?;
        let mut builder = ChartBuilder::on(&sheet);
        builder.margin(16).x_label_area_size(48).y_label_area_size(160);
        let mut chart = builder.build_cartesian_2d(-reach..reach, 0..rows + 1)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_mesh().label_style(TEXT).y_labels(records.len() + 2).y_label_formatter(&name);
        // Zero comes out a little below itself, and would get a sign.
        mesh.x_label_formatter(&|balance| format!("{:.1}", balance + 1e-9));
        mesh.x_desc("Goal balance per game, with its 95% interval").draw()?;
        chart.draw_series([PathElement::new([(0.0, 0), (0.0, rows + 1)], BLACK.mix(0.3))])?;
        for (record, row) in records.iter().zip((1..=rows).rev()) {
            let Estimate { value, low, high } = record.balance_per_game;
            let interval = low.zip(high).map(|(low, high)| [(low, row), (high, row)]);
            chart.draw_series(interval.map(|ends| PathElement::new(ends, INK.stroke_width(3))))?;
            chart.draw_series(value.map(|value| Circle::new((value, row), 6, INK.filled())))?;
        }
        sheet.present()?;
    }
    Ok(svg)
}

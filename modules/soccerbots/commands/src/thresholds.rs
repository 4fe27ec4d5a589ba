//! Each specialist's thresholds over a match, as SVG.

use std::collections::BTreeMap;
use std::path::Path;

use fuss_soccerbots::built_in::Specialists;
use fuss_soccerbots::model::Side;
use libfuss::Result;
use plotters::prelude::*;

const TEXT: (&str, u32) = ("sans-serif", 15);
const TASKS: [(&str, RGBColor); 3] = [
    ("centre", RGBColor(0, 158, 115)),
    ("attacker", RGBColor(213, 94, 0)),
    ("defender", RGBColor(0, 114, 178)),
];

/// A file for each side that specialises.
pub fn plot_into(folder: &Path, history: &BTreeMap<u64, Specialists>) -> Result {
    for (side, name) in [(Side::Left, "left"), (Side::Right, "right")] {
        let own = history.iter().filter(|(key, _)| *key % 2 == side.key());
        let samples = Vec::from_iter(own.map(|(key, team)| ((key / 2) as f64 / 60.0, team)));
        if !samples.is_empty() {
            let path = folder.join(format!("{name}-thresholds.svg"));
            std::fs::write(&path, draw(&samples)?)
                .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        }
    }
    Ok(())
}

/// `samples` are by the minute.
fn draw(samples: &[(f64, &Specialists)]) -> Result<String> {
    let minutes = samples.last().map_or(0.0, |it| it.0).ceil().max(1.0);
    let mut svg = String::new();
    {
        let sheet = SVGBackend::with_string(&mut svg, (900, 560)).into_drawing_area();
        sheet.fill(&WHITE)?;
        let (legend, panels) = sheet.split_vertically(30);
        for ((name, colour), x) in TASKS.into_iter().zip((330..).step_by(100)) {
            legend.draw_text(name, &TEXT.into_font().color(&colour), (x, 10))?;
        }
        for (robot, panel) in panels.split_evenly((2, 2)).iter().enumerate() {
            let mut builder = ChartBuilder::on(panel);
            builder.margin(12).x_label_area_size(44).y_label_area_size(56);
            let mut chart = builder.build_cartesian_2d(0.0..minutes, 0.0..1.0)?;
            let label = format!("Thresholds of robot {}", robot + 1);
            let mut mesh = chart.configure_mesh();
            mesh.disable_mesh()
                .label_style(TEXT)
                .x_labels(6)
                .y_labels(3)
                .x_desc("Minutes")
                .y_desc(label)
                .draw()?;
            for (task, (_, colour)) in TASKS.into_iter().enumerate() {
                let points = samples.iter().filter_map(|(minute, team)| {
                    Some((*minute, *team.robots.get(robot)?.thresholds.get(task)?))
                });
                chart.draw_series([PathElement::new(
                    Vec::from_iter(points),
                    colour.stroke_width(2),
                )])?;
            }
        }
        sheet.present()?;
    }
    Ok(svg)
}

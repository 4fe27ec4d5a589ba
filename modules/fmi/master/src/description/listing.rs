//! A description as `fuss check` prints it.

use std::fmt;

use fuss_text::printable_line;

use super::variable::Dimension;
use super::{Causality, Description, Experiment, Variable, Version};

const GROUPS: [(Causality, &str); 6] = [
    (Causality::Input, "inputs"),
    (Causality::Output, "outputs"),
    (Causality::Parameter, "parameters"),
    (Causality::StructuralParameter, "structural parameters"),
    (Causality::CalculatedParameter, "calculated parameters"),
    (Causality::Local, "local variables"),
];
const MOST_LETTERS_OF_START: usize = 24;

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let version = if self.version == Version::Two { 2 } else { 3 };
        let tool = if self.tool.is_empty() {
            String::new()
        } else {
            format!(", made by {}", printable_line(&self.tool))
        };
        writeln!(f, "{}: FMI {version} for Co-Simulation{tool}", printable_line(&self.name))?;
        let (can, answer) = (&self.abilities, |is_so| if is_so { "yes" } else { "no" });
        let abilities = [
            ("steps of varying length", can.varies_steps),
            ("saving its state", can.saves_state),
            ("event mode", can.has_event_mode),
            ("early return", can.returns_early),
        ];
        abilities
            .into_iter()
            .try_for_each(|(ability, is_so)| writeln!(f, "  {ability}: {}", answer(is_so)))?;
        let Experiment { start, stop, step, tolerance } = self.experiment;
        let figures = [
            ("start time", start),
            ("stop time", stop),
            ("step", step),
            ("internal step", can.internal_step),
            ("tolerance", tolerance),
        ];
        figures
            .into_iter()
            .filter_map(|(name, it)| Some((name, it?)))
            .try_for_each(|(name, it)| writeln!(f, "  {name}: {it:?}"))?;
        for (causality, title) in GROUPS {
            let rows = Vec::from_iter(
                self.variables.iter().filter(|it| it.causality == causality).map(|it| self.row(it)),
            );
            let widths: [usize; 5] = std::array::from_fn(|column| {
                rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(200)
            });
            if !rows.is_empty() {
                writeln!(f, "{title}:")?;
            }
            for row in rows {
                let cells = row
                    .iter()
                    .zip(widths)
                    .filter(|(_, width)| *width > 0)
                    .map(|(cell, width)| format!("  {cell:width$}"));
                writeln!(f, "{}", String::from_iter(cells).trim_end())?;
            }
        }
        Ok(())
    }
}

impl Description {
    fn row(&self, variable: &Variable) -> [String; 5] {
        let length = |dimension: &Dimension| match *dimension {
            Dimension::Fixed(length) => format!("[{length}]"),
            Dimension::Of(reference) => format!(
                "[{}]",
                self.variables
                    .iter()
                    .find(|it| it.reference == reference)
                    .map_or("?", |it| &it.name)
            ),
        };
        let tunable = if variable.causality == Causality::Parameter && variable.varies {
            ", tunable"
        } else {
            ""
        };
        let kind = format!(
            "{:?}{}{tunable}",
            variable.kind,
            String::from_iter(variable.dimensions.iter().map(length))
        );
        let start = String::from_iter(variable.start.join(" ").chars().take(MOST_LETTERS_OF_START));
        [&variable.name, &kind, &start, &variable.unit, &variable.about]
            .map(|cell| printable_line(cell).to_string())
    }
}

//! What a heading says of its column.

#[derive(Clone)]
pub struct Column {
    /// As it stands, without its unit.
    pub title: String,
    /// With `_` for spaces and signs, so that it can name a block or a parameter. It may be empty.
    pub name: String,
    /// What stood in brackets after that, or nothing.
    pub unit: String,
}

impl Column {
    pub fn headed(heading: &str) -> Self {
        let heading = heading.trim();
        let in_brackets = |(open, close)| heading.strip_suffix(close)?.split_once(open);
        let (name, unit) =
            [('[', ']'), ('(', ')')].into_iter().find_map(in_brackets).unwrap_or((heading, ""));
        let title = name.trim().into();
        let words = name.split(|c: char| !c.is_alphanumeric() && !"-_./".contains(c));
        let name = Vec::from_iter(words.filter(|word| !word.is_empty())).join("_");
        Self { title, name, unit: unit.trim().into() }
    }

    /// In any letter case.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.to_lowercase() == Self::headed(name).name.to_lowercase()
    }
}

//! The locker-room agreement: what the players have settled before the match, from a team file.

mod duty;
mod style;
mod values;

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::ops::Range;

use fuss_soccer_model::{PlayerId, Vec2};
use serde::Deserialize;
use toml::Spanned;

pub use self::duty::{Duty, Post};
pub use self::style::{Style, Trait};
use self::values::{Length, Number, Span, Spot};
pub use self::values::{Occasion, Technique};

const DEFAULT: &str = include_str!("../../team.toml");
const FORMAT: u32 = 1;

/// What a team's players have settled before the match: formations, roles, set plays, calls, style
/// and techniques. The default is the built-in team's.
#[derive(Clone, Debug)]
pub struct Agreement(Settled);

#[derive(Clone, Debug)]
struct Settled {
    file: TeamFile,
    /// By formation.
    posts: BTreeMap<String, Vec<Post>>,
    style: Style,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TeamFile {
    format: Option<Spanned<u32>>,
    formation: Option<Spanned<String>>,
    switches: Vec<Switch>,
    roles: BTreeMap<Spanned<String>, Role>,
    formations: BTreeMap<String, Spanned<BTreeMap<Number, Position>>>,
    set_plays: BTreeMap<Occasion, SetPlay>,
    say: Option<Say>,
    style: BTreeMap<Trait, Spanned<Length>>,
    techniques: BTreeMap<Technique, bool>,
}

/// The last that applies is in force.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Switch {
    formation: Spanned<String>,
    #[serde(default)]
    from_cycle: u32,
    least_lead: Option<i32>,
    most_lead: Option<i32>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Role {
    pub follows: Spot,
    pub range: Span,
    pub behind_ball: Option<Length>,
    pub advances: Option<Length>,
    pub marks_within: Option<Length>,
    #[serde(default)]
    pub seeks_space: bool,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Position {
    role: Spanned<String>,
    home: Spot,
    kick_off: Spanned<Spot>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SetPlay {
    pause: Option<u16>,
    places: BTreeMap<Number, Place>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Place {
    At(Spot),
    FromBall(Spot),
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Say {
    /// Who is this near the ball and sees it tells the others.
    ball_within: Length,
}

type Mistake = (Range<usize>, String);

impl Agreement {
    /// Reads a team file's text, whose entries replace the built-in team's of the same name. An
    /// error begins with `origin`, such as the file's name, and the line.
    pub fn read(origin: &str, text: &str) -> Result<Self, String> {
        let parse = |text| {
            toml::from_str::<TeamFile>(text)
                .map_err(|e| (e.span().unwrap_or_default(), e.message().into()))
        };
        let merged = parse(DEFAULT).and_then(|default| parse(text)?.over(default));
        let settle =
            |file: TeamFile| Settled { posts: file.posts(), style: Style::new(&file.style), file };
        merged.map(settle).map(Self).map_err(|(span, fault): Mistake| {
            let line = text.get(..span.start).unwrap_or_default().matches('\n').count() + 1;
            format!("{origin}:{line}: {fault}")
        })
    }
}

impl Default for Agreement {
    #[expect(clippy::expect_used, reason = "the built-in file is compiled in, and tested")]
    fn default() -> Self {
        Self::read("team.toml", "").expect("the built-in team file is valid")
    }
}

impl TeamFile {
    fn over(mut self, mut default: Self) -> Result<Self, Mistake> {
        if let Some(format) = self.format.as_ref().filter(|format| *format.get_ref() != FORMAT) {
            return Err((
                format.span(),
                format!("this release reads team files of format {FORMAT}"),
            ));
        }
        let own_roles = Vec::from_iter(self.roles.keys().cloned());
        default.roles.append(&mut self.roles);
        default.formations.append(&mut self.formations);
        default.set_plays.append(&mut self.set_plays);
        default.style.append(&mut self.style);
        default.techniques.append(&mut self.techniques);
        let (formation, say) = (self.formation.or(default.formation), self.say.or(default.say));
        let merged = Self { formation, say, switches: self.switches, ..default };
        merged.check()?;
        own_roles.iter().try_for_each(|role| merged.check_is_played(role))?;
        Ok(merged)
    }

    /// One that nobody plays is most likely a slip of the pen.
    fn check_is_played(&self, role: &Spanned<String>) -> Result<(), Mistake> {
        let mut positions = self.formations.values().flat_map(|it| it.get_ref().values());
        if positions.any(|position| position.role == *role) {
            return Ok(());
        }
        let advice = "Give it to a player, or mend its name.";
        Err((role.span(), format!("no formation has the role {:?}. {advice}", role.get_ref())))
    }

    fn check(&self) -> Result<(), Mistake> {
        let mut named = self.formation.iter().chain(self.switches.iter().map(|it| &it.formation));
        named.try_for_each(|name| check_name("formation", name, &self.formations))?;
        let never_applies =
            |it: &&Switch| it.least_lead.zip(it.most_lead).is_some_and(|(a, b)| a > b);
        if let Some(switch) = self.switches.iter().find(never_applies) {
            return Err((
                switch.formation.span(),
                "give a `least_lead` that is not above `most_lead`".into(),
            ));
        }
        for (name, number) in &self.style {
            if let Some(advice) = name.refuse(*number.get_ref()) {
                return Err((number.span(), advice.into()));
            }
        }
        for (name, formation) in &self.formations {
            if let Some(number) = (2..=PlayerId::PER_SIDE)
                .find(|&it| !formation.get_ref().contains_key(&Number(it.into())))
            {
                return Err((
                    formation.span(),
                    format!("formation {name:?} has no place for number {number}"),
                ));
            }
            for Position { role, kick_off, .. } in formation.get_ref().values() {
                check_name("role", role, &self.roles)?;
                if Vec2::from(*kick_off.get_ref()).x >= 0.0 {
                    return Err((
                        kick_off.span(),
                        "a kick-off spot must be in our half, where x is negative".into(),
                    ));
                }
            }
        }
        Ok(())
    }
}

fn check_name<K: Borrow<str> + Ord, T>(
    what: &str,
    name: &Spanned<String>,
    known: &BTreeMap<K, T>,
) -> Result<(), Mistake> {
    if known.contains_key(name.get_ref().as_str()) {
        return Ok(());
    }
    let known: Vec<&str> = known.keys().map(Borrow::borrow).collect();
    Err((
        name.span(),
        format!("there is no {what} {:?}. Define it, or give one of {known:?}.", name.get_ref()),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_is_told_at_its_line() {
        let one_place = |place: &str| {
            let own = DEFAULT.lines().find(|line| line.starts_with("2 = { role")).unwrap();
            DEFAULT.replace(own, place)
        };
        for (text, line, words) in [
            ("\nformaton = 'x'".into(), 2, "unknown field `formaton`"),
            ("\n\nformation = '4-4-2'".into(), 3, "there is no formation \"4-4-2\""),
            ("format = 2".into(), 1, "of format 1"),
            ("[[switches]]\nleast_lead = 1\nformation = 'bus'".into(), 3, "there is no formation"),
            ("[roles.a]\nfollows = [1, 0]\nrange = [5, -5]".into(), 3, "the lower"),
            ("[roles.a]\nfollows = [nan, 0]\nrange = [0, 5]".into(), 2, "from -200 to 200"),
            ("[set_plays.our-throw]".into(), 1, "expected one of `our-corner`"),
            ("[set_plays.our-corner.places]\n12 = { at = [0, 0] }".into(), 2, "from 2 to 11"),
            ("[style]\npresing = 3".into(), 2, "expected one of `daring`"),
            ("[style]\ntackling = 5".into(), 2, "from 0 to 1"),
            ("[style]\npressing = inf".into(), 2, "from -200 to 200"),
            ("[techniques]\nrepulsoin = true".into(), 2, "expected one of `repulsion`"),
            ("\n[roles.bakc]\nfollows = [1, 0]\nrange = [0, 5]".into(), 2, "has the role \"bakc\""),
            (
                "[[switches]]\nleast_lead = 2\nmost_lead = 1\nformation = '5-4-1'".into(),
                4,
                "not above",
            ),
            (one_place(""), 15, "has no place for number 2"),
            (
                one_place("2 = { role = 'bak', home = [0, 0], kick_off = [-1, 0] }"),
                16,
                "no role \"bak\"",
            ),
            (
                one_place("2 = { role = 'back', home = [0, 0], kick_off = [1, 0] }"),
                16,
                "in our half",
            ),
        ] {
            let text: String = text;
            for saved in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
                let error = Agreement::read("t.toml", &saved).unwrap_err();
                assert!(
                    error.starts_with(&format!("t.toml:{line}: ")) && error.contains(words),
                    "{error}"
                );
            }
        }
    }
}

//! A player with no socket of its own, so that a proxy can host it.

use fuss_soccer_model::{PlayerId, PlayerType, Side, Thought};

use crate::init::LONGEST_TEAM_NAME;
use crate::percept::Percept;
use crate::player_command::PlayerCommand;
use crate::sexp::Reader;

/// The protocol that an [`Agent`] speaks.
pub const PROTOCOL: u32 = 19;

/// Percepts in, commands out.
pub trait Agent: Sized + 'static {
    /// What the players of a team have settled before the match.
    type Agreement;

    /// `origin` is what a message calls the text. An empty text is the default team's.
    fn agree(origin: &str, team_file: &str) -> Result<Self::Agreement, String>;

    /// The types that the team's coach would choose, from number 1.
    fn line_up(types: &[PlayerType]) -> Vec<usize>;

    /// `greeting` is such as `(init l 7 before_kick_off)`. It is to give reasons down to `depth`.
    fn admitted_by(
        greeting: &str,
        team: &str,
        agreement: &Self::Agreement,
        depth: u32,
    ) -> Option<Self>;

    /// Takes in any message that is no [`Percept`], such as the parameters or the referee's calls.
    fn learn(&mut self, message: &str);

    /// Gives the commands that are due, if any.
    fn perceive(&mut self, percept: &Percept) -> Vec<PlayerCommand>;

    /// That behind its last action, once.
    fn thought(&mut self) -> Option<Thought>;

    /// All that it has learnt since it was told the parameters.
    fn memory(&self) -> Vec<u8>;

    /// The reverse of [`Agent::memory`], for one who has just been told the parameters.
    fn recall(&mut self, memory: &[u8]) -> Result<(), String>;
}

/// Who is admitted, and the play mode, from such as `(init l 7 before_kick_off)`.
pub fn read_greeting(greeting: &str) -> Option<(PlayerId, &str)> {
    let mut reader = Reader::new(greeting);
    reader.head().filter(|&head| head == "init")?;
    let id = PlayerId::new(Side::from_name(reader.word()?)?, reader.integer()?)?;
    Some((id, reader.word()?))
}

/// What servers accept, which is also safe in a file's name and in a shell command.
pub fn team_name(text: &str) -> Result<String, String> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    if (1..=LONGEST_TEAM_NAME).contains(&text.len()) && text.chars().all(is_allowed) {
        Ok(text.into())
    } else {
        Err(format!("a team's name has 1 to {LONGEST_TEAM_NAME} letters, digits, `-` or `_`"))
    }
}

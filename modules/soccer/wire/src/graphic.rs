//! A tile of a team's logo, which a coach sends as an XPM image.

use fuss_soccer_model::{Graphic, Side};

use crate::sexp::Reader;
use crate::{ILLEGAL_FORM, Refusal};

const BAD_LOCATION: Refusal = "(warning invalid_tile_location)";
const BAD_DATA: Refusal = "(error invalid_xpm_data)";
const BAD_SIZE: Refusal = "(warning invalid_tile_size)";

/// A logo's size in tiles, and a tile's in pixels.
const COLUMNS: u32 = 32;
const ROWS: u32 = 8;
const TILE_SIZE: usize = 8;

/// Reads a whole `(team_graphic (X Y "XPM LINE" ...))` datagram.
pub fn parse(command: &str, side: Side) -> Result<Graphic, Refusal> {
    let mut reader = Reader::new(command);
    let (x, y) = location(&mut reader).ok_or(ILLEGAL_FORM)?;
    let within = |value: i32, limit| u32::try_from(value).ok().filter(|&value| value < limit);
    // rcssserver warns, and then keeps the tile all the same, though no monitor can show it.
    let (x, y) = within(x, COLUMNS).zip(within(y, ROWS)).ok_or(BAD_LOCATION)?;
    match image(&mut reader).ok_or(BAD_DATA)? {
        Image { width: TILE_SIZE, height: TILE_SIZE, xpm } => Ok(Graphic { side, x, y, xpm }),
        _ => Err(BAD_SIZE),
    }
}

struct Image {
    width: usize,
    height: usize,
    xpm: Vec<String>,
}

fn location(reader: &mut Reader) -> Option<(i32, i32)> {
    reader.head().filter(|&head| head == "team_graphic")?;
    reader.open()?;
    Some((reader.integer()?, reader.integer()?))
}

/// A header, a line for each colour, and a line for each row. What follows them is ignored.
fn image(reader: &mut Reader) -> Option<Image> {
    let mut header = Reader::new(reader.quoted()?);
    let mut count = || usize::try_from(header.integer()?).ok().filter(|&count| count > 0);
    let (width, height, colours, pixel_length) = (count()?, count()?, count()?, count()?);
    header.is_at_end().then_some(())?;
    let row_length = width.checked_mul(pixel_length)?;

    let mut xpm = vec![format!("{width} {height} {colours} {pixel_length}")];
    for _ in 0..colours {
        xpm.push(line(reader)?);
    }
    for _ in 0..height {
        xpm.push(line(reader).filter(|row| row.len() == row_length)?);
    }
    Some(Image { width, height, xpm })
}

/// Only printable ASCII but the backslash, so that a line can go between quotes in any log as it is.
fn line(reader: &mut Reader) -> Option<String> {
    let line = reader.quoted()?.replace('\t', " ");
    let is_harmless = |byte| matches!(byte, b' '..=b'~') && byte != b'\\';
    (!line.is_empty() && line.bytes().all(is_harmless)).then_some(line)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn tile(location: &str, header: &str, colour: &str, row: &str) -> String {
        let rows = format!(" \"{row}\"").repeat(8);
        format!("(team_graphic ({location} \"{header}\" \"{colour}\"{rows}))")
    }

    #[test]
    fn a_tile_is_kept_in_plain_form() {
        let command = tile("31 7", " 8  8 1 1 ", ".\tc #FF0000", "........");
        let Graphic { side, x, y, xpm } = parse(&command, Side::Right).unwrap();
        assert_eq!((side, x, y, xpm.len()), (Side::Right, 31, 7, 10));
        assert_eq!(xpm[..3], ["8 8 1 1", ". c #FF0000", "........"]);
    }

    #[test]
    fn a_bad_tile_gets_rcssserver_s_reply() {
        for (command, refusal) in [
            ("(team_graphic)".into(), ILLEGAL_FORM),
            ("(team_graphic (0 0))".into(), BAD_DATA),
            (tile("0", "8 8 1 1", ". c None", "........"), ILLEGAL_FORM),
            (tile("32 0", "8 8 1 1", ". c None", "........"), BAD_LOCATION),
            (tile("0 -1", "8 8 1 1", ". c None", "........"), BAD_LOCATION),
            (tile("0 0", "4 8 1 2", ".. c None", "........"), BAD_SIZE),
            (tile("0 0", "8 8 1 1", ". c None", "......."), BAD_DATA),
            (tile("0 0", "8 8 2000000000 1", ". c None", "........"), BAD_DATA),
            (tile("0 0", "8 8 1 1", ". c\nNone", "........"), BAD_DATA),
            (tile("0 0", "8 8 1 1", ". c None\\", "........"), BAD_DATA),
        ] {
            assert_eq!(parse(&command, Side::Left), Err(refusal), "{command}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_tile_can_break_a_log_line(
            header in "8 8 1 1|(-?[0-9]{1,10} ){3,5}",
            colour in "(?s).{0,4}",
            row in "[ -~]{8}",
        ) {
            if let Ok(graphic) = parse(&tile("0 0", &header, &colour, &row), Side::Left) {
                let breaks = |c: char| c.is_control() || matches!(c, '"' | '\\');
                prop_assert!(!graphic.xpm.concat().contains(breaks));
            }
        }
    }
}

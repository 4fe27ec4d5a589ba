//! Mistakes in a measure, such as `max(level)`.

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum MeasureError {
    #[error("give last, min, max, mean or integral with a block, as in 'max(level)'")]
    Unreadable,
    #[error("that is no number of the block. {hint}")]
    NoNumber { hint: String },
    #[error(
        "`{0}` holds several numbers. Name a row or an index, as in `voltage.no-7` or `cars.blue.speed`."
    )]
    SeveralNumbers(String),
    #[error("a channel's messages take no time, and so have no integral. Take their mean.")]
    IntegralOfChannel,
}

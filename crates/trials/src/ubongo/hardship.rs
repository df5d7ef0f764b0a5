//! What makes a scene hard.

use crate::dice::Dice;

/// One way in which a set, a home or a photo differs from the easiest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Hardship {
    /// Nothing in particular.
    Plain,
    /// Each tile's animal fills it.
    LargeAnimals,
    /// All tiles have one colour and no drawing.
    OneColour,
    /// A tile's back differs from its front.
    OtherBacks,
    /// The board pictures only the tiles' shapes.
    PlainPictures,
    /// The pictures are not square to the area.
    TiltedPictures,
    /// Each picture has a panel.
    Panels,
    /// The board has drawings that are no tiles.
    MarginDrawings,
    /// Six rows of small pictures, as in the original game.
    SixRows,
    /// Tiles lie up to a quarter of a cell off.
    LooseTiles,
    /// The other tiles lie on and around the board.
    SpareTiles,
    /// Another board lies close by.
    Neighbour,
    /// A hand is over or beside the area.
    Hand,
    /// A patterned tablecloth.
    Cloth,
    /// A cell is 17 to 22 pixels wide.
    Far,
    /// The camera is 30 to 40 degrees above the table.
    LowCamera,
    /// Out of focus or shaken.
    Blurred,
    /// Dim and noisy.
    Dark,
    /// Pale colours are clipped to white.
    Overexposed,
    /// A head's shadow falls across the board.
    Shadow,
    /// A lamp is reflected in it.
    Glare,
    /// Bands from mains lamps.
    Flicker,
    /// The light changes after the photo of the empty board.
    LampSwitched,
    /// The board is turned and moved after it.
    BoardTurned,
    /// The camera is moved after it, and the picture cropped.
    PhoneMoved,
}

impl Hardship {
    /// Every one.
    pub fn all() -> &'static [Self] {
        clap::ValueEnum::value_variants()
    }

    /// The one whose turn it is in the `number`th scene.
    pub fn in_turn(number: u64) -> Self {
        Self::all()[number as usize % Self::all().len()]
    }
}

/// The hardship that a scene is counted under, and any others that it has by chance.
#[derive(Clone, Debug)]
pub struct Hardships(Vec<Hardship>);

impl Hardships {
    /// The `number`th takes its turn, and each other comes with the chance `of_others`.
    pub fn new(dice: &mut Dice, number: u64, of_others: f32) -> Self {
        let others = Hardship::all().iter().copied().filter(|_| dice.chance(of_others));
        Self([Hardship::in_turn(number)].into_iter().chain(others).collect())
    }

    /// Just these. The first is the main one.
    pub fn of(hardships: &[Hardship]) -> Self {
        Self(hardships.iter().copied().chain([Hardship::Plain]).collect())
    }

    /// Gives it one more.
    pub fn add(&mut self, hardship: Hardship) {
        self.0.push(hardship);
    }

    /// The one that the scene is counted under.
    pub fn main(&self) -> Hardship {
        self.0[0]
    }

    /// Whether the scene has it.
    pub fn has(&self, hardship: Hardship) -> bool {
        self.0.contains(&hardship)
    }
}

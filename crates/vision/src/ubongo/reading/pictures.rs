//! Reads the tiles that are pictured beside an area, and says nothing when in doubt.

use tableref_referee::ubongo::Shape;

use super::lattice::{self, Lattice};
use super::look::Look;
use super::panel::{Panel, SAME_GROUND};
use super::raster::{Colour, difference, median_colour};
use super::rows::Goal;
use super::surroundings::{MOST_GROUNDS, Mark, Surroundings};
use super::{PicturedTile, spots};
use crate::{Homography, Image, Result, Stages};

/// Pixels of the photo across a pictured cell, below which a reading is a guess.
const LEAST_PICTURED_CELL: f64 = 2.2;
/// A panel this good ends the search for other grounds.
const CLEAR_QUALITY: f32 = 0.52;
/// The merit by which a panel must beat any that lists other tiles.
const LEAST_LEAD: f32 = 0.04;
/// Or else the support, which one misread tile among many changes as much as one among few.
const SUPPORT_LEAD: f32 = 2.5;
/// The merit lost by a panel that seems to lie beyond the board's edge, and for each cell away from the area.
const BEYOND_EDGE: f32 = 0.25;
const PER_CELL_AWAY: f32 = 0.02;
/// Levels by which a ground must differ from those tried to be worth a look of its own.
const ANOTHER_GROUND: u8 = 20;
/// The sizes of area for which rows are looked for when the area is hidden.
const HIDDEN_CELLS: std::ops::RangeInclusive<usize> = 5..=26;

/// For each printed row, its tiles.
pub(crate) type Rows = Vec<Vec<PicturedTile>>;

/// The rows pictured beside `lattice`, if there is one clear reading in which each covers its shape.
pub(super) fn read(image: &Image, lattice: &Lattice, stages: &Stages) -> Result<Option<Rows>> {
    let Search { surroundings, panels, .. } = Search::run(image, lattice, &mut [Goal::covering(&lattice.shape)])?;
    let clear = panels.first().filter(|(merit, best)| {
        !best.is_doubtful
            && panels.iter().all(|(other_merit, other)| {
                merit - other_merit >= LEAST_LEAD
                    || best.support() - other.support() >= SUPPORT_LEAD
                    || other.tiles() == best.tiles()
            })
    });
    let rows = clear.map(|(_, panel)| tiles(&surroundings, panel));
    stages.show("pictured-tiles", || surroundings.picture(rows.iter().flatten().flatten()));
    Ok(rows)
}

/// Rival readings of the pictured rows, best first, when the area is hidden. `extent` is about where it lies.
pub(crate) fn pictured_rows(
    image: &Image,
    pixel_from_cell: &Homography,
    extent: &Shape,
    stages: &Stages,
) -> Result<Vec<Rows>> {
    let lattice = Lattice { shape: extent.clone(), pixel_from_cell: *pixel_from_cell, misfit: 0.0 };
    let mut goals: Vec<Goal> = HIDDEN_CELLS.map(Goal::adding_up_to).collect();
    let Search { surroundings, panels, .. } = Search::run(image, &lattice, &mut goals)?;
    let is_new =
        |index: &usize| panels[..*index].iter().all(|(_, earlier)| earlier.tiles() != panels[*index].1.tiles());
    let readings: Vec<Rows> =
        (0..panels.len()).filter(is_new).map(|index| tiles(&surroundings, &panels[index].1)).collect();
    stages.show("pictured-tiles", || surroundings.picture(readings.iter().take(1).flatten().flatten()));
    Ok(readings)
}

fn tiles(surroundings: &Surroundings, panel: &Panel) -> Rows {
    panel.rows.iter().map(|row| row.iter().map(|mark| surroundings.tile(mark)).collect()).collect()
}

/// Looks at the surroundings in one way after another, until a panel is clear.
struct Search<'a> {
    surroundings: Surroundings<'a>,
    /// Samples of the print just outside the area.
    collar: Vec<Colour>,
    /// Pixels of the photo across the narrower side of a cell.
    cell: f64,
    /// With their merits, best first.
    panels: Vec<(f32, Panel)>,
}

impl<'a> Search<'a> {
    fn run(image: &'a Image, lattice: &'a Lattice, goals: &mut [Goal]) -> Result<Self> {
        let surroundings = Surroundings::new(image, lattice)?;
        let collar =
            lattice::collar(&lattice.shape).into_iter().filter_map(|point| surroundings.colour(point)).collect();
        let mut search = Self { collar, surroundings, cell: lattice.cell_sides()[0], panels: Vec::new() };
        if search.look(&Look::default(), goals) {
            return Ok(search);
        }
        let is_crisp = |mark: &&Mark| mark.fit.quality >= CLEAR_QUALITY && !mark.fit.is_rectangle();
        let proven: Vec<Colour> = search.surroundings.marks.iter().filter(is_crisp).map(|mark| mark.ground).collect();
        let is_proven = |ground: &Colour| proven.iter().any(|&other| difference(*ground, other) <= SAME_GROUND);
        let (likely, others): (Vec<Colour>, Vec<Colour>) =
            search.surroundings.grounds().into_iter().partition(is_proven);
        let grounds =
            likely.iter().chain(&others).take(if proven.is_empty() { MOST_GROUNDS } else { MOST_GROUNDS / 2 });
        // A narrow panel may not be among the common colours, but a clear mark on it gives it away.
        let is_new = |ground: &Colour| grounds.clone().all(|&tried| difference(*ground, tried) > ANOTHER_GROUND);
        let clear = search.surroundings.marks.iter().filter(|mark| mark.fit.size() > 2 && is_new(&mark.ground));
        let missed = clear
            .filter(|mark| mark.fit.quality >= CLEAR_QUALITY)
            .max_by(|a, b| a.fit.support.total_cmp(&b.fit.support))
            .map(|mark| mark.ground);
        let on = |ground: &Colour| Look { ground: Some(*ground), ..Look::default() };
        let keen = std::iter::once(Look::default())
            .chain(likely.iter().take(2).chain(&missed).map(on))
            .map(|look| Look { is_keen: true, ..look });
        let pattern = search.collar.clone();
        let hushed = Look { pattern: Some(&pattern), ..on(&median_colour(&pattern)) };
        for look in grounds.chain(&missed).map(on).chain(keen).chain([hushed]) {
            if search.look(&look, goals) {
                break;
            }
        }
        Ok(search)
    }

    /// Adds the marks that `look` shows to those known, and arranges them all anew. True if a panel is then clear.
    fn look(&mut self, look: &Look, goals: &mut [Goal]) -> bool {
        self.surroundings.look(look);
        let least_cells = goals.iter().map(Goal::cells).min().unwrap_or(0);
        let sides = spots::by_side_and_scale(&self.surroundings.marks, self.surroundings.area(), least_cells);
        let (mut panels, mut is_clear) = (Vec::new(), false);
        for (side, spots) in &sides {
            for panel in
                goals.iter_mut().flat_map(|goal| goal.panels(*side, spots)).filter(|panel| self.believes(panel))
            {
                let is_beyond = is_beyond_an_edge(&self.surroundings, &self.collar, &panel);
                let is_crisp = panel.is_plain && panel.quality >= CLEAR_QUALITY;
                is_clear |= is_crisp && !is_beyond && !panel.is_doubtful;
                if is_crisp || !is_beyond {
                    panels.push((merit(&panel, is_beyond), panel));
                }
            }
        }
        panels.extend(self.panels.iter().filter(|(_, panel)| self.believes(panel)).cloned());
        panels.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.panels = panels;
        is_clear
    }

    fn believes(&self, panel: &Panel) -> bool {
        panel.rows[0][0].cell() * self.cell >= LEAST_PICTURED_CELL
            && panel.is_convincing(self.surroundings.area())
            && !panel.is_outdone(&self.surroundings.marks)
            && !panel.is_fragment(&self.surroundings)
    }
}

fn merit(panel: &Panel, is_beyond_an_edge: bool) -> f32 {
    let distance = (panel.away.from + panel.along.middle().abs()) as f32;
    // Six rows that all add up are no accident, whatever else may.
    let rows = if panel.rows.len() > 1 { 1.0 } else { 0.0 };
    panel.quality + rows - PER_CELL_AWAY * distance - if is_beyond_an_edge { BEYOND_EDGE } else { 0.0 }
}

/// Whether a strip of something else, such as the table, parts the area from a panel, which is then a neighbour's.
fn is_beyond_an_edge(surroundings: &Surroundings, collar: &[Colour], panel: &Panel) -> bool {
    /// Levels within which a colour is the board's own.
    const ALIKE: u8 = 24;
    const SAMPLES: i32 = 12;
    let is_own = |colour: &Colour| collar.iter().chain([&panel.ground()]).any(|&own| difference(own, *colour) <= ALIKE);
    let is_foreign = |away: f64| {
        let along = |step: i32| panel.side.reach * (f64::from(2 * step) / f64::from(SAMPLES) - 1.0);
        (0..=SAMPLES).filter_map(|step| surroundings.colour(panel.side.point(along(step), away))).filter(is_own).count()
            <= 2
    };
    let lines: Vec<bool> =
        (3..(panel.away.from * 10.0) as i32).map(|tenths| is_foreign(f64::from(tenths) / 10.0)).collect();
    lines.windows(2).any(|pair| pair[0] && pair[1])
}

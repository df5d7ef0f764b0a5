//! Follows the teams' monuments through a game's frames. It fits a monument once each time that it has
//! changed and come to rest, and keeps no frames.

mod matching;

use std::sync::Arc;

use nalgebra::{Point2, Point3, Vector2};
use tableref_referee::uggtect::{Card, Flaw, Part};

use super::kit::Kit;
use super::locate::Overview;
use super::motion::{Motion, Region};
use super::outlook::Outlook;
use super::study::Study;
use super::{Monument, Setup};
use crate::{Camera, Image, Result, Stages};
use matching::match_deck;

const MOST_SEATS: usize = 2;
/// Seconds without motion after which a monument is studied. A hand that pauses is mostly quicker.
const SETTLING: f64 = 0.55;
/// Seconds after which it is studied although something beside it still moves.
const PATIENCE: f64 = 2.5;
/// Seconds between, and most, further studies of a monument in doubt. Each frame has other noise.
const RETRIES: (f64, usize) = (0.35, 3);
/// Area that may move in a still seat, and that must be new for another study, in squares of a part's thickness.
const STIRRING: f64 = 0.5;
const NEWS: f64 = 0.8;
/// Half the width, the height and the depth in the picture of a seat's monument, as shares of the kit's radius.
const CORE: [f64; 3] = [0.5, 1.0, 0.3];
/// The same for its surroundings, where the spare parts lie.
const SURROUNDINGS: [f64; 3] = [1.2, 1.3, 1.3];
/// About the number of paints that must meet for a spot to be worth a study.
const MIN_PAINTS: f64 = 2.0;
/// Seconds between searches for a team that has moved, once all have seats. Most changes elsewhere are spare parts.
const SEARCH_PERIOD: f64 = 4.0;
/// Share of the picture's width that a part's thickness is taken to be before any has been fitted.
const USUAL_THICKNESS: f64 = 0.02;

/// Something that happened at a team's seat.
#[derive(Clone, Debug)]
pub struct Sighting {
    /// When it was first in view.
    pub time: f64,
    /// Index into [`Watcher::seats`].
    pub seat: usize,
    /// What it was.
    pub seen: Seen,
}

/// What a seat can show.
#[derive(Clone, Debug)]
pub enum Seen {
    /// A team builds here.
    Seated,
    /// The monument matches a card.
    Finished {
        /// Index into the deck.
        card: usize,
        /// As it was seen.
        monument: Monument,
    },
    /// The monument has all of a card's parts, and one flaw.
    NearMiss {
        /// Index into the deck.
        card: usize,
        /// What is wrong.
        flaws: Vec<Flaw>,
        /// As it was seen.
        monument: Monument,
    },
}

struct Seat {
    outlook: Outlook,
    /// On the table, in the outlook's frame.
    point: Point3<f64>,
    retry: Option<Retry>,
}

/// A monument that was left in doubt, and is to be studied again although it has not changed.
#[derive(Clone, Copy)]
struct Retry {
    due: f64,
    /// When it came to rest.
    since: f64,
    done: usize,
}

/// Watches one or two teams build.
pub struct Watcher {
    parts: Vec<Part>,
    kit: Arc<Kit>,
    deck: Vec<Card>,
    setup: Setup,
    motion: Motion,
    seats: Vec<Seat>,
    now: f64,
    searched_at: f64,
    size: [usize; 2],
}

impl Watcher {
    /// With an empty deck, it follows only the stillness of the table and of the camera, which costs far less.
    pub fn new(parts: Vec<Part>, deck: Vec<Card>, setup: Setup) -> Self {
        Self {
            kit: Arc::new(Kit::new(&parts)),
            parts,
            deck,
            setup,
            motion: Motion::default(),
            seats: Vec::new(),
            now: 0.0,
            searched_at: f64::MIN,
            size: [0; 2],
        }
    }

    /// The pixel at which each team builds, in the order in which they were found.
    pub fn seats(&self) -> Vec<Point2<f64>> {
        self.seats.iter().map(|seat| seat.outlook.pixel(&seat.point)).collect()
    }

    /// The camera as given, but without its table once it has been moved: judging then finds that from the parts.
    pub fn camera(&self) -> Option<Camera> {
        self.setup.camera
    }

    /// Whether nothing has moved for about half a second where a monument at this pixel would show.
    pub fn is_still(&self, near: Point2<f64>) -> bool {
        let scale = self.pixels_per_mm(near);
        self.motion.area_changed(&self.region(near, CORE), self.now - SETTLING)
            <= STIRRING * (scale * self.kit.thickness).powi(2)
    }

    /// Takes in the next frame. Five a second are enough.
    pub fn step(&mut self, time: f64, picture: &Image) -> Result<Vec<Sighting>> {
        (self.now, self.size) = (time, picture.size());
        self.setup.camera = self.setup.camera_for(picture)?;
        if self.motion.step(time, picture) {
            self.forget_table();
        }
        let mut sightings = Vec::new();
        if !self.deck.is_empty() {
            for (seat, pixel) in self.seats().into_iter().enumerate() {
                let is_still = self.is_still(pixel);
                let retry = self.seats[seat].retry.take_if(|retry| retry.due <= time).filter(|_| is_still);
                let changed = self.settled_since(pixel).map(|since| (since, 0));
                if let Some((since, retries)) = changed.or(retry.map(|retry| (retry.since, retry.done + 1))) {
                    self.look_at(picture, pixel, (since, retries), &mut sightings)?;
                }
            }
            self.look_for_teams(picture, &mut sightings)?;
        }
        sightings.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(sightings)
    }

    fn forget_table(&mut self) {
        self.searched_at = f64::MIN;
        if let Some(camera) = &mut self.setup.camera {
            camera.camera_from_table = None;
        }
        for seat in &mut self.seats {
            seat.outlook = seat.outlook.loosened();
        }
    }

    fn nearest_seat(&self, pixel: Point2<f64>) -> Option<usize> {
        let distances = self.seats().into_iter().map(|seat| (seat - pixel).norm()).enumerate();
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(seat, _)| seat)
    }

    fn outlook_at(&self, pixel: Point2<f64>) -> Option<Outlook> {
        self.nearest_seat(pixel).map(|seat| self.seats[seat].outlook).or_else(|| Outlook::given(self.setup.camera?))
    }

    fn pixels_per_mm(&self, pixel: Point2<f64>) -> f64 {
        let known =
            self.outlook_at(pixel).and_then(|outlook| Some(outlook.pixels_per_mm(&outlook.point_at(pixel, 0.0)?)));
        known.unwrap_or(USUAL_THICKNESS * self.size[0] as f64 / self.kit.thickness)
    }

    fn region(&self, pixel: Point2<f64>, [side, up, down]: [f64; 3]) -> Region {
        let radius = self.kit.radius * self.pixels_per_mm(pixel);
        Region { low: pixel - Vector2::new(side, up) * radius, high: pixel + Vector2::new(side, down) * radius }
    }

    /// When the monument at a pixel came to rest, if it has changed since it was studied.
    fn settled_since(&self, pixel: Point2<f64>) -> Option<f64> {
        let is_still = self.is_still(pixel);
        let before = self.now - if is_still { SETTLING } else { PATIENCE };
        let news = self.motion.news(&self.region(pixel, CORE));
        let mut times: Vec<_> = news.into_iter().map(|(_, time)| time).filter(|&time| time <= before).collect();
        times.sort_by(f64::total_cmp);
        let least = NEWS * (self.pixels_per_mm(pixel) * self.kit.thickness).powi(2);
        // The last few cells are the hand's shadow leaving.
        (times.len() as f64 * self.motion.cell_area() >= least).then(|| times[times.len() * 9 / 10])
    }

    /// Studies spots with paint on them that have changed and are at nobody's seat.
    fn look_for_teams(&mut self, picture: &Image, sightings: &mut Vec<Sighting>) -> Result<()> {
        if self.seats.len() == MOST_SEATS && self.now - self.searched_at < SEARCH_PERIOD {
            return Ok(());
        }
        let everywhere = Region { low: Point2::origin(), high: Point2::from(self.size.map(|side| side as f64)) };
        let taken: Vec<_> = self.seats().into_iter().map(|seat| self.region(seat, SURROUNDINGS)).collect();
        let is_free = |pixel: &Point2<f64>| !taken.iter().any(|region| region.holds(pixel));
        let mut news = self.motion.news(&everywhere);
        news.retain(|(pixel, time)| is_free(pixel) && *time <= self.now - SETTLING);
        let Some(&(somewhere, _)) = news.get(news.len() / 2) else { return Ok(()) };
        if news.len() as f64 * self.motion.cell_area()
            < 2.0 * NEWS * (self.pixels_per_mm(somewhere) * self.kit.thickness).powi(2)
        {
            return Ok(());
        }
        self.searched_at = self.now;
        let mut waiting = Vec::new();
        let mut spots = Overview::of(picture)?.spots(&self.kit);
        spots.retain(|spot| spot.strength >= MIN_PAINTS);
        for pixel in spots.iter().map(|spot| spot.pixel()) {
            // The paint is at the monument's middle, and a seat is at its foot.
            let foot = pixel + Vector2::y() * self.kit.thickness * self.pixels_per_mm(pixel);
            let is_known = self.seats().into_iter().any(|seat| self.region(seat, SURROUNDINGS).holds(&foot));
            match self.settled_since(foot).filter(|_| !is_known) {
                Some(since) => self.look_at(picture, foot, (since, 0), sightings)?,
                None if !self.is_still(foot) => waiting.push(self.region(foot, CORE)),
                None => {}
            }
        }
        waiting.extend(self.seats().into_iter().map(|seat| self.region(seat, CORE)));
        self.motion.mark_studied(|pixel| !waiting.iter().any(|region| region.holds(pixel)));
        Ok(())
    }

    fn look_at(
        &mut self,
        picture: &Image,
        pixel: Point2<f64>,
        (since, retries): (f64, usize),
        sightings: &mut Vec<Sighting>,
    ) -> Result<()> {
        let _stage = tracing::debug_span!("study").entered();
        let core = self.region(pixel, CORE);
        self.motion.mark_studied(|pixel| core.holds(pixel));
        let stages = Stages::default();
        let kit = &self.kit;
        let known = self.outlook_at(pixel).and_then(|outlook| Some((outlook, outlook.point_at(pixel, 0.0)?)));
        let study = match known {
            Some((outlook, point)) => Some(Study::at_seat(picture, kit, &outlook, point)?),
            None => Study::of(picture, kit, &Setup { near: Some(pixel), ..self.setup }, &stages)?,
        };
        let Some(mut study) = study.filter(Study::has_a_stack) else { return Ok(()) };
        if known.is_some() {
            study = study.finish(picture, &stages)?.or_with_camera_moved(picture, &stages)?;
        }
        if !study.is_convincing() || !study.has_a_stack() {
            return Ok(());
        }
        let outcome = match_deck(&mut study, &self.parts, &self.deck, &self.setup.tolerance);
        let (outlook, stood) = (study.outlook(study.best()), Monument::of(&study, study.best()).seat());
        let Some(point) = outlook.point_at(stood, 0.0) else { return Ok(()) };

        let is_theirs = |&seat: &usize| {
            self.seats.len() == MOST_SEATS || self.region(self.seats()[seat], SURROUNDINGS).holds(&stood)
        };
        let seat = self.nearest_seat(stood).filter(is_theirs).unwrap_or(self.seats.len());
        let is_worth_retrying = outcome.is_in_doubt && outcome.seen.is_none() && retries < RETRIES.1;
        let retry = is_worth_retrying.then_some(Retry { due: self.now + RETRIES.0, since, done: retries });
        if seat == self.seats.len() {
            self.seats.push(Seat { outlook, point, retry });
            sightings.push(Sighting { time: since, seat, seen: Seen::Seated });
        } else {
            self.seats[seat] = Seat { outlook, point, retry };
        }
        let core = self.region(stood, CORE);
        self.motion.mark_studied(|pixel| core.holds(pixel));
        sightings.extend(outcome.seen.map(|seen| Sighting { time: since, seat, seen }));
        Ok(())
    }
}

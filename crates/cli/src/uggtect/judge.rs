//! `tableref judge uggtect`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use tableref_engine::Report;
use tableref_engine::files::{self, save};
use tableref_engine::uggtect::verdict::{judge, lines, picture, report};
use tableref_referee::uggtect::Tolerance;
use tableref_vision::source::{is_picture, is_video};
use tableref_vision::uggtect::{Monument, Plan, Reel, Shot};
use tableref_vision::{Image, Stages};

use super::sitting::Sitting;
use crate::outputs::Outputs;

/// Check an Ugg-Tect monument against its card
#[derive(Args)]
#[command(after_help = "Examples:\n  tableref judge uggtect monument.jpg --card card.jpg --picture verdict.jpg\n  \
                        tableref judge uggtect walk-round.mp4 --card temple.toml\n  \
                        tableref judge uggtect front.jpg back.jpg --card temple.toml --camera camera.toml")]
pub struct JudgeUggtect {
    /// One or more photos or videos of the same monument. Of a video, the end counts
    #[arg(required = true, value_name = "PHOTO")]
    photos: Vec<PathBuf>,
    /// The card that it should match: a card file, or a photo of the printed card
    #[arg(long)]
    card: PathBuf,
    #[command(flatten)]
    sitting: Sitting,
    /// The pixel of the first photo at which the monument stands [default: the one most like the card]
    #[arg(long, value_name = "X,Y", value_parser = pixel)]
    near: Option<[f64; 2]>,
    /// Millimetres that a part may stray and be fine; 1.6 times as far is a flaw
    #[arg(long, value_name = "MM", default_value_t = 10, value_parser = clap::value_parser!(u8).range(2..))]
    tolerance: u8,
    /// Write the photo with the parts, the flaws and the verdict drawn on it
    #[arg(long, value_name = "OUT")]
    picture: Option<PathBuf>,
}

fn pixel(text: &str) -> Result<[f64; 2], &'static str> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    let pair = text.split_once(',').and_then(|(x, y)| Some([number(x)?, number(y)?]));
    pair.ok_or("give a pixel as two numbers from the top left corner, such as 640,360")
}

enum Footage {
    Photo(Image),
    Film(Box<Reel>),
}

impl Footage {
    fn shot(&self) -> Shot<'_> {
        match self {
            Self::Photo(photo) => Shot::Photo(photo),
            Self::Film(reel) => Shot::Film(reel),
        }
    }

    fn size(&self) -> [usize; 2] {
        self.shot().last_picture().map_or([1; 2], Image::size)
    }
}

impl JudgeUggtect {
    pub fn run(self, stages: &Stages) -> Result<Report> {
        Outputs::beside(self.photos.iter().chain([&self.card]).chain(self.sitting.files())).picture(&self.picture)?;
        let pictures = self.sitting.pictures;
        let (print, card);
        let (sized, plan) = if is_picture(&self.card) {
            print = pictures.colour_photo(&self.card)?;
            (self.sitting.parts_for_deck(files::folder_of(&self.card))?, Plan::Print(&print))
        } else {
            let sized = self.sitting.parts_for_card(&self.card)?;
            card = files::read_card(&self.card, &sized.parts)?;
            (sized, Plan::Card(&card))
        };
        let load = |path: &PathBuf| match is_video(path) {
            true => Ok(Footage::Film(Box::new(Reel::of_video(&mut pictures.video(path)?)?))),
            false => pictures.colour_photo(path).map(Footage::Photo),
        };
        let footage = self.photos.iter().map(load).collect::<Result<Vec<_>>>()?;
        let mut setup = self.sitting.setup(footage.iter().map(Footage::size))?;
        setup.tolerance = Tolerance::with_fine_mm(self.tolerance.into());
        let mut shots: Vec<_> = footage.iter().map(|footage| (footage.shot(), setup)).collect();
        if let Some([x, y]) = self.near {
            let [width, height] = footage[0].size().map(|side| side as f64);
            ensure!(
                (0.0..width).contains(&x) && (0.0..height).contains(&y),
                "{}: --near {x},{y} is outside this picture. Give a pixel within {width} x {height}.",
                self.photos[0].display()
            );
            shots[0].1.near = Some([if pictures.mirrored { width - 1.0 - x } else { x }, y].into());
        }
        let judgement = judge(&shots, sized.set(), plan, stages)?;
        if let Some(path) = &self.picture {
            let mut drawn = picture(&judgement, &sized.parts)?;
            Monument::caption(&mut drawn, judgement.verdict, &lines(&judgement, &sized.parts))?;
            save::picture(path, &drawn)?;
        }
        let end = if let Footage::Film(reel) = &footage[judgement.photo] { reel.end() } else { None };
        Ok(report(&judgement, &sized.parts, sized.source)?.at_time(end))
    }
}

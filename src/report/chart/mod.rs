//! The score-against-cost chart: SVG for the HTML report, and PNG as pae draws it.

mod layout;
mod raster;

use std::{io, path::Path};

use super::{stamp, template};
use crate::digest::Digest;

/// One model, or one arm of it.
#[derive(Clone, Debug)]
pub struct Bubble {
    pub label: String,
    pub score: f64,
    pub cost_usd: Option<f64>,
    pub latency_seconds: Option<f64>,
}

/// A chart, drawn as SVG.
#[derive(Clone, Debug)]
pub struct Chart(String);

impl Chart {
    /// `None` without any bubble.
    pub fn new(title: &str, bubbles: &[Bubble], footnotes: &[String]) -> Option<Self> {
        let drawing = || layout::Drawing::new(title, bubbles, footnotes);
        (!bubbles.is_empty())
            .then(|| Self(template::render(include_str!("chart.svg.j2"), &drawing())))
    }

    pub fn svg(&self) -> &str {
        &self.0
    }

    /// Leaves the file alone if it already shows this chart.
    pub fn write_png(&self, path: &Path) -> io::Result<()> {
        stamp::write_if_stale(path, Digest::of(&self.0), |stamp| {
            raster::png(&self.0, stamp)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bubble(label: &str, score: f64, cost_usd: Option<f64>) -> Bubble {
        Bubble {
            label: label.into(),
            score,
            cost_usd,
            latency_seconds: Some(score * 10.0),
        }
    }

    #[test]
    fn an_unknown_cost_is_not_drawn_as_free() {
        let draw = |cost| Chart::new("t", &[bubble("a", 0.5, cost)], &[]).unwrap();
        assert!(draw(None).svg().contains(">unknown<"));
        assert!(!draw(Some(0.0)).svg().contains(">unknown<"));
    }

    #[test]
    fn markup_and_control_characters_still_give_a_picture() {
        let hostile = "</text><image href='x'/>&\u{0}\u{ffff}語";
        let chart = Chart::new(
            hostile,
            &[bubble(hostile, 1.0, Some(0.3))],
            &[hostile.into()],
        )
        .unwrap();
        assert!(!chart.svg().contains("<image"));

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("chart.png");
        chart.write_png(&path).unwrap();
        assert!(std::fs::read(path).unwrap().starts_with(b"\x89PNG"));
    }
}

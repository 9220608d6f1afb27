//! Where the chart's axes, bubbles and labels go.

use serde::Serialize;

use super::Bubble;
use crate::{report::format, terminal::printable_line};

const PLOT: Area = Area {
    left: 64.0,
    top: 76.0,
    right: 856.0,
    bottom: 436.0,
};

/// Keeps a bubble at an axis's end inside the plot.
const PADDING: f64 = 28.0;

/// Unknown costs stand apart, in a lane this wide, so that nobody reads them as a price.
const LANE_WIDTH: f64 = 110.0;

/// A generous mean width of a label's characters, and the label's height.
const CHARACTER: (f64, f64) = (7.4, 16.0);

const FOOTNOTE_CHARACTERS: usize = 130;

/// Okabe and Ito's palette, which readers with any colour vision can tell apart.
const COLOURS: [&str; 7] = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999999",
];

#[derive(Clone, Copy, Debug, Serialize)]
struct Area {
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
}

impl Area {
    fn around(x: f64, y: f64, half_width: f64, half_height: f64) -> Self {
        Self {
            left: x - half_width,
            top: y - half_height,
            right: x + half_width,
            bottom: y + half_height,
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    fn holds(&self, other: &Self) -> bool {
        self.left <= other.left
            && other.right <= self.right
            && self.top <= other.top
            && other.bottom <= self.bottom
    }
}

#[derive(Serialize)]
struct Tick {
    at: f64,
    text: String,
}

#[derive(Serialize)]
struct Mark {
    x: f64,
    y: f64,
    radius: f64,
    colour: &'static str,
    text: String,
    detail: String,
    label: Area,
    /// Where a line from the bubble meets a label that had to move away from it.
    leader: Option<[f64; 2]>,
}

#[derive(Serialize)]
pub struct Drawing {
    title: String,
    plot: Area,
    cost_ticks: Vec<Tick>,
    score_ticks: Vec<Tick>,
    /// The left edge of the lane for unknown costs.
    lane: Option<f64>,
    marks: Vec<Mark>,
    footnotes: Vec<String>,
}

impl Drawing {
    pub fn new(title: &str, bubbles: &[Bubble], footnotes: &[String]) -> Self {
        let lane = bubbles
            .iter()
            .any(|b| b.cost_usd.is_none())
            .then_some(PLOT.right - LANE_WIDTH);
        let dearest = bubbles
            .iter()
            .filter_map(|b| b.cost_usd)
            .fold(0.0, f64::max);
        let step = round_step(dearest / 6.0);
        let steps = (dearest / step).ceil().max(1.0);
        let width = lane.unwrap_or(PLOT.right) - PLOT.left - 2.0 * PADDING;
        let x = |cost: f64| (PLOT.left + PADDING + cost / (steps * step) * width).round();

        let lowest = bubbles.iter().map(|b| b.score).fold(1.0, f64::min);
        let first_tenth = (lowest * 10.0).floor().min(5.0);
        let height = PLOT.bottom - PLOT.top - 2.0 * PADDING;
        let y = |score: f64| {
            (PLOT.top + PADDING + (1.0 - score) / (1.0 - first_tenth / 10.0) * height).round()
        };

        let slowest = bubbles
            .iter()
            .filter_map(|b| b.latency_seconds)
            .fold(f64::EPSILON, f64::max);
        let mark = |(bubble, colour): (&Bubble, &'static str)| Mark {
            x: bubble.cost_usd.map_or(PLOT.right - LANE_WIDTH / 2.0, x),
            y: y(bubble.score),
            radius: (18.0 * (bubble.latency_seconds.unwrap_or(0.0) / slowest).sqrt())
                .max(5.0)
                .round(),
            colour,
            text: format::clip(&printable_line(&bubble.label), 40).into_owned(),
            detail: format!(
                "score {}, cost {}, latency {}",
                format::score(Some(bubble.score)),
                format::cost(bubble.cost_usd),
                format::seconds(bubble.latency_seconds)
            ),
            label: PLOT,
            leader: None,
        };
        let mut marks: Vec<Mark> = bubbles
            .iter()
            .zip(COLOURS.into_iter().cycle())
            .map(mark)
            .collect();
        place_labels(&mut marks);

        let decimals = (-step.log10().floor()).max(0.0) as usize;
        let costs = (0..=(dearest / step).ceil() as u32).map(|n| f64::from(n) * step);
        let scores = (first_tenth as u32..=10).map(|tenth| f64::from(tenth) / 10.0);
        Self {
            title: format::clip(&printable_line(title), 80).into_owned(),
            plot: PLOT,
            cost_ticks: costs
                .map(|cost| Tick {
                    at: x(cost),
                    text: format!("${cost:.decimals$}"),
                })
                .collect(),
            score_ticks: scores
                .map(|score| Tick {
                    at: y(score),
                    text: format!("{score:.1}"),
                })
                .collect(),
            lane,
            marks,
            footnotes: footnotes.iter().flat_map(|note| wrap(note)).collect(),
        }
    }
}

/// The least of 1, 2 or 5 times a power of ten that reaches `least`.
fn round_step(least: f64) -> f64 {
    if least <= 0.0 {
        return 0.01;
    }
    let power = 10_f64.powf(least.log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power);
    steps.find(|&step| step >= least).unwrap_or(10.0 * power)
}

/// Gives each label the nearest place that covers no bubble and no earlier label.
fn place_labels(marks: &mut [Mark]) {
    let mut taken: Vec<Area> = marks
        .iter()
        .map(|m| Area::around(m.x, m.y, m.radius, m.radius))
        .collect();
    for mark in marks {
        let half_width = (mark.text.chars().count() as f64 * CHARACTER.0 / 2.0).round();
        let half_height = CHARACTER.1 / 2.0;
        let directions = [
            (1, 0),
            (-1, 0),
            (0, -1),
            (0, 1),
            (1, -1),
            (1, 1),
            (-1, -1),
            (-1, 1),
        ];
        let place = |ring: u8, (across, down): (i8, i8)| {
            let reach = mark.radius + 4.0 + f64::from(ring) * CHARACTER.1;
            let edge = [
                mark.x + f64::from(across) * reach,
                mark.y + f64::from(down) * reach,
            ];
            let (x, y) = (
                edge[0] + f64::from(across) * half_width,
                edge[1] + f64::from(down) * half_height,
            );
            (
                Area::around(x, y, half_width, half_height),
                (ring > 0).then_some(edge),
            )
        };
        let mut places =
            (0..20).flat_map(|ring| directions.map(|direction| place(ring, direction)));
        let free = places
            .find(|(area, _)| PLOT.holds(area) && !taken.iter().any(|other| other.overlaps(area)));
        (mark.label, mark.leader) = free.unwrap_or(place(0, (0, -1)));
        taken.push(mark.label);
    }
}

fn wrap(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace().map(printable_line) {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < FOOTNOTE_CHARACTERS => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.into_owned()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_of_coinciding_bubbles_stay_apart_and_inside() {
        let bubble = |n| Bubble {
            label: format!("a-long-model-name-{n}"),
            score: 1.0,
            cost_usd: Some(0.0),
            latency_seconds: None,
        };
        let marks = Drawing::new("", &(0..10).map(bubble).collect::<Vec<_>>(), &[]).marks;
        for (index, mark) in marks.iter().enumerate() {
            assert!(PLOT.holds(&mark.label));
            assert!(
                marks[..index]
                    .iter()
                    .all(|other| !other.label.overlaps(&mark.label))
            );
        }
    }
}

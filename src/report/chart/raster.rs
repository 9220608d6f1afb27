//! Turns the chart's SVG into a PNG, with the embedded font so that every machine draws the same.

use std::io;

use resvg::{tiny_skia, usvg};

/// Pixels per SVG unit; text stays sharp in a slide or on a dense screen.
const SCALE: f32 = 2.0;

struct Inter;

impl usvg::FontResolver for Inter {
    fn select_font(&self, _: &usvg::Font) -> Option<usvg::FontKey> {
        Some(usvg::FontKey(0))
    }

    fn select_fallback(
        &self,
        _: char,
        _: &usvg::Font,
        _: &[usvg::FontKey],
    ) -> Option<usvg::FontKey> {
        None
    }

    fn load(&self, _: usvg::FontKey) -> Option<usvg::FontData> {
        Some(usvg::FontData::new(
            include_bytes!("Inter-subset.otf").as_slice(),
            0,
        ))
    }
}

pub fn png(svg: &str, stamp: &str) -> io::Result<Vec<u8>> {
    let resolvers = usvg::Resolvers {
        font: &Inter,
        ..Default::default()
    };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)
        .map_err(io::Error::other)?;
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|side| (side * SCALE) as u32);
    let mut pixels = tiny_skia::Pixmap::new(width, height).expect("the chart has a fixed size");
    // On an opaque ground, premultiplied pixels are the plain ones that PNG wants.
    pixels.fill(tiny_skia::Color::WHITE);
    resvg::render(
        &tree,
        tiny_skia::Transform::from_scale(SCALE, SCALE),
        &mut pixels.as_mut(),
    );

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.add_text_chunk("Software".into(), stamp.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.data())?;
    writer.finish()?;
    Ok(bytes)
}

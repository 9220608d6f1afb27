//! A YAML file as a tree that keeps each line and each scalar's spelling.

const NODE_BYTES: usize = size_of::<Node>();

#[derive(Clone, Debug)]
pub struct Node {
    /// For an entry of a mapping, the line of its key.
    pub line: usize,
    /// Empty unless this is an entry of a mapping.
    pub key: String,
    pub shape: Shape,
    /// Already reported, and skipped from now on.
    pub dropped: bool,
    /// Not in the file: it takes the place of a missing key.
    pub stand_in: bool,
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// Only a plain scalar, one without quotes, can be a null, a number or a boolean.
    Scalar {
        text: String,
        plain: bool,
    },
    List(Vec<Node>),
    Map(Vec<Node>),
}

impl Node {
    pub fn new(line: usize, shape: Shape) -> Self {
        Self {
            line,
            key: String::new(),
            shape,
            dropped: false,
            stand_in: false,
        }
    }

    pub fn plain(line: usize, text: &str) -> Self {
        Self::new(
            line,
            Shape::Scalar {
                text: text.to_owned(),
                plain: true,
            },
        )
    }

    pub fn text(&self) -> Option<&str> {
        match &self.shape {
            Shape::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn plain_text(&self) -> Option<&str> {
        self.text()
            .filter(|_| matches!(self.shape, Shape::Scalar { plain: true, .. }))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.plain_text(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    pub fn children(&self) -> &[Self] {
        match &self.shape {
            Shape::List(children) | Shape::Map(children) => children,
            Shape::Scalar { .. } => &[],
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.children().iter().any(|child| child.key == key)
    }

    /// `1` passes for a text, an id or a number.
    pub fn add_stand_in(&mut self, key: &str) {
        let stand_in = Self {
            key: key.to_owned(),
            stand_in: true,
            ..Self::plain(self.line, "1")
        };
        match &mut self.shape {
            Shape::Map(entries) => entries.push(stand_in),
            shape => *shape = Shape::Map(vec![stand_in]),
        }
    }

    /// The node that `trail`, a child's index at each level, leads to.
    pub fn at(&self, trail: &[usize]) -> &Self {
        trail
            .iter()
            .fold(self, |node, &index| &node.children()[index])
    }

    pub fn at_mut(&mut self, trail: &[usize]) -> &mut Self {
        trail
            .iter()
            .fold(self, |node, &index| match &mut node.shape {
                Shape::List(children) | Shape::Map(children) => &mut children[index],
                Shape::Scalar { .. } => unreachable!("a trail passes through collections only"),
            })
    }

    /// The trail to `key`, or else as much of it as exists.
    pub fn find(&self, key: &str) -> Result<Vec<usize>, Vec<usize>> {
        let (mut node, mut trail) = (self, Vec::new());
        let mut rest = key;
        while !rest.is_empty() {
            let Some((index, after)) = node.step(rest) else {
                return Err(trail);
            };
            trail.push(index);
            (node, rest) = (
                &node.children()[index],
                after.strip_prefix('.').unwrap_or(after),
            );
        }
        Ok(trail)
    }

    /// The child that `key` starts with, and the rest of the key. A name may itself hold dots.
    fn step<'k>(&self, key: &'k str) -> Option<(usize, &'k str)> {
        match &self.shape {
            Shape::List(items) => {
                let (index, rest) = key.strip_prefix('[')?.split_once(']')?;
                Some((
                    index.parse().ok().filter(|&index| index < items.len())?,
                    rest,
                ))
            }
            Shape::Map(entries) => entries
                .iter()
                .enumerate()
                .filter_map(|(index, entry)| Some((index, key.strip_prefix(&entry.key)?)))
                .filter(|(_, rest)| rest.is_empty() || rest.starts_with(['.', '[']))
                .min_by_key(|(_, rest)| rest.len()),
            Shape::Scalar { .. } => None,
        }
    }

    /// The line and key at the end of `trail`.
    pub fn locate(&self, trail: &[usize]) -> (usize, String) {
        let (mut node, mut key) = (self, String::new());
        for &index in trail {
            let child = &node.children()[index];
            match node.shape {
                Shape::List(_) => key += &format!("[{index}]"),
                _ if key.is_empty() => key += &child.key,
                _ => key += &format!(".{}", child.key),
            }
            node = child;
        }
        (node.line, key)
    }

    /// The memory and the depth of a copy.
    pub fn weigh(&self) -> (usize, usize) {
        let own = NODE_BYTES + self.key.len() + self.text().map_or(0, str::len);
        self.children()
            .iter()
            .map(Self::weigh)
            .fold((own, 0), |sum, child| {
                (sum.0 + child.0, sum.1.max(child.1 + 1))
            })
    }
}

//! The twin's own statement of a game, and that game as a design file.

use itertools::Itertools;

pub type Q = num_rational::Ratio<i128>;

/// A plain face: an optional number and an optional word.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Plain {
    pub number: Option<i64>,
    pub word: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Face {
    Plain(Plain),
    Star,
    Either(Plain, Plain),
}

#[derive(Debug, Clone, Copy)]
pub enum Entry {
    Number(i64),
    Word(&'static str),
}

/// `3` or `"3+"`.
#[derive(Debug, Clone, Copy)]
pub struct Amount(pub i64, pub bool);

#[derive(Debug, Clone)]
pub enum Shape {
    Same(Amount),
    Groups(Vec<usize>),
    Run(Amount),
    Sum(Amount, Option<Amount>),
    Faces(Vec<Vec<Entry>>),
}

/// A formula as written, and as a function of `n`, `face` and `sum`.
pub type Points = (&'static str, fn(Q, Q, Q) -> Q);

#[derive(Debug, Clone)]
pub struct Pattern {
    pub shape: Shape,
    pub of: Option<Vec<Entry>>,
    pub maximal: bool,
    pub limit: Option<usize>,
    pub points: Points,
}

#[derive(Debug, Clone)]
pub struct Menu {
    pub count: &'static str,
    pub patterns: Vec<Pattern>,
}

#[derive(Debug, Clone)]
pub enum Verb {
    Flip,
    Shift(Vec<i64>, &'static str),
    Choose(Option<Vec<Entry>>),
    Copy,
    /// `None` for any number of dice.
    Reroll(Option<usize>),
    Add(usize),
    Attack,
}

#[derive(Debug, Clone)]
pub struct Ability {
    pub verb: Verb,
    pub uses: usize,
    pub defends: bool,
    pub base: bool,
}

#[derive(Debug, Clone)]
pub struct Fighter {
    pub hp: usize,
    pub dice: usize,
    pub defense: usize,
    pub abilities: Vec<usize>,
    pub menu: Option<Menu>,
}

#[derive(Debug, Clone)]
pub struct Game {
    /// The pool's die is the first, and the others are in the order that `plus` first names them.
    pub dice: Vec<Vec<Face>>,
    pub sizes: Vec<usize>,
    pub plus: Vec<usize>,
    pub menu: Menu,
    pub target: Option<Q>,
    pub defense: Vec<usize>,
    pub defense_die: usize,
    pub cancel_all: bool,
    pub defense_first: bool,
    pub abilities: Vec<Ability>,
    pub up_to: usize,
    pub loadouts: Vec<Vec<usize>>,
    pub fighters: Vec<Fighter>,
}

impl Plain {
    pub fn shows(self, entries: &[Entry]) -> bool {
        entries.iter().any(|entry| match *entry {
            Entry::Number(number) => self.number == Some(number),
            Entry::Word(word) => self.word == Some(word),
        })
    }

    fn text(self) -> String {
        self.number
            .map(|number| number.to_string())
            .into_iter()
            .chain(self.word.map(str::to_owned))
            .join(" ")
    }
}

impl Face {
    pub fn number(self) -> Option<i64> {
        if let Self::Plain(plain) = self { plain.number } else { None }
    }

    pub fn alike(self, other: Self) -> bool {
        match (self.number(), other.number()) {
            (None, None) => self == other,
            (a, b) => a == b,
        }
    }

    fn toml(self) -> String {
        match self {
            Self::Plain(Plain { number: Some(number), word: None }) => number.to_string(),
            Self::Plain(plain) => format!("\"{}\"", plain.text()),
            Self::Star => "\"*\"".to_owned(),
            Self::Either(a, b) => format!("\"{}|{}\"", a.text(), b.text()),
        }
    }
}

impl Amount {
    pub fn allows(self, amount: i64) -> bool {
        amount == self.0 || self.1 && amount > self.0
    }

    fn toml(self) -> String {
        if self.1 { format!("\"{}+\"", self.0) } else { self.0.to_string() }
    }
}

fn entries(entries: &[Entry]) -> String {
    let text = |entry: &Entry| match entry {
        Entry::Number(number) => number.to_string(),
        Entry::Word(word) => format!("\"{word}\""),
    };
    match entries {
        [only] => text(only),
        _ => format!("[{}]", entries.iter().map(text).join(", ")),
    }
}

fn names(prefix: &str, indices: &[usize]) -> String {
    format!("[{}]", indices.iter().map(|index| format!("\"{prefix}{index}\"")).join(", "))
}

impl Menu {
    fn toml(&self, prefix: &str) -> String {
        let line = |(index, pattern): (usize, &Pattern)| {
            let mut keys = vec![match &pattern.shape {
                Shape::Same(size) => format!("same = {}", size.toml()),
                Shape::Groups(sizes) => format!("same = {sizes:?}"),
                Shape::Run(size) => format!("run = {}", size.toml()),
                Shape::Sum(total, None) => format!("sum = {}", total.toml()),
                Shape::Sum(total, Some(dice)) => {
                    format!("sum = {}, dice = {}", total.toml(), dice.toml())
                }
                Shape::Faces(list) => {
                    format!("faces = [{}]", list.iter().map(|entry| entries(entry)).join(", "))
                }
            }];
            keys.extend(pattern.of.as_ref().map(|of| format!("of = {}", entries(of))));
            keys.extend(pattern.maximal.then(|| "maximal = true".to_owned()));
            keys.extend(pattern.limit.map(|limit| format!("limit = {limit}")));
            format!("{prefix}p{index} = {{ {}, points = {} }}\n", keys.join(", "), pattern.points.0)
        };
        self.patterns.iter().enumerate().map(line).collect()
    }
}

impl Ability {
    fn toml(&self) -> String {
        let verb = match &self.verb {
            Verb::Flip => "\"flip\"".to_owned(),
            Verb::Shift(by, edge) => format!("\"shift\", by = {by:?}, edge = \"{edge}\""),
            Verb::Choose(None) => "\"choose\"".to_owned(),
            Verb::Choose(Some(to)) => format!("\"choose\", to = {}", entries(to)),
            Verb::Copy => "\"copy\"".to_owned(),
            Verb::Reroll(None) => "\"reroll\", dice = \"any\"".to_owned(),
            Verb::Reroll(Some(dice)) => format!("\"reroll\", dice = {dice}"),
            Verb::Add(dice) => format!("\"add\", dice = {dice}"),
            Verb::Attack => "\"attack\"".to_owned(),
        };
        let side = if self.defends { "defense" } else { "attack" };
        format!("{{ do = {verb}, uses = {}, side = \"{side}\", base = {} }}", self.uses, self.base)
    }
}

impl Game {
    /// Everything after the lines `format` and `model`.
    pub fn toml(&self) -> String {
        let mut text = String::new();
        for (index, faces) in self.dice.iter().enumerate() {
            text += &format!(
                "[dice.die{index}]\nfaces = [{}]\n",
                faces.iter().map(|face| face.toml()).join(", ")
            );
        }
        text += &format!(
            "[pool]\ndie = \"die0\"\nsizes = {:?}\nplus = {}\n",
            self.sizes,
            names("die", &self.plus)
        );
        text += &format!("[tiers]\nall = \"0..9\"\n[scoring]\ncount = \"{}\"\n", self.menu.count);
        if let Some(target) = self.target {
            text += &format!("target = {}\n", *target.numer() as f64 / *target.denom() as f64);
        }
        text += &format!("[patterns]\n{}", self.menu.toml(""));
        let cancel = if self.cancel_all { "all" } else { "one" };
        let order = if self.defense_first { "defense-first" } else { "attack-first" };
        text +=
            &format!("[defense]\ndice = {:?}\ndie = \"die{}\"\n", self.defense, self.defense_die);
        text += &format!("cancel = \"{cancel}\"\norder = \"{order}\"\n[abilities]\n");
        for (index, ability) in self.abilities.iter().enumerate() {
            text += &format!("a{index} = {}\n", ability.toml());
        }
        text += &format!("[combos]\nup_to = {}\n[loadouts]\n", self.up_to);
        for (index, loadout) in self.loadouts.iter().enumerate() {
            text += &format!("l{index} = {}\n", names("a", loadout));
        }
        for (index, Fighter { hp, dice, defense, abilities, menu }) in
            self.fighters.iter().enumerate()
        {
            text +=
                &format!("[fighters.f{index}]\nteam = \"t{index}\"\nhp = {hp}\ndice = {dice}\n");
            text += &format!("defense = {defense}\nabilities = {}\n", names("a", abilities));
            if let Some(menu) = menu {
                text += &format!("count = \"{}\"\n{}", menu.count, menu.toml("patterns."));
            }
        }
        text
    }
}

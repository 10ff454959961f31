//! The grammar above a single term: arithmetic, brackets, lists and comparisons.

use std::ops::Range;

use itertools::Itertools;

use super::cursor::{Cursor, Written};
use super::reach;
use super::roller::End;
use super::tree::{Condition, Expression, Form, Modifier};
use crate::error::{Problem, Result};
use crate::odds::Operator;

const LONGEST: usize = 10_000;
const DEEPEST: usize = 64;

/// What an expression may hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Plain,
    /// Fatal dice too.
    Pf2eDamage,
}

/// Reads and checks all of an expression.
pub(crate) fn parse(written: &Written, dialect: Dialect) -> Result<Expression> {
    let mut cursor = Cursor { written, at: 0 };
    if written.text.trim().is_empty() {
        let help = "write some dice, such as `3d6` or `4d6kh3`";
        return Err(Problem::at(&written.place, "this expression is empty").help(help));
    }
    if let Some((at, _)) = written.text.char_indices().nth(LONGEST) {
        cursor.at = at;
        let message = "this expression is too long: one has up to 10,000 characters";
        return Err(cursor.problem(message).help("write like dice once, as in `20d6`"));
    }
    let mut parser = Parser { cursor, dialect, depth: 0 };
    let items = parser.list()?;
    if parser.cursor.ahead().peek().is_some() {
        return Err(parser.unexpected());
    }
    let expression = parser.add_up(items)?;
    expression.check_operands()?;
    Ok(expression)
}

pub(super) struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub dialect: Dialect,
    depth: usize,
}

/// A term or a stretch of arithmetic, with what a comparison after it needs to know.
struct Operand {
    expression: Expression,
    span: Range<usize>,
    /// Where its last term starts, if that is dice.
    last_dice: Option<usize>,
}

/// An entry of a comma list.
struct Item {
    sum: Operand,
    comparison: Option<(Condition, Range<usize>)>,
}

impl<'a> Parser<'a> {
    fn text(&self, span: Range<usize>) -> &'a str {
        self.cursor.written.text[span].trim()
    }

    fn expression(&self, start: usize, form: Form) -> Expression {
        Expression { place: self.cursor.place_since(start), form }
    }

    fn list(&mut self) -> Result<Vec<Item>> {
        let mut items = vec![self.item()?];
        while self.cursor.take_spaced(",") {
            if let [b'0', b'0'..=b'9', ..] = self.cursor.rest().as_bytes() {
                let help = "write a number with no separators, as in `d1000`";
                return Err(self
                    .cursor
                    .problem("a comma adds, so this starts a new number")
                    .help(help));
            }
            items.push(self.item()?);
        }
        Ok(items)
    }

    fn item(&mut self) -> Result<Item> {
        let sum = self.sum()?;
        let mut ahead = self.cursor.ahead();
        let sign = ahead.at;
        let Some(passing) = ahead.comparison() else { return Ok(Item { sum, comparison: None }) };
        self.cursor = ahead.ahead();
        let (left, right) = (sum.span.start, self.cursor.at);
        let whole = self.sum()?;
        let end = std::mem::replace(&mut self.cursor.at, right);
        let number = self.cursor.integer("a comparison", "13d10>=5");
        if let (Ok(number), true) = (&number, self.cursor.at == end) {
            return Ok(Item { sum, comparison: Some((passing(*number), sign..end)) });
        }

        let (total, sign, side) =
            (self.text(left..sign), self.text(sign..right), self.text(right..end));
        let worked_out =
            whole.expression.dice().is_empty().then(|| whole.expression.fixed(End::Lowest));
        let as_one = match worked_out {
            Some(Ok(number)) => format!("`{total}{sign}{number}` to compare with {number}"),
            _ => format!("`({total}-({side})){sign}0` to compare two totals"),
        };
        let goes_on =
            number.is_ok() && self.cursor.ahead().peek().is_some_and(|c| "+-*/".contains(c));
        let place = self.cursor.written.place_of(right..end);
        Err(if goes_on {
            let (test, rest) = (self.text(left..self.cursor.at), self.text(self.cursor.at..end));
            Problem::at(&place, "arithmetic after a comparison can be read in two ways")
                .help(format!("write `({test}){rest}` to work on its result, or {as_one}"))
        } else {
            Problem::at(&place, "the right side of a comparison is one whole number")
                .help(format!("write {as_one}"))
        })
    }

    fn sum(&mut self) -> Result<Operand> {
        self.chain([("+", Operator::Plus), ("-", Operator::Minus)], |parser| {
            parser.chain([("*", Operator::Times), ("/", Operator::Over)], Self::signed)
        })
    }

    fn chain(
        &mut self,
        signs: [(&str, Operator); 2],
        operand: fn(&mut Self) -> Result<Operand>,
    ) -> Result<Operand> {
        let first = operand(self)?;
        let (mut rest, mut last_dice) = (Vec::new(), None);
        while let Some(&(_, operator)) =
            signs.iter().find(|(sign, _)| self.cursor.take_spaced(sign))
        {
            let next = operand(self)?;
            last_dice = next.last_dice;
            rest.push((operator, next.expression));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        let start = first.span.start;
        let expression = self.expression(start, Form::Chain(Box::new(first.expression), rest));
        Ok(Operand { expression, span: start..self.cursor.at, last_dice })
    }

    fn signed(&mut self) -> Result<Operand> {
        self.cursor.skip_spaces();
        let start = self.cursor.at;
        let negative = !self.cursor.take("+") && self.cursor.take("-");
        self.cursor.skip_spaces();
        let term = self.term()?;
        if !negative {
            return Ok(term);
        }
        let zero = self.expression(start, Form::Number(0));
        let expression = zero.sum([(Operator::Minus, term.expression)]);
        Ok(Operand { expression, span: start..self.cursor.at, ..term })
    }

    fn term(&mut self) -> Result<Operand> {
        let start = self.cursor.at;
        let mut count = self.cursor.number()?.map(|n| self.expression(start, Form::Number(n)));
        let brackets = [("(", ")"), ("{", "}")];
        let mut form = None;
        if let Some((_, close)) =
            brackets.iter().find(|(open, _)| count.is_none() && self.cursor.take(open))
        {
            let items = self.bracketed(start, close)?;
            let keeps = self.keeps()?;
            if keeps.is_empty() {
                count = Some(self.add_up(items)?);
            } else {
                let rolls = items.into_iter().map(|item| self.add_up(vec![item])).try_collect()?;
                form = Some(Form::Rolls(rolls, keeps));
            }
        }
        if form.is_none() && self.sees_die() {
            let one = self.expression(start, Form::Number(1));
            form = Some(Form::Dice(self.dice(start, count.take().unwrap_or(one))?));
        }
        let last_dice = form.is_some().then_some(start);
        match form.map(|form| self.expression(start, form)).or(count) {
            Some(expression) => Ok(Operand { expression, span: start..self.cursor.at, last_dice }),
            None => Err(self.missing_term()),
        }
    }

    fn bracketed(&mut self, start: usize, close: &str) -> Result<Vec<Item>> {
        self.depth += 1;
        if self.depth > DEEPEST {
            let message = "these brackets are too deep: an expression is up to 64 brackets deep";
            return Err(self.cursor.problem_since(start, message).help("remove some of them"));
        }
        let items = self.list()?;
        self.depth -= 1;
        if self.cursor.take_spaced(close) {
            Ok(items)
        } else if self.cursor.ahead().peek().is_none() {
            let opening = Cursor { at: start, ..self.cursor };
            Err(opening.problem("this bracket is never closed").help(format!("add `{close}`")))
        } else {
            Err(self.unexpected())
        }
    }

    /// The total of a list, and what its comparison makes of that.
    fn add_up(&self, items: Vec<Item>) -> Result<Expression> {
        let start = items[0].sum.span.start;
        let (mut terms, mut compared) = (Vec::new(), false);
        let total = |mut terms: Vec<Expression>, end: usize| match terms.len() {
            1 => terms.remove(0),
            _ => Expression {
                place: self.cursor.written.place_of(start..end),
                form: Form::Number(0),
            }
            .sum(terms.into_iter().map(|term| (Operator::Plus, term))),
        };
        let end = items[items.len() - 1].sum.span.end;
        for Item { sum, comparison } in items {
            terms.push(sum.expression);
            let Some((condition, span)) = comparison else { continue };
            let place = self.cursor.written.place_of(span.clone());
            let (left, test) = (self.text(start..span.start), self.text(span.clone()));
            let whole = format!("write `({left}){test}` to test the total");
            let mut tested = total(std::mem::take(&mut terms), span.start);
            match sum.last_dice {
                Some(dice) if dice == start => {
                    if let Some(who) = reach::pointless_count(&tested, &condition) {
                        let help = "or count against a number that only some faces pass";
                        let message =
                            format!("`{test}` after dice counts those that pass, and {who}");
                        return Err(Problem::at(&place, message).help(format!("{whole}, {help}")));
                    }
                    if let Form::Dice(super::tree::Dice { modifiers, .. })
                    | Form::Rolls(_, modifiers) = &mut tested.form
                    {
                        modifiers.push(Modifier::Count(condition));
                    }
                }
                None if !compared => {
                    tested = tested.with(Form::Test(Box::new(tested.clone()), condition))
                }
                last => {
                    let from = last.unwrap_or(sum.span.start);
                    let (before, own) = (self.text(start..from), self.text(from..span.start));
                    let verb = if last.is_some() { "count" } else { "test" };
                    let help =
                        format!("{whole}, or `{before}({own}{test})` to {verb} just `{own}`");
                    let message = "a comparison at the end of a sum can be read in two ways";
                    return Err(Problem::at(&place, message).help(help));
                }
            }
            terms.push(tested);
            compared = true;
        }
        Ok(total(terms, end))
    }

    fn missing_term(&self) -> Problem {
        match self.cursor.rest().chars().next() {
            None => self.cursor.problem("the expression ends where a number or dice should come"),
            Some(c) => self.cursor.problem(format!("a number or dice should come here, not `{c}`")),
        }
        .help("write a term such as `3`, `2d6` or `(d4+1)`")
    }

    /// What is wrong with whatever follows a whole term.
    fn unexpected(&self) -> Problem {
        let ahead = self.cursor.ahead();
        let spaced = ahead.at > self.cursor.at;
        let (shown, c) = (ahead.rest().chars().next().unwrap_or(' '), ahead.peek().unwrap_or(' '));
        let unknown = format!("`{shown}` means nothing here");
        let (message, help) = match c {
            ')' | '}' => {
                (format!("this `{c}` closes no bracket of its kind"), "remove it, or open one")
            }
            '<' | '>' | '=' => (
                "a second comparison follows the first".to_owned(),
                "put the first in brackets, as in `(4d6>=5)>=2`",
            ),
            '.' => ("numbers in a roll are whole".to_owned(), "for 1.5 times a d6, write `3*d6/2`"),
            'x' => (unknown, "multiply with `*`, as in `2d6*10`"),
            '–' | '—' => (unknown, "subtract with `-`"),
            '≤' | '≥' => (unknown, "compare with `<=` or `>=`"),
            _ if spaced && (c.is_alphanumeric() || "!({%~".contains(c)) => (
                "a space can't fall inside a term, or stand between two".to_owned(),
                "remove the space, as in `2d6`, or put `+` between the terms",
            ),
            '(' | '{' | '0'..='9' => (
                "an operator is missing here".to_owned(),
                "write `+`, `-`, `*` or `/` between terms",
            ),
            _ => (
                unknown,
                "dice may be followed by `kh`, `kl`, `dh`, `dl`, `ro`, `rr`, `min`, `max`, `!`, \
                 `!!`, `A`, `D` or `AA`, and a list in brackets by the first four",
            ),
        };
        ahead.problem(message).help(help)
    }
}

//! Tells which variable each name means, and checks what `syntax.rs` guarantees of a tree.
//!
//! As in Python, a name after `for` belongs to its whole comprehension, except for the source of
//! the first loop. Python lets a generator be kept and read later, and a variable be read before
//! its loop has set it again. Both give surprising results, so both are refused.

use std::ops::Range;

use super::Fault;
use super::parse::too_deep;
use super::syntax::{Builtin, Comparison, Comprehension, Expr, Kind, Lambda, MOST_DEPTH};

pub(super) fn resolve(
    text: &str,
    parameters: Vec<Range<usize>>,
    mut body: Expr,
) -> Result<Lambda, Fault> {
    let mut scope = Scope { text, names: Vec::new(), variables: 0, comprehensions: 0 };
    for place in &parameters {
        let name = &text[place.clone()];
        if scope.names.iter().any(|it| it.text == name) {
            let cause = format!("two parameters are called {name}");
            return Err(Fault::new(place.clone(), cause, "give each its own name"));
        }
        scope.declare(name, 0, State::Set);
    }
    scope.visit(&mut body, true, 0)?;
    let parameters = parameters.into_iter().map(|place| text[place].into()).collect();
    Ok(Lambda {
        parameters,
        body,
        variables: scope.variables,
        comprehensions: scope.comprehensions,
    })
}

struct Scope<'a> {
    text: &'a str,
    /// The names that can be seen here, with the innermost last.
    names: Vec<Name<'a>>,
    variables: usize,
    comprehensions: usize,
}

struct Name<'a> {
    text: &'a str,
    variable: usize,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Set,
    /// Its loop comes later.
    Unset,
    /// Two loops of one comprehension set it. That is harmless for a name like `_`, which is never
    /// read.
    Repeated,
}

impl<'a> Scope<'a> {
    /// Adds a name to the comprehension whose names start at `first`, and gives its variable.
    fn declare(&mut self, text: &'a str, first: usize, state: State) -> usize {
        let is_repeated = self.names[first..].iter().any(|it| it.text == text);
        let state = if is_repeated { State::Repeated } else { state };
        self.names.push(Name { text, variable: self.variables, state });
        self.variables += 1;
        self.variables - 1
    }

    fn declare_targets(&mut self, target: &mut Expr, first: usize) {
        if let Kind::Variable(variable) = &mut target.kind {
            *variable = self.declare(&self.text[target.place.clone()], first, State::Unset);
        }
        target.children_mut().into_iter().for_each(|inner| self.declare_targets(inner, first));
    }

    /// `is_looped_over` tells whether the expression's items are used up at once.
    fn visit(&mut self, expr: &mut Expr, is_looped_over: bool, depth: usize) -> Result<(), Fault> {
        let (word, place) = (&self.text[expr.place.clone()], expr.place.clone());
        if depth > MOST_DEPTH {
            return Err(too_deep(place));
        }
        let fault = |cause: String, advice: &str| Err(Fault::new(place.clone(), cause, advice));
        let name = self.names.iter().rfind(|name| name.text == word);
        // The indexes of the children that are looped over.
        let looped = match &mut expr.kind {
            Kind::Variable(variable) => {
                let cause = match name.map(|name| (name.state, name.variable)) {
                    Some((State::Set, found)) => {
                        *variable = found;
                        return Ok(());
                    }
                    Some((State::Unset, _)) => "is read before its loop sets it",
                    Some((State::Repeated, _)) => "is set by two loops of one comprehension",
                    None => {
                        let advice = "name a parameter, or a variable that a `for` sets";
                        return fault(format!("`{word}` has no value here"), advice);
                    }
                };
                return fault(
                    format!("`{word}` {cause}"),
                    "give each loop's variable its own name",
                );
            }
            Kind::Comprehension(inner) if inner.is_generator && !is_looped_over => {
                return fault("a generator cannot stand here".into(), "write it as a list, in [ ]");
            }
            Kind::Comprehension(inner) => return self.comprehension(inner, depth),
            Kind::Call(Builtin::BitCount | Builtin::BitLength, _) => 0..0,
            Kind::Call(..) if name.is_some() => {
                return fault(
                    format!("`{word}` is a variable here"),
                    "give the variable another name",
                );
            }
            Kind::Call(Builtin::Min | Builtin::Max, arguments) if arguments.len() == 1 => 0..1,
            Kind::Call(Builtin::List | Builtin::Sum | Builtin::Any | Builtin::All, _)
            | Kind::Starred(_) => 0..1,
            Kind::Compare(_, chain) => match chain.last() {
                Some((Comparison::In | Comparison::NotIn, _)) => chain.len()..chain.len() + 1,
                _ => 0..0,
            },
            Kind::If(_) if is_looped_over => 1..3,
            _ => 0..0,
        };
        let mut children = expr.children_mut().into_iter().enumerate();
        children
            .try_for_each(|(index, child)| self.visit(child, looped.contains(&index), depth + 1))
    }

    fn comprehension(&mut self, inner: &mut Comprehension, depth: usize) -> Result<(), Fault> {
        inner.number = self.comprehensions;
        self.comprehensions += 1;
        // A generator's loops are still running while those of its user run, so all their depths
        // add up.
        let depth = depth + inner.loops.len();
        self.visit(&mut inner.loops[0].source, true, depth)?;
        let first = self.names.len();
        let ends = Vec::from_iter(inner.loops.iter_mut().map(|it| {
            self.declare_targets(&mut it.target, first);
            self.names.len()
        }));
        for (index, own) in inner.loops.iter_mut().enumerate() {
            if index > 0 {
                self.visit(&mut own.source, true, depth)?;
            }
            let unset =
                self.names[first..ends[index]].iter_mut().filter(|it| it.state == State::Unset);
            unset.for_each(|name| name.state = State::Set);
            own.conditions.iter_mut().try_for_each(|it| self.visit(it, false, depth))?;
        }
        self.visit(&mut inner.element, false, depth)?;
        self.names.truncate(first);
        Ok(())
    }
}

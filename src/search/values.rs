//! Finds Grundy values by a depth-first walk. The value of a component is the *mex* of its options'
//! values: the least number that is not among them.

use super::{Component, Graph, Meter, Options};
use crate::error::{Error, Result};

const UNKNOWN: u32 = u32::MAX;
/// The component is on the stack, so meeting it again closes a cycle.
const OPEN: u32 = u32::MAX - 1;
/// The steps for each component that the walk opens, besides those of its options.
const STEPS_A_COMPONENT: u64 = 128;
/// An error shows so many components of a cycle.
const MOST_SHOWN: usize = 12;

/// The values that are known, by component.
#[derive(Debug, Default)]
pub(super) struct Values(Vec<u32>);

/// A component whose value waits for those of its options.
struct Frame {
    component: Component,
    /// The index of its first option. The rest of the options are its own.
    first: usize,
    /// How far its options' components have values.
    done: usize,
}

impl Values {
    pub(super) fn bytes(&self) -> u64 {
        size_of_val(&self.0[..]) as u64
    }

    /// The value of `component`, which is searched for unless it is known.
    #[inline]
    pub(super) fn of(
        &mut self,
        graph: &mut dyn Graph,
        component: Component,
        meter: &mut Meter<'_>,
    ) -> Result<u32> {
        if self.look_up(graph, component)? == UNKNOWN {
            let mut stack = Vec::new();
            let walked = self.walk(graph, component, &mut stack, meter);
            // After a failure, a later search must not take these for a cycle.
            stack.iter().for_each(|frame| self.0[frame.component as usize] = UNKNOWN);
            walked?;
        }
        Ok(self.0[component as usize])
    }

    #[inline]
    fn look_up(&mut self, graph: &dyn Graph, component: Component) -> Result<u32> {
        let index = component as usize;
        if index >= self.0.len() {
            self.0.resize(index + 1, UNKNOWN);
        }
        if self.0[index] == UNKNOWN {
            self.0[index] = graph.known_value(component)?.unwrap_or(UNKNOWN);
        }
        Ok(self.0[index])
    }

    #[inline(never)]
    fn walk(
        &mut self,
        graph: &mut dyn Graph,
        start: Component,
        stack: &mut Vec<Frame>,
        meter: &mut Meter<'_>,
    ) -> Result<()> {
        let (mut options, mut seen, mut next) = (Options::default(), Vec::new(), Some(start));
        loop {
            if let Some(component) = next.take() {
                self.0[component as usize] = OPEN;
                stack.push(Frame {
                    component,
                    first: options.len(),
                    done: options.components.len(),
                });
                graph.options(component, true, &mut options, meter)?;
                meter.spend(STEPS_A_COMPONENT)?;
                let frames = size_of_val(&stack[..]) as u64;
                meter.hold(graph.bytes() + self.bytes() + options.bytes() + frames)?;
            }
            let Some(frame) = stack.last_mut() else { return Ok(()) };
            while let (None, Some(&component)) = (next, options.components.get(frame.done)) {
                match self.look_up(graph, component)? {
                    OPEN => return Err(cycle(graph, stack, component)),
                    UNKNOWN => next = Some(component),
                    _ => frame.done += 1,
                }
            }
            if next.is_none() {
                self.0[frame.component as usize] = self.mex(&options, frame.first, &mut seen);
                options.truncate(frame.first);
                stack.pop();
            }
        }
    }

    /// The mex of the options from `first` on. `seen` is only room to work in.
    fn mex(&self, options: &Options, first: usize, seen: &mut Vec<bool>) -> u32 {
        // The mex of n numbers is at most n.
        seen.clear();
        seen.resize(options.len() - first, false);
        for option in first..options.len() {
            let components = options.components[options.span(option)].iter();
            let value = components.fold(0, |xor, &component| xor ^ self.0[component as usize]);
            if let Some(is_seen) = seen.get_mut(value as usize) {
                *is_seen = true;
            }
        }
        seen.iter().take_while(|&&is_seen| is_seen).count() as u32
    }
}

/// The error for a `stack` whose last component has an option with `component`, which is on it too.
fn cycle(graph: &dyn Graph, stack: &[Frame], component: Component) -> Error {
    let around = &stack[stack.iter().position(|frame| frame.component == component).unwrap_or(0)..];
    let mut shown =
        Vec::from_iter(around.iter().take(MOST_SHOWN).map(|it| graph.describe(it.component)));
    shown.extend((around.len() > MOST_SHOWN).then(|| format!("… ({} moves)", around.len())));
    shown.push(graph.describe(component));
    Error::input(format!("play can go round in a cycle: {}", shown.join(" → ")))
        .advise("every game must come to an end, so take one of these moves out")
}
